/** The stored form of a group, in a run file or the database. There a turn's `tokens` are called its `weight`. */
import * as z from 'zod';
import { STOP_REASONS, type Group } from './rollout';

const numbers = z.record(z.string(), z.number());
const count = z.int().nonnegative();
const note = z.union([
  z.string(),
  z.array(z.object({ subject: z.string(), value: z.string(), text: z.string() })),
]);
const potentials = z.object({ agent: z.number(), bayes: z.number(), updateError: z.number() });

const signals = z
  .object({
    stalled: z.boolean(),
    move: z.number(),
    exempt: z.boolean(),
    untagged: z.boolean(),
    found: z.array(z.string()),
    queries: count,
    badFormat: z.boolean(),
    verdict: z.string(),
  })
  .partial()
  .loose();

const decision = z.object({
  question: z.string(),
  labels: z.array(z.string()),
  probabilities: z.array(z.number()),
  choice: count,
});

const writtenToken = z.object({
  text: z.string(),
  logProb: z.number(),
  entropy: z.number(),
  likeliest: z.array(z.tuple([z.string(), z.number()])),
  change: z
    .object({
      base: z.number(),
      before: z.number(),
      after: z.number(),
      ratio: z.number(),
      clipped: z.boolean(),
    })
    .optional(),
});

const turn = z
  .object({
    observation: z.string(),
    action: z.string(),
    reasoning: z.string().optional(),
    reward: numbers,
    score: z.number().optional(),
    weight: z.number().nonnegative(),
    state: z.string().optional(),
    masked: z.boolean().optional(),
    signals: signals.optional(),
    value: z.number().optional(),
    measured: numbers.optional(),
    decisions: z.array(decision).optional(),
    written: z.array(writtenToken).optional(),
    potentials: potentials.optional(),
    board: z.unknown().optional(),
    loggedAdvantage: z.custom<number>((value) => typeof value === 'number').optional(),
    calls: z.array(z.object({ name: z.string(), arguments: z.string() })).optional(),
    logprobs: z.array(z.number()).optional(),
    entropies: z.array(z.number()).optional(),
    tokenTexts: z.array(z.string()).optional(),
  })
  .transform(({ weight, ...rest }) => ({ ...rest, tokens: weight }));

const episode = z.object({
  kind: z.enum(['solve', 'update']),
  position: count.max(10_000),
  turns: z.array(turn),
  stop: z.enum([...STOP_REASONS, 'ended']),
  solved: z.boolean().optional(),
  cut: z.object({ turn: count.max(100_000), reason: z.string(), value: z.number().optional() }).optional(),
  note: note.optional(),
  rules: z.string().optional(),
  closing: z.string().optional(),
  board: z.unknown().optional(),
  potentials: potentials.optional(),
  metrics: numbers.optional(),
});

/** For a reader that builds most fields itself, and checks only the others. */
export const TURN_FIELDS = turn.in.shape;
export const EPISODE_FIELDS = episode.shape;

export const groupSchema: z.ZodType<Group> = z.object({
  id: z.string(),
  rollouts: z.array(
    z.object({ episodes: z.array(episode), unscored: z.string().optional(), label: z.string().optional() }),
  ),
  environment: z.string().optional(),
  step: z.number().optional(),
});

export function storedGroup(group: Group): object {
  const rollouts = group.rollouts.map((rollout) => ({
    ...rollout,
    episodes: rollout.episodes.map((episode) => ({
      ...episode,
      turns: episode.turns.map(({ tokens, ...turn }) => ({ ...turn, weight: tokens })),
    })),
  }));
  return { ...group, rollouts };
}
