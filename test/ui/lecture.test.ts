import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LECTURE, lectureRuns, RECORDINGS } from '../../scripts/experiments/lecture';
import { readRecording, recordingName } from '../../src/experiments/recording';
import { DIALS } from '../../src/experiments/results/dials';
import { gainAt } from '../../src/experiments/results/gains';
import results from '../../src/experiments/results/results.data.json';
import { isClear } from '../../src/experiments/verdict';
import { startBackend } from '../../src/training/backend';
import { configure } from '../../src/training/config/edit';
import { updates } from '../../src/training/loop';
import { LocalPolicy } from '../../src/training/players/local';
import { noteAdvantage } from '../../src/ui/pages/lessons/format/kept';
import { tellingCell } from '../../src/ui/pages/lessons/views/clearest';
import { PAIRS, planOf } from '../../src/ui/pages/papers/pairs';

const RUNS = lectureRuns();
const recorded = (name) => readRecording(new Blob([readFileSync(`${RECORDINGS}/${name}`)]));

describe('the recordings (else delete those that fail, and: npm run record)', () => {
  test("are the lecture's runs, with each step's settings", async () => {
    expect(readdirSync(RECORDINGS).sort()).toEqual([...RUNS.keys()].sort());
    for (const [name, config] of RUNS) expect((await recorded(name)).config, name).toEqual(config);
  });

  test.each([...RUNS].filter(([, { seed }]) => seed === 1))(
    '%s begins as today’s code does',
    { timeout: 60_000 },
    async (name, config) => {
      await startBackend('wasm');
      const { metrics } = (await updates(await LocalPolicy.open({ config })).next()).value;
      const [first] = (await recorded(name)).history;
      expect(first.decisions).toBe(metrics.decisions);
      expect(first.reward).toBeCloseTo(metrics.reward, 3);
      expect(first.optimisation.gradientNorm).toBeCloseTo(metrics.optimisation.gradientNorm, 3);
    },
  );
});

describe.each(Object.entries(DIALS))('%s', (paper, dial) => {
  const ends = [0, dial.levels.length - 1];
  const configsAt = (level, seed) => {
    const { base, variants } = planOf(paper, level);
    return variants.map(({ label, changes }) => [label, configure(base, { ...changes, seed })]);
  };

  test('has the same tuned arms in the lecture as on the first screen, and no others', () => {
    const namesOf = (configs) => new Set(configs.map(recordingName));
    const taught = [...RUNS.values()].filter(({ preset, seed }) => preset === dial.preset && seed === 1);
    const offered = ends.flatMap((level) => configsAt(level, 1).map(([, config]) => config));
    expect(namesOf(taught)).toEqual(namesOf(offered));
  });

  test('has one step on the model with no weakness, whose answer is the verdict over five seeds', () => {
    const { verdict } = gainAt(results, dial, dial.levels[0], dial.controls[0]);
    const answers = LECTURE.steps.filter((step) => step.dial === paper).map(({ answer }) => answer);
    expect(answers).toEqual([isClear(verdict) ? verdict : 'same']);
  });

  test.each(ends)('is recorded at level %i with the score that the results file has', async (level) => {
    for (const [arm, config] of configsAt(level, 1)) {
      const [measured] = results[dial.levels[level].experiment][arm][dial.measure];
      expect(PAIRS[paper].measure.score(await recorded(recordingName(config))), arm).toBeCloseTo(measured, 3);
    }
  });
});

test('the credit of notes is told apart from that of moves', () => {
  const episodes = [
    { kind: 'solve', turns: [{}, {}] },
    { kind: 'update', turns: [{}] },
  ];
  const credit = [
    [0.9, 0.9, -0.1],
    [0, 0, 0.3],
  ].map((row) => row.map((advantage) => ({ advantage })));
  const sample = { group: { rollouts: [{ episodes }, { episodes }] }, credit };
  expect(noteAdvantage({ samples: [sample] })).toBeCloseTo(0.2);
  expect(tellingCell(sample)).toEqual({ rollout: 1, turn: 2 });
});
