/** A finished run that ships with the lab, so that a class need not wait for it. It has no weights. */
import { rounded } from '../core/math';
import { deriveSeed } from '../core/rng';
import { isFlat, turnsOf } from '../core/rollout';
import { writeLink } from '../training/config/link';
import type { Config } from '../training/config/schema';
import type { Run, Sample } from '../training/run';
import { readRunFile, storedRun } from '../training/runFile';

/** Named after its link, which stays the same when the lab gains a setting. */
export function recordingName(config: Config): string {
  const settings = deriveSeed(0, writeLink({ config, hidden: [] })).toString(36);
  return `${config.preset}-${settings}-seed-${config.seed}.recording`;
}

/** The earliest group in which some rollouts did better than others. */
export function firstContrast(samples: Sample[]): Sample | undefined {
  return samples.find(({ group }) => !isFlat(group)) ?? samples[0];
}

const shortened = (_: string, value: unknown): unknown =>
  typeof value === 'number' && !Number.isInteger(value) ? rounded(value) : value;

/** What each rollout of a group did, as text. */
export function actionsOf({ group }: Sample): string[] {
  return group.rollouts.map((rollout) => JSON.stringify(turnsOf(rollout).map(({ action }) => action)));
}

/** A gzipped run file. Of the sampled groups it keeps the first, and the last whose rollouts are not all alike. */
export function writeRecording({ config, history, samples, before, after }: Run): Promise<ArrayBuffer> {
  const last = samples.filter((sample) => new Set(actionsOf(sample)).size > 1).at(-1);
  const kept = samples
    .filter((sample) => sample === samples[0] || sample === last)
    .map(({ update, group, credit }) => ({ update, group, credit }));
  const text = JSON.stringify(storedRun({ config, history, samples: kept, before, after }), shortened);
  return new Response(new Blob([text]).stream().pipeThrough(new CompressionStream('gzip'))).arrayBuffer();
}

export async function readRecording(file: Blob): Promise<Run> {
  return readRunFile(await new Response(file.stream().pipeThrough(new DecompressionStream('gzip'))).text());
}
