/** Runs an estimator on a batch, then whitening and reweighting if they are on. */
import * as tf from '@tensorflow/tfjs';
import { mapValues } from '../../core/lists';
import { mean, ratio, sum } from '../../core/math';
import type { Group, GroupCredit, TurnCredit } from '../../core/rollout';
import type { Estimate, Quantity } from './estimator';
import { ESTIMATORS, type CreditOptions } from './options';
import { balancingTemperature, exponentialWeight } from './reweight';
import { cellOf, spread, valueAt, type Column, type TableShape, type TurnTable } from './table';

/** How far the batch leans, with each turn weighted by its tokens or decisions. */
export interface Drift {
  /** Of the estimator alone, and after any whitening and reweighting. */
  meanAdvantage: number;
  reweightedMeanAdvantage: number;
  /** Null when the batch was not reweighted. */
  temperature: number | null;
}

export interface BatchCredit {
  shape: TableShape;
  /** One per cell of the table. */
  advantage: Float32Array;
  /** Each is read with `valueAt`. */
  terms: Record<string, Float32Array | Column>;
  byToken: Estimate['byToken'];
  drift: Drift;
}

/** Credit that is still on the device, so that the update can be queued behind it. */
export interface QueuedCredit {
  advantage: tf.Tensor;
  /** A tensor among them has one number a cell, or one in all. */
  terms: Record<string, Quantity>;
  /** Some tokens have their own advantage, which only `read` gives. */
  isByToken: boolean;
  /** One readback, after which the tensors are disposed. */
  read(): Promise<BatchCredit>;
}

function upload(column: Column, [groups, rollouts, episodes, turns]: TableShape): tf.Tensor {
  const places = column.length / (groups * rollouts);
  const shape = [groups, rollouts, places > 1 ? episodes : 1, places > episodes ? turns : 1];
  return tf.tensor(new Float32Array(column), shape);
}

function weightedMean(values: tf.Tensor, counts: tf.Tensor): tf.Tensor {
  return values.mul(counts).sum().div(counts.sum().maximum(1e-9));
}

/** A column may have a large common offset, as returns with no baseline do, so it is centred before the upload. */
function lessMean(advantage: Quantity, table: TurnTable, tokens: tf.Tensor): [tf.Tensor, Quantity] {
  if (advantage instanceof tf.Tensor) {
    const mean = weightedMean(advantage, tokens);
    return [advantage.sub(mean), mean];
  }
  const cells = spread(advantage, table.tokens.length);
  const mean = ratio(sum(cells.map((value, cell) => value * table.tokens[cell])), sum(table.tokens));
  const deviations = cells.map((value) => value - mean);
  return [upload(deviations, table.shape), Float64Array.of(mean)];
}

/** For each cell, the variance of its tokens' advantages about the turn's. */
function varianceWithin(byToken: Map<number, number[]>, cells: number): Column {
  const variance = new Float64Array(cells);
  for (const [cell, tokens] of byToken) {
    const centre = mean(tokens);
    variance[cell] = mean(tokens.map((token) => (token - centre) ** 2));
  }
  return variance;
}

/** A token is whitened and reweighted with its turn's terms, so the turn's advantage stays their mean. */
function adjustedTokens(
  byToken: Map<number, number[]>,
  terms: BatchCredit['terms'],
  cells: number,
): Map<number, number[]> {
  const adjusted = [...byToken].map(([cell, tokens]): [number, number[]] => {
    const term = (name: string, none: number): number =>
      terms[name] ? valueAt(terms[name], cell, cells) : none;
    const [centre, scale] = [term('batchMean', 0), term('reweighting', 1) / term('batchSpread', 1)];
    return [cell, tokens.map((token) => Math.fround((token - centre) * scale) + 0)];
  });
  return new Map(adjusted);
}

export function queueCredit(table: TurnTable, options: CreditOptions, estimators = ESTIMATORS): QueuedCredit {
  const { shape } = table;
  const terms: Record<string, Quantity> = {};
  let byToken: Estimate['byToken'];
  const onDevice = (): [string, tf.Tensor][] =>
    Object.entries(terms).filter((entry): entry is [string, tf.Tensor] => entry[1] instanceof tf.Tensor);

  const [advantage, packed] = tf.tidy(() => {
    const tensorOf = (quantity: Quantity): tf.Tensor =>
      quantity instanceof tf.Tensor ? quantity : upload(quantity, shape);
    const [mask, tokens] = [table.mask, table.tokens].map(tensorOf);
    const estimate = estimators[options.estimator].compute({ ...table, upload: tensorOf }, options);
    byToken = estimate.byToken;
    for (const [name, term] of Object.entries(estimate.terms))
      terms[name] = term instanceof tf.Tensor ? term.add(tf.zerosLike(mask)) : term;
    let advantage = tensorOf(estimate.advantage).mul(mask);
    const rawMean = weightedMean(advantage, tokens);

    if (options.whiten) {
      const [deviation, mean] = lessMean(estimate.advantage, table, tokens);
      terms.batchMean = mean;
      const between = deviation.square();
      const squares = byToken ? between.add(tensorOf(varianceWithin(byToken, mask.size))) : between;
      terms.batchSpread = weightedMean(squares, tokens).add(1e-8).sqrt();
      advantage = deviation.div(terms.batchSpread).mul(mask);
    }

    let temperature: tf.Tensor = tf.scalar(0);
    if (options.reweight) {
      // A mean that is zero but for rounding must not trigger reweighting on one backend only.
      const slack = weightedMean(advantage.abs(), tokens).mul(-1e-6);
      const leansNegative = weightedMean(advantage, tokens).less(slack).toFloat();
      const balancing = balancingTemperature(advantage, tokens);
      terms.reweighting = exponentialWeight(advantage.mul(leansNegative), balancing);
      advantage = advantage.mul(terms.reweighting);
      temperature = balancing.mul(leansNegative);
    }

    const tensors = onDevice().map(([, tensor]) => tensor);
    const all = [rawMean, weightedMean(advantage, tokens), temperature, advantage, ...tensors];
    return [advantage.flatten(), tf.concat(all.map((tensor) => tensor.flatten())), ...tensors];
  });

  async function read(): Promise<BatchCredit> {
    const held = [advantage, packed, ...onDevice().map(([, tensor]) => tensor)];
    const values = await packed.data<'float32'>().finally(() => tf.dispose(held));
    let start = 0;
    const next = (length: number): Float32Array => values.subarray(start, (start += length));
    const [meanAdvantage, reweightedMeanAdvantage, temperature] = next(3);
    const credit = {
      shape,
      drift: { meanAdvantage, reweightedMeanAdvantage, temperature: temperature || null },
      advantage: next(advantage.size),
      terms: mapValues(terms, (term) => (term instanceof tf.Tensor ? next(term.size) : term)),
    };
    return { ...credit, byToken: byToken && adjustedTokens(byToken, credit.terms, advantage.size) };
  }
  let reading: Promise<BatchCredit> | undefined;
  return { advantage, terms, isByToken: byToken !== undefined, read: () => (reading ??= read()) };
}

/** Queues it once the estimator has loaded what it needs. */
export async function startCredit(
  table: TurnTable,
  options: CreditOptions,
  estimators = ESTIMATORS,
): Promise<QueuedCredit> {
  await estimators[options.estimator].prepare?.(options);
  return queueCredit(table, options, estimators);
}

export async function assignCredit(...args: Parameters<typeof startCredit>): Promise<BatchCredit> {
  return (await startCredit(...args)).read();
}

/** One for each token of the batch, in the order of its cells. Undefined if every token simply has its turn's. */
export function tokenAdvantages(
  { advantage, byToken }: BatchCredit,
  { tokens }: TurnTable,
): Float32Array | undefined {
  if (!byToken) return undefined;
  const all = new Float32Array(sum(tokens));
  let start = 0;
  tokens.forEach((count, cell) => {
    const own = byToken.get(cell);
    if (own) all.set(own, start);
    else all.fill(advantage[cell], start, start + count);
    start += count;
  });
  return all;
}

/** The credit of `group`, which was tabulated at `index`. */
export function creditOf(group: Group, index: number, credit: BatchCredit): GroupCredit {
  const { shape, advantage } = credit;
  const names = Object.keys(credit.terms);
  let last: TurnCredit | undefined;
  const creditAt = (cell: number): TurnCredit => {
    // Without their working, most turns of a log have the credit of the turn before.
    if (names.length === 0 && !credit.byToken && last?.advantage === advantage[cell]) return last;
    const terms: Record<string, number> = {};
    for (const name of names) terms[name] = valueAt(credit.terms[name], cell, advantage.length);
    const byToken = credit.byToken?.get(cell);
    // Adding 0 turns the −0 of a masked turn into 0.
    last = { advantage: advantage[cell] + 0, terms };
    return byToken ? { ...last, byToken } : last;
  };
  return group.rollouts.map(({ episodes }, r) => {
    const credits: TurnCredit[] = [];
    episodes.forEach(({ turns }, e) => {
      const first = cellOf(shape, index, r, e);
      for (let t = 0; t < turns.length; t++) credits.push(creditAt(first + t));
    });
    return credits;
  });
}
