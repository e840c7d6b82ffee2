import { readFileSync } from 'node:fs';
import { range } from '../../src/core/math';
import { recordingName } from '../../src/experiments/recording';
import { configure } from '../../src/training/config/edit';
import type { Config } from '../../src/training/config/schema';
import { readLesson } from '../../src/ui/pages/lessons/format/read';

export const RECORDINGS = 'src/ui/components/comparison/recordings';

export const LECTURE = readLesson(readFileSync('src/ui/pages/lessons/course/three-papers.yaml', 'utf8'));

/** Every run that a step of the lecture trains, by the name of its recording. */
export function lectureRuns(): Map<string, Config> {
  const configs = LECTURE.steps.flatMap(({ base, variants, seeds }) =>
    range(seeds).flatMap((index) =>
      variants.map(({ changes }) => configure(base!, { ...changes, seed: index + 1 })),
    ),
  );
  return new Map(configs.map((config) => [recordingName(config), config]));
}
