import type { Rng } from '../../src/core/rng';
import type { Claim, StopReason } from '../../src/core/rollout';
import type { TurnContext } from '../../src/envs/contract';

/** A scripted player of one task. It uses only what the brief text tells. With `careless` it errs on purpose. */
export interface Teacher<Observation> {
  reply(observation: Observation, context: TurnContext, careless: boolean): string;
  note?(last: Observation, stop: StopReason, isCareless: () => boolean): string;
}

export type CreateTeacher<Observation> = (
  first: Observation,
  note: readonly Claim[],
  rng: Rng,
) => Teacher<Observation>;

/** The first of the lists that is not empty. */
export function firstOf<Item>(...lists: Item[][]): Item[] {
  return lists.find((list) => list.length > 0)!;
}
