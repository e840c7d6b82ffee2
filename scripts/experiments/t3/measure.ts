/** One run, followed on unseen tasks as it trains. A cut lowers the training reward, so that would mislead. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { summarise } from '../../../src/training/rollouts/tally';
import { mean, ratio, sum } from '../../../src/core/math';
import { sampleVariance } from '../../../src/core/statistics';
import { initialCheckpoint } from '../../../src/training/basePolicy';
import type { Changes } from '../../../src/training/config/edit';
import type { Config } from '../../../src/training/config/schema';
import { evaluate, evaluationSpecs, type Evaluation } from '../../../src/training/evaluate';
import { trainStep } from '../../../src/training/loop';
import { presetConfig } from '../../../src/training/presets';
import { Arena } from '../../../src/training/rollouts/arena';
import { localWorkshop } from '../../../src/training/rollouts/source';
import { SEEDS } from '../harness';

const CACHE = '.cache/experiments/t3';
const CHECK_EVERY = 4;
const CHECK_ROLLOUTS = 150;

export interface Measured {
  after: Evaluation;
  checks: { update: number; decisions: number; reward: number }[];
  /** By update: the share of rollouts cut, and how many ended on each turn. */
  cut: number[];
  endings: number[][];
}

async function measure(config: Config): Promise<Measured> {
  const workshop = localWorkshop(await Arena.load({ config }));
  const { source } = workshop;
  const unseen = evaluationSpecs(config, CHECK_ROLLOUTS);
  const run: Omit<Measured, 'after'> = { checks: [], cut: [], endings: [] };
  let checkpoint = await initialCheckpoint(workshop);
  for (;;) {
    const { update, decisions, policy } = checkpoint;
    if (update % CHECK_EVERY === 0) {
      const { reward } = summarise(await source.tallies(unseen, { policy: policy.network }));
      run.checks.push({ update, decisions, reward });
    }
    if (update === config.updates) return { ...run, after: await evaluate(policy.network, config, source) };
    const progress = await trainStep(workshop, checkpoint, false);
    const stops = Object.values(progress.metrics.stops);
    const turns = Math.max(...stops.map((counts) => counts.length));
    run.cut.push(progress.metrics.truncatedShare);
    run.endings.push(
      Array.from({ length: turns }, (_, turn) => sum(stops.map((counts) => counts[turn] ?? 0))),
    );
    checkpoint = progress.checkpoint;
  }
}

export async function measureSeeds(preset: string, changes: Changes): Promise<Measured[]> {
  mkdirSync(CACHE, { recursive: true });
  const runs: Measured[] = [];
  for (const seed of SEEDS) {
    const key = JSON.stringify([preset, Object.entries({ ...changes, seed }).sort()]);
    const path = `${CACHE}/${createHash('sha256').update(key).digest('hex').slice(0, 24)}.json`;
    if (!existsSync(path)) {
      console.error(key);
      writeFileSync(
        `${path}.part`,
        JSON.stringify(await measure(presetConfig(preset, { ...changes, seed }))),
      );
      renameSync(`${path}.part`, path);
    }
    runs.push(JSON.parse(readFileSync(path, 'utf8')));
  }
  return runs;
}

/** Where the unseen reward first reaches the target, interpolated between checks. */
export function reaching(
  { checks }: Measured,
  target: number,
): { update: number; decisions: number } | undefined {
  const at = checks.findIndex(({ reward }) => reward >= target);
  if (at <= 0) return checks[at];
  const [before, after] = [checks[at - 1], checks[at]];
  const share = (target - before.reward) / (after.reward - before.reward);
  const between = (key: 'update' | 'decisions') => before[key] + share * (after[key] - before[key]);
  return { update: between('update'), decisions: between('decisions') };
}

/** The standard deviation of the change in unseen reward from one check to the next, over the run's second half. */
export function volatility({ checks }: Measured): number {
  const late = checks.slice(Math.floor(checks.length / 2)).map(({ reward }) => reward);
  return Math.sqrt(sampleVariance(late.slice(1).map((reward, index) => reward - late[index])));
}

export function shareCut(runs: Measured[], updates = Infinity): number {
  return mean(runs.flatMap((run) => run.cut.slice(0, updates)));
}

/** The chance per turn that would cut this share of the uncut runs' rollouts. The last two turns are never cut. */
export function matchingProbability(
  uncut: Measured[],
  share: number,
  turnLimit: number,
  updates = Infinity,
): number {
  const endings = uncut.flatMap((run) => run.endings.slice(0, updates));
  const cutBy = (chance: number) =>
    ratio(
      sum(
        endings.flatMap((counts) =>
          counts.map((count, turn) => count * (1 - (1 - chance) ** Math.min(turn, turnLimit - 2))),
        ),
      ),
      sum(endings.flat()),
    );
  let chance = 0;
  while (chance < 1 && cutBy(chance) < share) chance = Math.round(1000 * chance + 1) / 1000;
  return chance;
}
