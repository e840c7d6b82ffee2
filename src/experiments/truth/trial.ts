/** One batch of the scorecard: every estimator on the same rollouts, beside the truth. */
import { assignCredit, tokenAdvantages, type BatchCredit } from '../../algorithms/advantages/credit';
import { needsOf } from '../../algorithms/advantages/options';
import { cellOf, type TurnTable } from '../../algorithms/advantages/table';
import { range, sum } from '../../core/math';
import { deriveSeed, Rng } from '../../core/rng';
import type { Group } from '../../core/rollout';
import type { Solution } from '../../envs/probes/solve';
import type { Runner } from '../../rollouts/runner';
import { exactSolutionOf } from '../../rollouts/forks';
import { groupSpecs, type GroupSpec, type Networks } from '../../rollouts/spec';
import { locateDecisions, playBatch, type Batch } from '../../rollouts/batch';
import { creditFor } from './entrants';
import { gradientSums } from './gradients';
import type { Trial } from './scorecard';
import { Forker } from './trueCredit';

const GROUPS = 8;
const REFERENCE_GROUPS = 32;
const REFERENCE_ROLLOUTS = 8;
const FORKED_TURNS = 12;
const FORKS = 32;

/** Gives each decision the advantage of its turn. */
export function byDecision(batch: Batch, advantages: Float32Array): Float32Array {
  return new Float32Array(locateDecisions(batch).cell).map((cell) => advantages[cell]);
}

/**
 * Reward still to come, less that of other rollouts from the same cell on. The baseline does not depend
 * on the rollout's own actions, so the gradient is unbiased. Where a novelty premium ties a group's
 * rewards together, the others come from the next group.
 */
export function unbiasedAdvantages({ shape, reward, mask }: TurnTable, entangled: boolean): Float32Array {
  const [groups, rollouts] = shape;
  const length = cellOf(shape, 0, 1, 0);
  const toCome = reward.slice();
  for (let cell = toCome.length - 2; cell >= 0; cell--)
    if ((cell + 1) % length !== 0) toCome[cell] += toCome[cell + 1];
  return Float32Array.from(toCome, (own, cell) => {
    if (mask[cell] === 0) return 0;
    const [group, rollout] = [Math.floor(cell / length / rollouts), Math.floor(cell / length) % rollouts];
    const peers = entangled ? (group + 1) % groups : group;
    let others = 0;
    for (let other = 0; other < rollouts; other++)
      if (other !== rollout) others += toCome[cellOf(shape, peers, other, 0) + (cell % length)];
    return own - others / (rollouts - 1);
  });
}

export interface TrialSetup {
  /** The runner that trains, and the one whose rewards are the objective. */
  runner: Runner;
  objective: Runner;
  /** The policy, and the point of the run at which it played. */
  networks: Networks;
  spec: GroupSpec;
}

function freshSpecs(
  { runner, spec }: TrialSetup,
  stream: string,
  groups: number,
  rollouts: number,
): GroupSpec[] {
  const { split, progress, threshold } = spec;
  return groupSpecs(runner.config, stream, groups, { split, progress, threshold, rollouts });
}

/** Trial `number`'s batch, and the cells whose truth is measured. They are the same whichever estimators are asked for. */
async function playTrial(
  setup: TrialSetup,
  number: number,
  estimators: string[],
): Promise<{ specs: GroupSpec[]; batch: Batch; cells: number[]; solution?: Solution }> {
  const { runner, objective, networks, spec } = setup;
  const specs = freshSpecs(setup, `scorecard ${number}`, GROUPS, spec.rollouts);
  const { config, registry } = runner;
  const needs = estimators.flatMap((name) => needsOf(creditFor(config, name, registry), registry.estimators));
  const batch = await playBatch(runner, specs, networks, { needs });
  const solution = exactSolutionOf({ runner: objective, spec, actor: await runner.actor(networks) });
  const played = range(batch.turns.mask.length).filter((cell) => batch.turns.mask[cell] === 1);
  const rng = new Rng(deriveSeed(config.seed, 'scorecard turns', number));
  return { specs, batch, solution, cells: solution ? played : rng.shuffled(played).slice(0, FORKED_TURNS) };
}

async function scoreBatch(
  { runner, networks }: TrialSetup,
  batch: Batch,
  cells: number[],
  estimators: string[],
): Promise<Trial['scored']> {
  const { config, registry } = runner;
  const credits: BatchCredit[] = [];
  for (const estimator of estimators) {
    const options = { ...creditFor(config, estimator, registry), whiten: false, reweight: false };
    credits.push(await assignCredit(batch.turns, options, registry.estimators));
  }
  const advantages = credits.map(
    (credit) => tokenAdvantages(credit, batch.turns) ?? byDecision(batch, credit.advantage),
  );
  const gradients = await gradientSums(batch, advantages, networks.policy, registry);
  return Object.fromEntries(
    estimators.map((estimator, index) => [
      estimator,
      { gradient: gradients[index], advantages: cells.map((cell) => credits[index].advantage[cell]) },
    ]),
  );
}

/** More estimators for a trial that has been run. */
export async function rescoreTrial(
  setup: TrialSetup,
  number: number,
  estimators: string[],
): Promise<Trial['scored']> {
  const { batch, cells } = await playTrial(setup, number, estimators);
  return scoreBatch(setup, batch, cells, estimators);
}

async function sampledReference(setup: TrialSetup, number: number): Promise<Float32Array> {
  const { objective, networks } = setup;
  const specs = freshSpecs(setup, `reference ${number}`, REFERENCE_GROUPS, REFERENCE_ROLLOUTS);
  const large = await playBatch(objective, specs, networks, { needs: [] });
  const unbiased = unbiasedAdvantages(large.turns, objective.config.rewards.novelty > 0);
  return (await gradientSums(large, [byDecision(large, unbiased)], networks.policy, objective.registry))[0];
}

export async function runTrial(setup: TrialSetup, number: number, estimators: string[]): Promise<Trial> {
  const { objective, networks, spec } = setup;
  const { specs, batch, cells, solution } = await playTrial(setup, number, estimators);
  const { shape, mask } = batch.turns;
  const length = cellOf(shape, 0, 1, 0);
  const forkers: Forker[] = [];
  const turns: Trial['turns'] = [];
  for (const cell of cells) {
    const row = Math.floor(cell / length);
    const [group, rollout, turn] = [
      Math.floor(row / spec.rollouts),
      row % spec.rollouts,
      sum(mask.subarray(row * length, cell)),
    ];
    forkers[group] ??= await Forker.of(objective, specs[group], networks);
    turns.push({ group, rollout, turn, truth: await forkers[group].measure(rollout, turn, FORKS) });
  }
  return {
    scored: await scoreBatch(setup, batch, cells, estimators),
    reference: solution ? Float32Array.from(solution.gradient()) : await sampledReference(setup, number),
    turns,
    groups: GROUPS,
    rollouts: GROUPS * spec.rollouts,
    referenceRollouts: solution ? 0 : REFERENCE_GROUPS * REFERENCE_ROLLOUTS,
  };
}

/** The groups of a trial, with their text. */
export async function replayTrial(setup: TrialSetup, number: number): Promise<Group[]> {
  const { runner, networks, spec } = setup;
  const specs = freshSpecs(setup, `scorecard ${number}`, GROUPS, spec.rollouts);
  return runner.playGroups(
    specs,
    await runner.actor(networks),
    (group) => group,
    () => ({ withText: true }),
  );
}
