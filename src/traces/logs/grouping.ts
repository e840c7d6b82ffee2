/** From drafts to groups, in order of first appearance. */
import { InputError } from '../../core/errors';
import { turnsOf, type Episode, type Group, type Rollout } from '../../core/rollout';
import type { Draft } from './format';
import { openingOf, transcriptOf } from './messages';
import type { Score } from './values';

type Spoken = Extract<Draft, { messages: unknown }>;

/** Makes `score` the rollout's only reward, on the agent's last turn. */
export function setScore(rollout: Rollout, score: Score): void {
  const turns = turnsOf(rollout);
  for (const turn of turns) turn.reward = {};
  const last = turns.findLast((turn) => !turn.masked) ?? turns.at(-1);
  delete rollout.unscored;
  if (typeof score === 'string') rollout.unscored = score;
  else if (last) last.reward = score;
}

function rolloutOf(parts: Spoken[]): Rollout {
  const { score, stop, advantage, label } = parts[parts.length - 1];
  const { cutOff, ...transcript } = transcriptOf(parts.flatMap((part) => part.messages));
  const solved = typeof score !== 'string' && score.outcome > 0;
  const episode: Episode = {
    kind: 'solve',
    position: 0,
    stop: stop ?? (cutOff ? 'truncated' : solved ? 'success' : 'failure'),
    ...transcript,
  };
  if (advantage !== undefined)
    for (const turn of episode.turns) if (!turn.masked) turn.loggedAdvantage = advantage;
  const rollout: Rollout = label === undefined ? { episodes: [episode] } : { episodes: [episode], label };
  setScore(rollout, score);
  return rollout;
}

interface Gathering {
  scope: string;
  group: Group;
  /** The rollouts that come in parts: each one's place in the group, and its parts so far. */
  joining?: Map<string, { place: number; parts: Spoken[] }>;
}

export class Grouper {
  private readonly gatherings = new Map<string, Gathering>();
  private prompts = 0;

  /** Rollouts share a group only within one `scope`, which is normally their file. */
  add(draft: Draft, scope: string): void {
    const { step, environment } = draft;
    const task =
      draft.group === undefined && 'messages' in draft ? `:${openingOf(draft.messages)}` : `=${draft.group}`;
    const key = `${scope}\n${step}\n${task}`;
    let gathering = this.gatherings.get(key);
    if (!gathering) {
      const group: Group = { id: draft.group ?? `prompt ${++this.prompts}`, rollouts: [] };
      if (step !== undefined) group.step = step;
      if (environment !== undefined) group.environment = environment;
      this.gatherings.set(key, (gathering = { scope, group }));
    }

    const { rollouts } = gathering.group;
    if ('rollout' in draft) rollouts.push(draft.rollout);
    else if (!draft.part) rollouts.push(rolloutOf([draft]));
    else {
      const { rollout, index } = draft.part;
      const joining = (gathering.joining ??= new Map());
      if (!joining.has(rollout))
        joining.set(rollout, { place: rollouts.push({ episodes: [] }) - 1, parts: [] });
      const parts: Spoken[] = joining.get(rollout).parts;
      if (parts.some(({ part }) => part!.index === index))
        throw new InputError('it repeats an earlier record');
      parts.push(draft);
    }
  }

  /** Names that several groups share get their step in front, and then their file. */
  finish(): Group[] {
    const all = [...this.gatherings.values()];
    for (const { group, joining } of all) {
      for (const { place, parts } of joining?.values() ?? [])
        group.rollouts[place] = rolloutOf(parts.sort((a, b) => a.part!.index - b.part!.index));
    }
    for (const prefixOf of [({ group }: Gathering) => group.step, ({ scope }: Gathering) => scope]) {
      const uses = new Map<string, number>();
      for (const { group } of all) uses.set(group.id, (uses.get(group.id) ?? 0) + 1);
      for (const one of all) {
        const prefix = prefixOf(one);
        if (uses.get(one.group.id)! > 1 && prefix !== undefined) one.group.id = `${prefix}/${one.group.id}`;
      }
    }
    return all.map(({ group }) => group);
  }
}
