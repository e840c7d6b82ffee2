/** T3's assumption: the further a belief is from the truth, the worse its next update (its Fig. 2a-b). */
import { potentialsOf } from './trap';
import { maximum, mean, range, ratio, sum } from '../../core/math';
import type { Episode } from '../../core/rollout';
import { quantile } from '../../core/statistics';

const BINS = 12;
const FEWEST_IN_A_BIN = 10;

export interface ErrorSample {
  /** Ψ before the update. */
  psi: number;
  error: number;
}

export interface ErrorByPsi {
  samples: number;
  bins: { psi: number; mean: number; tenthPercentile: number }[];
  /** Least squares through the 10th percentiles, as the paper fits its lower bound. Absent with under two bins. */
  fit?: { slope: number; intercept: number };
}

export function errorSamples(episode: Episode): ErrorSample[] {
  const points = potentialsOf(episode);
  return points
    .slice(1)
    .map(({ updateError }, before) => ({ psi: points[before].agent, error: updateError }));
}

export function errorByPsi(samples: ErrorSample[]): ErrorByPsi {
  const highest = maximum(samples.map(({ psi }) => psi));
  const binOf = (psi: number): number => Math.min(BINS - 1, Math.floor(BINS * ratio(psi, highest)));
  const bins = range(BINS)
    .map((bin) => samples.filter(({ psi }) => binOf(psi) === bin))
    .filter((members) => members.length >= FEWEST_IN_A_BIN)
    .map((members) => {
      const errors = members.map(({ error }) => error);
      return {
        psi: mean(members.map(({ psi }) => psi)),
        mean: mean(errors),
        tenthPercentile: quantile(errors, 0.1),
      };
    });
  if (bins.length < 2) return { samples: samples.length, bins };

  const centre = mean(bins.map(({ psi }) => psi));
  const slope =
    sum(bins.map(({ psi, tenthPercentile }) => (psi - centre) * tenthPercentile)) /
    sum(bins.map(({ psi }) => (psi - centre) ** 2));
  const intercept = mean(bins.map(({ tenthPercentile }) => tenthPercentile)) - slope * centre;
  return { samples: samples.length, bins, fit: { slope, intercept } };
}
