/** Between the library's flat groups and the lab's own. */
import * as z from 'zod';
import { InputError } from '../core/errors';
import { sum } from '../core/math';
import { turnReward, type Episode, type Group, type Turn } from '../core/rollout';
import type * as Plain from './types';

const finite = z.number({ error: 'must be a finite number' });
const text = z.string({ error: 'must be text' });
const list = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> =>
  z.array(item, { error: 'must be a list' });
const AN_OBJECT = { error: 'must be an object' };

const turn = z
  .object(
    {
      reward: finite,
      parts: z.record(z.string(), finite, AN_OBJECT),
      tokens: finite.nonnegative('must not be negative'),
      state: text,
      observation: text,
      action: text,
      position: z.int({ error: 'must be a whole number from 0' }).nonnegative(),
      kind: z.enum(['solve', 'update'], { error: 'must be solve or update' }),
      mask: z.literal([0, 1], { error: 'must be 0 or 1' }),
      value: finite,
    },
    AN_OBJECT,
  )
  .partial();

const rollout = z
  .object({ turns: list(turn), unscored: text.optional() }, AN_OBJECT)
  .refine(
    ({ turns, unscored }) =>
      unscored !== undefined ||
      turns.length === 0 ||
      turns.some((one) => (one.reward ?? one.parts) !== undefined),
    'has no reward on any turn. Give one, or say why it is `unscored`',
  );

const groups = list(
  z.object({ rollouts: list(rollout), id: text.optional(), step: finite.optional() }, AN_OBJECT),
);

/** A stated reward counts, and whatever its parts leave over goes to `outcome`. */
function turnOf({
  reward,
  parts = {},
  tokens = 1,
  mask,
  state,
  value,
  observation = '',
  action = '',
}: Plain.Turn): Turn {
  const { outcome = 0, ...shaping } = parts;
  const own = reward === undefined ? outcome : reward - sum(Object.values(shaping));
  return {
    observation,
    action,
    reward: { outcome: own, ...shaping },
    tokens,
    masked: mask === 0,
    state,
    value,
  };
}

function episodesOf(turns: Plain.Turn[]): Episode[] {
  const episodes: Episode[] = [];
  for (const turn of turns) {
    const last = episodes.at(-1);
    const { kind = 'solve', position = last?.position ?? 0 } = turn;
    if (last?.kind === kind && last.position === position) last.turns.push(turnOf(turn));
    else episodes.push({ kind, position, turns: [turnOf(turn)], stop: 'success' });
  }
  return episodes;
}

export function fromPlain(given: unknown): Group[] {
  const { data, error } = groups.safeParse(given);
  if (error)
    throw new InputError(`groups${z.core.toDotPath(error.issues[0].path)} ${error.issues[0].message}.`);
  return data.map(({ rollouts, id, step }, index) => ({
    id: id ?? String(index),
    step,
    rollouts: rollouts.map(({ turns, unscored }) => ({ episodes: episodesOf(turns), unscored })),
  }));
}

export function toPlain({ id, step, rollouts }: Group): Plain.Group {
  const turnsIn = ({ kind, position, turns }: Episode): Plain.Turn[] =>
    turns.map((turn) => {
      const { reward: parts, tokens, state, observation, action, masked, value } = turn;
      return {
        reward: turnReward(turn),
        parts,
        tokens,
        state,
        observation,
        action,
        position,
        kind,
        mask: masked ? 0 : 1,
        value,
      };
    });
  return {
    id,
    step,
    rollouts: rollouts.map(({ episodes, unscored }) => ({ turns: episodes.flatMap(turnsIn), unscored })),
  };
}
