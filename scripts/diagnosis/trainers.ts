/** Advantages as trainers compute them under their documented options. None of the lab's own estimators is used. */
import type { Rng } from '../../src/core/rng';
import { rewardOf, tokensOf, type Run, type Sample, type Task } from './run';

const total = (values: number[]): number => values.reduce((a, b) => a + b, 0);
export const average = (values: number[]): number => total(values) / values.length;

export function deviation(values: number[], lost = 1): number {
  const centre = average(values);
  return values.length > 1
    ? Math.sqrt(total(values.map((value) => (value - centre) ** 2)) / (values.length - lost))
    : 0;
}

const standard = (value: number, among: number[], epsilon: number): number =>
  (value - average(among)) / (deviation(among) + epsilon);

/** A scored sample, with what a trainer sees of it. */
export interface Seen {
  sample: Sample;
  reward: number;
  tokens: number;
}

/** From a step's groups to an advantage for each sample, or for each of its turns. */
export type Advantages = (groups: Seen[][]) => (number | number[])[][];

export interface Trainer {
  layout: 'trl' | 'verl' | 'table' | 'turns';
  open?(rng: Rng, run: Run): Advantages;
}

export const byGroup =
  (
    rule: (reward: number, rewards: number[], own: Seen, group: Seen[]) => number,
  ): ((groups: Seen[][]) => number[][]) =>
  (groups) =>
    groups.map((group) =>
      group.map((own) =>
        rule(
          own.reward,
          group.map(({ reward }) => reward),
          own,
          group,
        ),
      ),
    );

const overBatch = (values: number[][]): number[][] =>
  values.map((group) => group.map((value) => standard(value, values.flat(), 1e-4)));

const leaveOneOut = byGroup((reward, all) =>
  all.length > 1 ? reward - (total(all) - reward) / (all.length - 1) : 0,
);

/** In float32, and with the raw reward for a group of one. */
export const verlGrpo = byGroup((reward, all) => {
  if (all.length === 1) return reward;
  const centre = Math.fround(all.reduce((sum, one) => Math.fround(sum + Math.fround(one)), 0) / all.length);
  return (Math.fround(reward) - centre) / (deviation(all) + 1e-6);
});

export const passAtK = byGroup((reward, all, own, group) => {
  const [best, second = best] = all.toSorted((a, b) => b - a);
  return own === group[all.indexOf(best)] ? (reward - second) / (deviation(all) + 1e-6) : 0;
});

function trlRloo(rng: Rng, change: (own: Seen) => number): Advantages {
  const normalises = rng.chance(0.5);
  return (groups) => {
    const plain = leaveOneOut(groups.map((group) => group.map((own) => ({ ...own, reward: change(own) }))));
    return normalises ? overBatch(plain) : plain;
  };
}

function gigpo(rng: Rng): Advantages {
  const [gamma, weight] = [rng.pick([0.95, 0.95, 0.9, 1]), rng.pick([1, 1, 0.5, 2])];
  const [scales, votesByTurn] = [rng.chance(0.5), rng.chance(0.7)];
  const relative = (value: number, among: number[]): number =>
    scales ? standard(value, among, 1e-6) : value - average(among);
  return (groups) =>
    groups.map((group) => {
      const turns = group.map(({ sample: { states }, reward }) =>
        states.map((state, turn) => ({
          state,
          reward,
          toCome: reward * gamma ** (states.length - 1 - turn),
        })),
      );
      const votes = (votesByTurn ? turns.flat() : group).map(({ reward }) => reward);
      const inState = (state: string): number[] =>
        turns.flat().flatMap((turn) => (turn.state === state ? turn.toCome : []));
      return turns.map((own) =>
        own.map(
          ({ state, reward, toCome }) => relative(reward, votes) + weight * relative(toCome, inState(state)),
        ),
      );
    });
}

export const TRAINERS: Record<string, Trainer> = {
  'verl, no advantages': { layout: 'verl' },
  'verl grpo': { layout: 'table', open: () => verlGrpo },
  'verl grpo, by turn': { layout: 'turns', open: () => verlGrpo },
  'verl rloo': { layout: 'table', open: () => leaveOneOut },
  'verl passk': { layout: 'table', open: () => passAtK },
  'verl opo': {
    layout: 'table',
    open: () =>
      byGroup(
        (reward, _, __, group) =>
          reward -
          total(group.map((one) => one.reward * one.tokens)) / total(group.map(({ tokens }) => tokens)),
      ),
  },
  art: {
    layout: 'turns',
    open: () => byGroup((reward, all) => (reward - average(all)) / (deviation(all, 0) + 1e-6)),
  },
  'trl group': { layout: 'trl', open: () => byGroup((reward, all) => standard(reward, all, 1e-4)) },
  'trl none': { layout: 'trl', open: () => byGroup((reward, all) => reward - average(all)) },
  'trl batch': {
    layout: 'trl',
    open: () => (groups) => {
      const spread = deviation(groups.flat().map(({ reward }) => reward));
      return byGroup((reward, all) => (reward - average(all)) / (spread + 1e-4))(groups);
    },
  },
  'trl normalize_then_sum': {
    layout: 'trl',
    open:
      (_, { weights }) =>
      (groups) =>
        overBatch(
          byGroup((_, __, { sample }, group) =>
            total(
              Object.entries(sample.parts!).map(
                ([name, value]) =>
                  (weights[name] ?? 1) *
                  standard(
                    value,
                    group.map((peer) => peer.sample.parts![name]),
                    1e-4,
                  ),
              ),
            ),
          )(groups),
        ),
  },
  'trl rloo': { layout: 'trl', open: (rng) => trlRloo(rng, ({ reward }) => reward) },
  'trl rloo, clipped': {
    layout: 'trl',
    open: (rng) => trlRloo(rng, ({ reward }) => Math.max(-1, Math.min(1, reward))),
  },
  'trl rloo, with KL': {
    layout: 'trl',
    open: (rng) =>
      trlRloo(
        rng,
        ({ reward, tokens }) => reward - 0.05 * (0.01 * tokens + 0.03 * Math.sqrt(tokens) * rng.normal()),
      ),
  },
  gigpo: { layout: 'turns', open: gigpo },
  'gigpo, again': { layout: 'turns', open: gigpo },
};

/** Gives a step's samples their advantages. An unscored one gets 0. */
export function assign(step: Task[], run: Run, advantages: Advantages): void {
  const groups = step.map(({ samples }) =>
    samples.flatMap((sample) => {
      sample.advantages = sample.actions.map(() => 0);
      const reward = rewardOf(sample, run);
      return reward === undefined ? [] : { sample, reward, tokens: total(sample.actions.map(tokensOf)) };
    }),
  );
  advantages(groups).forEach((group, g) =>
    group.forEach((value, at) => {
      const { sample } = groups[g][at];
      sample.advantages = typeof value === 'number' ? sample.actions.map(() => value) : value;
    }),
  );
}
