/** Recorded rollouts may lack what an estimator needs. Nothing is made up in its place. */
import type { Estimator } from '../../algorithms/advantages/estimator';
import { OWN } from '../../algorithms/advantages/methods/own';
import { InputError } from '../../core/errors';
import { turnsOf, type Episode, type Group, type Turn } from '../../core/rollout';

export const hasStateKeys = ({ rollouts }: Group): boolean =>
  rollouts.some((rollout) => turnsOf(rollout).some(({ state }) => state !== undefined));

/** In a group with no state keys, what a turn saw is its key. Turns that saw nothing share no state. */
export function withStateKeys(group: Group): Group {
  if (hasStateKeys(group)) return group;
  const keyed = (episode: Episode): Episode => ({
    ...episode,
    turns: episode.turns.map((turn) => ({ ...turn, state: turn.observation || undefined })),
  });
  return {
    ...group,
    rollouts: group.rollouts.map((rollout) => ({ ...rollout, episodes: rollout.episodes.map(keyed) })),
  };
}

/** Where the first turn that gets credit and `lacks` something is. */
function firstLacking(group: Group, lacks: (turn: Turn, episode: Episode) => boolean): string | undefined {
  for (const [index, rollout] of group.rollouts.entries()) {
    if (rollout.unscored !== undefined) continue;
    const flags = rollout.episodes.flatMap((episode) =>
      episode.turns.map((turn) => !turn.masked && lacks(turn, episode)),
    );
    if (flags.includes(true))
      return `turn ${flags.indexOf(true) + 1} of rollout ${index + 1} in the group "${group.id}"`;
  }
  return undefined;
}

/** Forks and true credit are checked where they are read, and a user's own estimator checks what it declares. */
export function refuseUnmetNeeds(group: Group, { name, needs }: Estimator): void {
  const refuse = (need: string, place: string | undefined): void => {
    if (place) throw new InputError(`The estimator ${name} needs ${need}, and ${place} has none.`);
  };
  if (needs.includes('critic'))
    refuse(
      "a critic's `value` on each turn",
      firstLacking(group, ({ value }) => value === undefined),
    );
  if (!needs.includes('states') || name === OWN) return;
  // A turn that writes the note begins in no state of the task.
  if (hasStateKeys(group))
    refuse(
      'a `state` on each turn',
      firstLacking(group, ({ state }, { kind }) => kind === 'solve' && state === undefined),
    );
  else if (!firstLacking(group, ({ observation }) => observation !== ''))
    refuse(
      'a `state` or an `observation` on each turn',
      firstLacking(group, () => true),
    );
}
