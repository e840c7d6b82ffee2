import type { Loss } from '../loss';

/** A smooth gate in place of the clip (arXiv 2511.20347): A·(4/τ)·σ(τ(ρ − 1)). */
export const sapo: Loss = {
  name: 'sapo',
  title: 'SAPO soft gate',
  aggregation: 'sequence-mean',
  uses: ['gateGood', 'gateBad'],
  objective({ logRatio, advantage }, { gateGood, gateBad }) {
    const ratio = logRatio.exp();
    const sharpness = advantage
      .greater(0)
      .toFloat()
      .mul(gateGood - gateBad)
      .add(gateBad);
    const gate = ratio.sub(1).mul(sharpness).sigmoid();
    return {
      value: advantage.mul(gate).mul(4).div(sharpness),
      slope: advantage.mul(gate.sub(gate.square())).mul(ratio).mul(4),
      kept: gate.onesLike(),
    };
  },
};
