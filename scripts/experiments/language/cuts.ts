/** T3 against its controls, each of which may write as many tokens as T3 did. */
import { mean, range } from '../../../src/core/math';
import { initialCheckpoint } from '../../../src/training/basePolicy';
import type { Changes } from '../../../src/training/config/edit';
import { evaluate } from '../../../src/training/evaluate';
import { trainingSpecs, trainStep } from '../../../src/training/loop';
import { presetConfig } from '../../../src/training/presets';
import { Arena } from '../../../src/training/rollouts/arena';
import { localWorkshop, type Workshop } from '../../../src/training/rollouts/source';
import { cached, cell, difference, overSeeds, printTable } from '../harness';

const HORIZONS = [10, 20];
const UPDATES = 100;

const workshopOf = async (preset: string, changes: Changes): Promise<Workshop> =>
  localWorkshop(await Arena.load({ config: presetConfig(preset, changes) }));

/** What the base model writes in a large batch. The seed is none of those that are trained on. */
async function tokensAtStart(preset: string, changes: Changes): Promise<number> {
  const workshop = await workshopOf(preset, { ...changes, seed: 0, 'batch.groups': 128 });
  const { base } = await initialCheckpoint(workshop);
  const batch = await workshop.source.batch(trainingSpecs(workshop.arena.config, { update: 0 }), {
    policy: base,
  });
  return batch.decisions.logProb.length;
}

/** The candidate under which the base model's rollouts are as long as under T3. */
function matching(preset: string, t3: Changes, candidates: Changes[]): Promise<Changes> {
  return cached(['matching', preset, t3, candidates[0], candidates.length], async () => {
    const wanted = await tokensAtStart(preset, t3);
    const gaps: number[] = [];
    for (const changes of candidates) gaps.push(Math.abs((await tokensAtStart(preset, changes)) - wanted));
    return candidates[gaps.indexOf(Math.min(...gaps))];
  });
}

interface Spent {
  reward: number;
  updates: number;
  tokens: number;
  cut: number;
}

/** Trains for 100 updates, or until `budget` tokens are written. It is evaluated uncut, at the full horizon. */
function spend(preset: string, changes: Changes, horizon: Changes, budget?: number): Promise<Spent> {
  return cached(['spend', preset, changes, horizon, budget], async () => {
    const workshop = await workshopOf(preset, changes);
    let checkpoint = await initialCheckpoint(workshop);
    const cuts: number[] = [];
    while (budget ? checkpoint.decisions < budget : checkpoint.update < UPDATES) {
      const progress = await trainStep(workshop, checkpoint, false);
      checkpoint = progress.checkpoint;
      cuts.push(progress.metrics.truncatedShare);
    }
    const { arena, source } = await workshopOf(preset, { ...changes, ...horizon });
    const { reward } = await evaluate(checkpoint.policy.network, arena.config, source);
    return { reward, updates: checkpoint.update, tokens: checkpoint.decisions, cut: mean(cuts) };
  });
}

export async function cuts(environment: 'numbers' | 'circuits'): Promise<void> {
  const preset = `lm-t3-${environment}`;
  const limit = `${environment}.turns`;
  const rows: string[][] = [];
  for (const turns of HORIZONS) {
    const horizon = { [limit]: turns };
    const none = { ...horizon, 'truncation.rule': 'none' };
    const t3 = await overSeeds((seed) => spend(preset, { ...horizon, seed }, horizon));
    const chances = range(20).map((step) => ({
      ...horizon,
      'truncation.rule': 'random',
      'truncation.probability': (step + 1) / 40,
    }));
    const random = await matching(preset, horizon, chances);
    const shorter = await matching(
      preset,
      horizon,
      range(turns - 1).map((less) => ({ ...none, [limit]: turns - less })),
    );
    const arms = {
      'No cuts': none,
      [`Random cuts, ${random['truncation.probability']} a turn`]: random,
      [`A limit of ${shorter[limit]} turns`]: shorter,
    };
    const results: [string, Spent[]][] = [['T3', t3]];
    for (const [name, changes] of Object.entries(arms))
      results.push([
        name,
        await overSeeds((seed) => spend(preset, { ...changes, seed }, horizon, t3[seed - 1].tokens)),
      ]);
    for (const [name, runs] of results) {
      const [rewards, ofT3] = [runs, t3].map((some) => some.map(({ reward }) => reward));
      const average = (part: keyof Spent, unit = 1): string =>
        (mean(runs.map((run) => run[part])) / unit).toFixed(0);
      const against = runs === t3 ? '' : difference(ofT3, rewards);
      rows.push([
        `${turns}`,
        name,
        `${average('cut', 0.01)}%`,
        average('updates'),
        `${average('tokens', 1000)}k`,
        cell(rewards),
        against,
      ]);
    }
  }
  printTable(
    `T3 on ${environment}`,
    ['Turns', 'Training', 'Cut', 'Updates', 'Tokens', 'Reward', 'T3 less this'],
    rows,
  );
}
