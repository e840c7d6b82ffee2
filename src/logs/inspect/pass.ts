/** Scores any of a log's groups, a few at a time, so that neither their text nor their credit need all be held. */
import { bucketed } from '../../core/lists';
import { turnsOf, type Group, type GroupCredit } from '../../core/rollout';
import type { Registry } from '../../training/registry';
import { creditGroups, needsWholeStep } from './credit';
import { hasStateKeys } from './needs';
import type { Opened } from './open';
import { prepareGroup, type Edits, type Side } from './scoring';

/** Awaited between stretches of work, with the share that is done. It throws to stop the work. */
export type Pause = (share: number) => unknown;

export interface ScoredGroup {
  index: number;
  group: Group;
  credit: GroupCredit;
}

export interface Pass {
  side: Side;
  edits?: Edits;
  /** With the text and the working, which a whole log's numbers do without. */
  isFull?: boolean;
  pause?: Pause;
}

const CHUNK_BYTES = 2 ** 22;

/** Cuts a list of lists of groups into runs with a few megabytes of text. */
export function* chunked(log: Opened, units: number[][]): Generator<number[]> {
  let [chunk, bytes] = [[] as number[], 0];
  for (const unit of units) {
    for (const index of unit) bytes += log.sizeOf((chunk[chunk.length] = index));
    if (bytes < CHUNK_BYTES) continue;
    yield chunk;
    [chunk, bytes] = [[], 0];
  }
  if (chunk.length > 0) yield chunk;
}

/** A foreign log gives the advantage alone, without its working. */
function loggedCredit({ groups, run }: Opened, index: number): GroupCredit {
  if (run) return run.samples[index].credit;
  return groups[index].rollouts.map((rollout) =>
    turnsOf(rollout).map(({ masked, loggedAdvantage = 0 }) => ({
      advantage: masked ? 0 : loggedAdvantage,
      terms: {},
    })),
  );
}

function readsText(log: Opened, side: Side, { estimators, rules }: Registry): boolean {
  if (side === 'logged') return false;
  const { needs } = estimators[side.credit.estimator];
  const lacksStates = needs.includes('states') && !log.groups.every(hasStateKeys);
  return lacksStates || needs.includes('actions') || rules[side.truncation.rule].reads === 'actions';
}

export async function* scoreGroups(
  log: Opened,
  indices: number[],
  pass: Pass,
  registry: Registry,
): AsyncGenerator<ScoredGroup[]> {
  const { side, edits = {}, isFull = false, pause } = pass;
  const wanted = new Set(indices);
  const isBatched = side !== 'logged' && needsWholeStep(side.credit, registry.estimators);
  const units = isBatched
    ? bucketed(log.groups.keys(), (index) => log.groups[index].step).filter((step) =>
        step.some((index) => wanted.has(index)),
      )
    : indices.map((index) => [index]);
  const isRead = readsText(log, side, registry);
  let done = 0;
  for (const chunk of chunked(log, units)) {
    const told = chunk.filter((index) => isRead || (isFull && wanted.has(index)));
    const texts = new Map((await log.withText(told)).map((group, at) => [told[at], group]));
    const recorded = chunk.map((index) => texts.get(index) ?? log.groups[index]);
    const groups =
      side === 'logged'
        ? recorded
        : recorded.map((group, at) => prepareGroup(group, side, edits[log.keys[chunk[at]]], registry));
    const credits =
      side === 'logged'
        ? chunk.map((index) => loggedCredit(log, index))
        : await creditGroups(groups, side.credit, registry.estimators, isFull);
    const scored = chunk.flatMap((index, at) =>
      wanted.has(index) ? { index, group: groups[at], credit: credits[at] } : [],
    );
    yield scored;
    await pause?.((done += scored.length) / indices.length);
  }
}

export async function scoreAll(...given: Parameters<typeof scoreGroups>): Promise<ScoredGroup[]> {
  const byIndex = new Map<number, ScoredGroup>();
  for await (const chunk of scoreGroups(...given))
    for (const scored of chunk) byIndex.set(scored.index, scored);
  return given[1].map((index) => byIndex.get(index)!);
}
