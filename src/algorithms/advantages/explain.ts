/** One turn's advantage in full: its estimator's explanation, then what whitening and reweighting add. */
import type { Cell, Group, GroupCredit } from '../../core/rollout';
import { CENTRED, isOwn, scaleTerm, standardised, type Explanation, type Place } from './explanation';
import { ESTIMATORS, type CreditOptions } from './options';

function placesOf({ rollouts }: Group, credit: GroupCredit): Place[][] {
  return rollouts.map(({ episodes }, rollout) =>
    episodes
      .flatMap((episode, slot) => episode.turns.map((played, index) => ({ slot, index, episode, played })))
      .map((place, turn) => ({ ...place, rollout, turn, terms: credit[rollout][turn].terms })),
  );
}

function whitened(explanation: Explanation, sources: Place[]): Explanation {
  const mean = { name: 'batchMean', symbol: 'μ', title: 'Batch mean', sources };
  const spread = { name: 'batchSpread', symbol: 'σ', title: 'Batch spread', sources };
  return standardised(
    explanation,
    { ...mean, meaning: "Whitening takes off the mean advantage of the batch's tokens." },
    { ...spread, meaning: "Whitening divides by the spread of the batch's advantages." },
  );
}

/** Runs stored in version 1 hold whitening folded into their baseline and scale. */
function folded({ tex, terms: [returns, baseline] }: Explanation, sources: Place[]): Explanation {
  const meaning = "The spread of the batch's advantages, times any scale of the estimator's own.";
  return {
    tex,
    expression: [CENTRED, '/', 'scale'],
    terms: [
      returns,
      { ...baseline, meaning: `${baseline.meaning} Whitening adds the batch's mean advantage.` },
      scaleTerm(meaning, sources),
    ],
  };
}

function reweighted({ tex, expression, terms }: Explanation, chosen: Place): Explanation {
  const meaning =
    "exp(A / T), with T chosen to bring the batch's mean advantage up to 0. It is 1 if that mean was not negative.";
  return {
    tex,
    expression: ['reweighting', '×', expression],
    terms: [...terms, { name: 'reweighting', symbol: 'w', title: 'Weight', meaning, sources: [chosen] }],
  };
}

export function explainTurn(
  { group, credit, cell }: { group: Group; credit: GroupCredit; cell: Cell },
  options: CreditOptions,
  estimators = ESTIMATORS,
): Explanation {
  const places = placesOf(group, credit);
  const own = places[cell.rollout];
  const chosen = own[cell.turn];
  const peers = places.filter((turns, at) => group.rollouts[at].unscored === undefined && turns.some(isOwn));
  let explanation = estimators[options.estimator].explain({ chosen, own, peers }, options);
  if (options.whiten)
    explanation = ('batchMean' in chosen.terms ? whitened : folded)(explanation, peers.flat());
  return options.reweight ? reweighted(explanation, chosen) : explanation;
}
