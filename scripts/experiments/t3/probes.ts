/** Tables that train nothing new: they measure the policies that the presets end with. */
import { configure, type Changes } from '../../../src/training/config/edit';
import { evaluate } from '../../../src/training/evaluate';
import { probeFrozenPolicy } from '../../../src/analysis/beliefs/probe';
import { Arena } from '../../../src/training/rollouts/arena';
import { localSource } from '../../../src/training/rollouts/source';
import { cell, printTable, trainSeeds } from '../harness';

const FROZEN: [string, number][] = [
  ['circuits', 1],
  ['circuits', 0.8],
  ['preferences', 1],
];

export async function frozen() {
  const rows = [];
  for (const [task, lambda] of FROZEN) {
    const results = [];
    for (const { config, checkpoint } of await trainSeeds(`t3-${task}`)) {
      const changed = configure(config, { 'credit.lambda': lambda, 'credit.whiten': false });
      results.push(await probeFrozenPolicy({ config: changed }, checkpoint.policy.network));
    }
    rows.push([
      `\`t3-${task}\``,
      String(lambda),
      cell(
        results.map((result) => result.failedAndCut),
        0,
      ),
      cell(results.map(({ drift }) => drift.uncut.beforeCut.mean)),
      ...(['forced-answer', 'zero-reward', 'bootstrap'] as const).map((ending) =>
        cell(results.map(({ drift }) => drift[ending].change.mean)),
      ),
      cell(results.flatMap(({ updateError }) => updateError.fit?.slope ?? [])),
    ]);
  }
  const header = [
    'Policy',
    'λ',
    'Failed and cut',
    'Advantage uncut',
    'Forced answer',
    'Zero reward',
    'Bootstrap',
    'Error slope',
  ];
  printTable('Frozen policy', header, rows);
}

const TRANSFER: [string, Changes][] = [
  ['circuits', { 'circuits.pool': 20 }],
  ['circuits', { 'circuits.pool': 30 }],
  ['circuits', { 'circuits.hidden': 3 }],
  ['circuits', { 'circuits.hidden': 4 }],
  ['preferences', { 'preferences.seen': 5 }],
  ['preferences', { 'preferences.seen': 30 }],
  ['preferences', { 'preferences.sampling': 'favourites' }],
  ['preferences', { 'preferences.sampling': 'extremes' }],
];

export async function transfer() {
  const rows = [];
  for (const [task, changes] of TRANSFER) {
    const rewards = [];
    for (const run of await trainSeeds(`t3-${task}`)) {
      const config = configure(run.config, changes);
      const source = localSource(await Arena.load({ config }));
      rewards.push((await evaluate(run.checkpoint.policy.network, config, source)).reward);
    }
    rows.push([`\`${Object.entries(changes)[0].join('=')}\``, cell(rewards)]);
  }
  printTable('Out of distribution', ['Setting', 'Reward'], rows);
}
