/** A user's environment need not give the signals that a method reads. Then the method did nothing, and that must be said. */
import { turnsOf, type Turn } from '../core/rollout';
import { OWN_ENVIRONMENT } from '../envs/own/host';
import type { OwnBoard } from '../envs/own/world';
import { BUILT_IN } from './registry';
import type { Run } from './run';

/** One sentence for each signal that the config reads and that no turn so far has had. */
export function missingSignals(
  { config, samples }: Pick<Run, 'config' | 'samples'>,
  registry = BUILT_IN,
): string[] {
  const { truncation, rewards, credit } = config;
  const turns = samples.flatMap(({ group }) =>
    group.environment === OWN_ENVIRONMENT ? group.rollouts.flatMap(turnsOf) : [],
  );
  const needs: [signal: string, isRead: boolean, valueIn: (turn: Turn) => unknown, effect: string][] = [
    [
      'stalled',
      registry.rules[truncation.rule].reads === 'signals',
      ({ signals }) => signals?.stalled,
      'T3 has cut nothing',
    ],
    [
      'found',
      rewards.discovery + rewards.novelty > 0,
      ({ signals }) => signals?.found,
      "SPADER's discovery and novelty rewards are 0",
    ],
    ['queries', rewards.toolCost > 0, ({ signals }) => signals?.queries, "SPADER's tool cost is 0"],
    [
      'state',
      credit.estimator === 'gigpo',
      ({ board }) => (board as OwnBoard | undefined)?.state,
      'GiGPO takes turns with the same observation to be in the same state',
    ],
    ['parts', credit.estimator === 'gdpo', ({ score }) => score, 'GDPO takes its reward as one part'],
  ];
  return needs
    .filter(
      ([, isRead, valueIn]) =>
        isRead && turns.length > 0 && turns.every((turn) => valueIn(turn) === undefined),
    )
    .map(([signal, , , effect]) => `Your environment has given no \`${signal}\`, so ${effect}.`);
}
