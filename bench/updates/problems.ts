/** The batches on which the contenders race. */
import { assignCredit } from '../../src/algorithms/advantages/credit';
import { emptyTable } from '../../src/algorithms/advantages/table';
import { range } from '../../src/core/math';
import { Rng } from '../../src/core/rng';
import { createNetwork, type Network } from '../../src/policies/features/network';
import { trainingSpecs } from '../../src/training/specs';
import { updates } from '../../src/training/loop';
import { LocalPolicy } from '../../src/training/players/local';
import { presetConfig } from '../../src/training/presets';
import type { Batch } from '../../src/rollouts/batch';
import type { DecisionTable } from '../../src/policies/features/sampler';

export interface Case {
  /** `dense`, or the preset to record. */
  batch: string;
  /** Times the usual number of groups. */
  size: number;
  hidden: number;
}

export interface Problem {
  network: Network;
  batch: Batch<DecisionTable>;
  /** One per cell of the batch's turns. */
  advantages: Float32Array;
}

const FEATURES = 24;
const CANDIDATES = 4;

/** 4,096 decisions at the usual size. No feature is 0, no row repeats, and every decision has a gradient. */
function denseProblem({ size, hidden }: Case): Problem {
  const rng = new Rng(1);
  const turns = emptyTable([16 * size, 8, 1, 32]);
  turns.mask.fill(1);
  const count = turns.tokens.fill(1).length;
  const decisions = {
    width: FEATURES,
    rows: new Float32Array(count * CANDIDATES * FEATURES).map(() => rng.uniform(-1, 1)),
    candidates: new Int32Array(count).fill(CANDIDATES),
    choice: new Int32Array(count).map(() => rng.integer(0, CANDIDATES - 1)),
    logProb: new Float32Array(count).fill(-Math.log(CANDIDATES)),
  };
  return {
    network: createNetwork(range(FEATURES).map(String), hidden, rng),
    batch: { turns, decisions, states: new Float32Array(0), tallies: [], moves: [], shown: [] },
    advantages: new Float32Array(count).map(() => rng.normal()),
  };
}

const RECORDED_AFTER = 10;

/** What the preset plays early in its training, with the advantages that its own estimator gives. */
async function recordedProblem({ batch: preset, size, hidden }: Case): Promise<Problem> {
  const config = presetConfig(preset, { 'policy.hidden': hidden });
  const policy = await LocalPolicy.open({ config });
  for await (const { metrics } of updates(policy)) if (metrics.update === RECORDED_AFTER) break;
  const larger = { ...config, batch: { ...config.batch, groups: size * config.batch.groups } };
  const network = policy.networks.policy as Network;
  const batch = (await policy.play(trainingSpecs(larger, { update: RECORDED_AFTER }))) as Problem['batch'];
  return { network, batch, advantages: (await assignCredit(batch.turns, config.credit)).advantage };
}

export async function createProblem(chosen: Case): Promise<Problem> {
  return chosen.batch === 'dense' ? denseProblem(chosen) : recordedProblem(chosen);
}
