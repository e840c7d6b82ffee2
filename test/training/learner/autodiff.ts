/** The reference: each loss written the plain way, with tfjs's tape left to find the gradient. Needs the cpu backend. */
import * as tf from '@tensorflow/tfjs';
import { maximum, range } from '../../../src/core/math';

function scores(rows, weights) {
  const width = weights.shape[0] - 1;
  const [input, output] = tf.split(weights, [width, 1]);
  return tf
    .tensor(rows, [rows.length / width, width])
    .matMul(input)
    .relu()
    .mul(output)
    .sum(1);
}

function softmax({ rows, rowOf, candidates, choice }, weights) {
  const widest = maximum(candidates);
  let slot = 0;
  const places = [...candidates].map((count) =>
    range(widest).map((place) => (place < count ? rowOf[slot++] : -1)),
  );
  const absent = tf.tensor(places.map((menu) => menu.map((row) => (row < 0 ? -1e4 : 0))));
  const indices = tf.tensor1d(
    places.flat().map((row) => Math.max(0, row)),
    'int32',
  );
  const logProbs = scores(rows, weights).gather(indices).reshape(absent.shape).add(absent).logSoftmax();
  return {
    logProb: logProbs.mul(tf.oneHot(choice, widest)).sum(1),
    entropy: logProbs.exp().mul(logProbs).sum(1).neg(),
  };
}

function surrogate(ratio, advantage, low, high, dualClip) {
  const value = tf.minimum(ratio.mul(advantage), ratio.clipByValue(1 - low, 1 + high).mul(advantage));
  const floors = advantage.arraySync().map((own) => (dualClip > 0 && own < 0 ? dualClip * own : -1e9));
  return value.maximum(floors);
}

/** Per decision: the sum of `values` over the decisions with its id, and their number. */
function pooled(values, ids) {
  const same = tf.tensor(ids.map((id) => ids.map((other) => (id === other ? 1 : 0))));
  return { total: same.mul(values).sum(1), count: same.sum(1) };
}

const OBJECTIVES = {
  clipped: ({ logRatio, advantage }, { clipLow, clipHigh, dualClip }) =>
    surrogate(logRatio.exp(), advantage, clipLow, clipHigh, dualClip),
  'rec-oneside'({ logRatio, advantage }, { clipLow, clipHigh }) {
    const ratios = logRatio.exp().arraySync();
    const kept = advantage
      .arraySync()
      .map((own, index) =>
        (own > 0 ? ratios[index] <= 1 + clipHigh : ratios[index] >= 1 - clipLow) ? own : 0,
      );
    return logRatio.mul(kept);
  },
  'step-clipped'({ logRatio, advantage, cells }, { clipLow, clipHigh, dualClip }) {
    const { total, count } = pooled(logRatio, cells);
    return surrogate(total.exp(), advantage, clipLow, clipHigh, dualClip).div(count);
  },
  // The weight is a constant, so it is read out of the tape.
  cispo: ({ logRatio, advantage }, { clipLow, clipHigh }) =>
    logRatio.mul(advantage).mul(
      logRatio
        .exp()
        .clipByValue(1 - clipLow, 1 + clipHigh)
        .arraySync(),
    ),
  sapo({ logRatio, advantage }, { gateGood, gateBad }) {
    const tau = advantage.arraySync().map((own) => (own > 0 ? gateGood : gateBad));
    return logRatio.exp().sub(1).mul(tau).sigmoid().mul(4).div(tau).mul(advantage);
  },
  gmpo({ logRatio, advantage, rollouts }, { clipLow, clipHigh }) {
    const signs = advantage.arraySync();
    const capped = logRatio
      .minimum(signs.map((own) => (own > 0 ? clipHigh : 1e9)))
      .maximum(signs.map((own) => (own < 0 ? -clipLow : -1e9)));
    const { total, count } = pooled(capped, rollouts);
    return total.div(count).exp().mul(advantage);
  },
  gspo({ logRatio, advantage, rollouts }, { sequenceClipLow, sequenceClipHigh, dualClip }) {
    const { total, count } = pooled(logRatio, rollouts);
    return surrogate(total.div(count).exp(), advantage, sequenceClipLow, sequenceClipHigh, dualClip);
  },
};

function differentiate(network, loss) {
  const { value, grad } = tf.valueAndGrad(loss)(tensorOf(network));
  return { loss: [value.arraySync()], gradient: grad.dataSync() };
}

function tensorOf({ weights, hidden }) {
  return tf.tensor(weights, [weights.length / hidden, hidden]);
}

export function policyReference({ network, base, batch, advantages }, options) {
  const { turns, decisions } = batch;
  const length = turns.shape[2] * turns.shape[3];
  const cells = [...turns.tokens].flatMap((count, cell) => Array(count).fill(cell));
  const rollouts = cells.map((cell) => Math.floor(cell / length));
  const rolloutCount = new Set(rollouts).size;
  const divisors = {
    'token-mean': () => cells.length,
    'sequence-mean': (own) => rolloutCount * rollouts.filter((rollout) => rollout === own).length,
    constant: () => rolloutCount * length,
  };
  const divisor = rollouts.map(
    divisors[['gspo', 'sapo', 'gmpo'].includes(options.objective) ? 'sequence-mean' : options.aggregation],
  );
  const baseLogProb = softmax(decisions, tensorOf(base)).logProb;
  return differentiate(network, (weights) => {
    const { logProb, entropy } = softmax(decisions, weights);
    const advantage = tf.tensor(cells.map((cell) => advantages[cell]));
    const logRatio = logProb.sub(decisions.logProb);
    const drift = baseLogProb.sub(logProb);
    return OBJECTIVES[options.objective]({ logRatio, advantage, cells, rollouts }, options)
      .sub(drift.exp().sub(drift).sub(1).mul(options.kl))
      .add(entropy.mul(options.entropy))
      .div(divisor)
      .sum()
      .neg();
  });
}

export function criticReference({ network, batch, returns }) {
  const targets = returns.filter((_, cell) => batch.turns.mask[cell] === 1);
  return differentiate(network, (weights) =>
    scores(batch.states, weights).sub(targets).square().mean().div(2),
  );
}
