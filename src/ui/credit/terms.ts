/**
 * The terms of A = w · (R − b) / s for one turn: what each means under the estimator, and which turns'
 * rewards went into it. The values are the estimator's own working, never computed again here.
 */
import { NORMALISATIONS, type CreditOptions, type EstimatorName } from '../../algorithms/advantages/options';
import {
  turnReward,
  turnsOf,
  type Episode,
  type Group,
  type GroupCredit,
  type Turn,
} from '../../core/rollout';
import { fixed, plural } from '../shared/format';
import { episodeStarts, type Cell } from './cell';

export interface Term {
  symbol: 'R' | 'b' | 's' | 'w';
  name: string;
  value: number;
  meaning: string;
  /** The numbers that it was made from. */
  working?: string;
  sources: Cell[];
}

/** A turn, with its episode's index `slot` and its own `index` in that episode. */
interface Place extends Cell {
  slot: number;
  index: number;
  episode: Episode;
  played: Turn;
}

interface Reading {
  tex: string;
  returns: string;
  /** Whether a turn's reward enters its rollout's return at the chosen turn's place. */
  feeds(source: Place, chosen: Place): boolean;
  /** Whether a turn makes its rollout one of the chosen turn's peers. */
  isPeer(other: Place, chosen: Place, options: CreditOptions): boolean;
  baseline: string;
}

const always = (): boolean => true;
const sameEpisode = (one: Place, other: Place): boolean => one.slot === other.slot;
const fromHereOn = (source: Place, { slot, index }: Place): boolean =>
  source.slot > slot || (source.slot === slot && source.index >= index);

const WHOLE_ROLLOUT = {
  returns: "The rollout's total reward.",
  feeds: always,
  isPeer: always,
  baseline: "The mean of the group's returns.",
};
const PER_EPISODE = {
  isPeer: sameEpisode,
  baseline: "The mean of the group's returns for this same episode.",
};

const READINGS: Record<EstimatorName, Reading> = {
  grpo: {
    ...WHOLE_ROLLOUT,
    tex: String.raw`A_i = \dfrac{R_i - \operatorname{mean}(R)}{\operatorname{std}(R) + \varepsilon}`,
  },
  'dr-grpo': { ...WHOLE_ROLLOUT, tex: String.raw`A_i = R_i - \operatorname{mean}(R)` },
  rloo: {
    ...WHOLE_ROLLOUT,
    tex: String.raw`A_i = R_i - \tfrac{1}{n-1} \textstyle\sum_{k \ne i} R_k`,
    isPeer: (other, chosen) => other.rollout !== chosen.rollout,
    baseline: "The mean of the other rollouts' returns.",
  },
  'whole-sequence': {
    ...WHOLE_ROLLOUT,
    tex: String.raw`A_i = R_i - \operatorname{mean}(R), \quad R_i = \tfrac{1}{S} \textstyle\sum_l r_l`,
    returns: "The rollout's total reward, over its number of tasks.",
  },
  'per-task': {
    ...PER_EPISODE,
    tex: String.raw`A_{ij} = r_{ij} - \operatorname{mean}_k(r_{kj})`,
    returns: "This episode's own reward.",
    feeds: sameEpisode,
  },
  cod: {
    ...PER_EPISODE,
    tex: String.raw`A_{ij} = R_{ij} - \operatorname{mean}_k(R_{kj}), \quad R_{ij} = \operatorname{mean}_{l \ge j}(r_{il})`,
    returns: 'The mean reward of this episode and the tasks after it.',
    feeds: (source, { slot }) =>
      source.slot === slot || (source.slot > slot && source.episode.kind === 'solve'),
  },
  spa: {
    tex: String.raw`A_{it} = \dfrac{R_{it} - \mu_t}{\sigma_t}, \quad R_{it} = \textstyle\sum_{k \ge t} \gamma^{k-t} r_{ik}`,
    returns: 'The discounted reward from this turn on.',
    feeds: fromHereOn,
    isPeer: (other, chosen, { livePeersOnly }) =>
      !livePeersOnly || (sameEpisode(other, chosen) && other.index === chosen.index),
    baseline: "The mean of the group's returns at this same turn.",
  },
  gae: {
    tex: String.raw`A_t = \textstyle\sum_j (\gamma\lambda)^j \delta_{t+j}, \quad \delta_t = r_t + \gamma V_{t+1} - V_t`,
    returns: "The λ-return: the rewards from this turn on, blended with the critic's values.",
    feeds: fromHereOn,
    isPeer: () => false,
    baseline: "The critic's value before this turn's action.",
  },
};

export function equationOf({ estimator }: CreditOptions): string {
  return READINGS[estimator].tex;
}

function placesOf({ rollouts }: Group): Place[][] {
  return rollouts.map((played, rollout) => {
    const starts = episodeStarts(played);
    return played.episodes.flatMap((episode, slot) =>
      episode.turns.map((turn, index) => ({
        rollout,
        turn: starts[slot] + index,
        slot,
        index,
        episode,
        played: turn,
      })),
    );
  });
}

const MOST_LISTED = 10;

function listed(values: number[]): string {
  const shown = values.slice(0, MOST_LISTED).map((value) => fixed(value, 3).replace(/\.?0+$/, ''));
  return shown.join(', ') + (values.length > MOST_LISTED ? `, and ${values.length - MOST_LISTED} more` : '');
}

function scaleMeaning({ estimator, normalisation, scaleByStd }: CreditOptions): string | undefined {
  if (estimator === 'grpo')
    return `The spread of those returns, as in ${NORMALISATIONS[normalisation].title}.`;
  return estimator === 'spa' && scaleByStd ? 'The spread of those returns: √(variance + 1e-6).' : undefined;
}

/** Why a turn has no credit to explain, if it has none. */
export function exclusionOf({ rollouts }: Group, { rollout, turn }: Cell): string | undefined {
  const { unscored } = rollouts[rollout];
  if (unscored !== undefined)
    return `This rollout is unscored (${unscored}), so it gets no credit and stays out of every baseline.`;
  return turnsOf(rollouts[rollout])[turn].masked
    ? "This turn is masked: it is not the agent's own work, or it comes after a cut. It gets no credit."
    : undefined;
}

/** Return and baseline, then scale and weight where the options use them. */
export function termsOf(group: Group, credit: GroupCredit, cell: Cell, options: CreditOptions): Term[] {
  const { estimator, whiten, reweight, gamma } = options;
  const reading = READINGS[estimator];
  const places = placesOf(group);
  const chosen = places[cell.rollout][cell.turn];
  const working = credit[cell.rollout][cell.turn];
  const feeding = (rollout: number): Place[] =>
    places[rollout].filter((source) => reading.feeds(source, chosen));

  // Each peer's return is read at its first own turn that stands where the chosen one does.
  const peers = places.flatMap((turns, rollout) => {
    const own =
      group.rollouts[rollout].unscored === undefined ? turns.filter(({ played }) => !played.masked) : [];
    const peer = own.find((other) => reading.isPeer(other, chosen, options));
    if (!peer) return [];
    const at =
      estimator === 'spa'
        ? own.find((other) => sameEpisode(other, chosen) && other.index === chosen.index)
        : peer;
    return { value: at ? credit[rollout][at.turn].return : 0, sources: at ? feeding(rollout) : [] };
  });
  const shared = estimator === 'gae' ? [chosen] : peers.flatMap((peer) => peer.sources);
  const rewards = feeding(cell.rollout)
    .map(({ played }) => turnReward(played))
    .filter((reward) => reward !== 0);
  const discounts = estimator === 'spa' || estimator === 'gae';
  const averaged = new Set(feeding(cell.rollout).map(({ slot }) => slot)).size;
  const detail = discounts
    ? `; γ = ${gamma}`
    : estimator === 'cod'
      ? `, over ${plural(averaged, 'episode')}`
      : '';
  const scale = scaleMeaning(options);
  const uncritical = estimator === 'gae' && chosen.played.value === undefined;

  const terms: Term[] = [
    {
      symbol: 'R',
      name: 'Return',
      value: working.return,
      meaning: reading.returns,
      working: (rewards.length > 0 ? `Rewards: ${listed(rewards)}` : 'No reward') + detail,
      sources: feeding(cell.rollout),
    },
    {
      symbol: 'b',
      name: 'Baseline',
      value: working.baseline,
      meaning:
        (uncritical ? 'These rollouts have no critic, so its value counts as 0.' : reading.baseline) +
        (estimator === 'spa' && !options.livePeersOnly ? ' One that has ended counts as 0.' : '') +
        (whiten ? " Whitening adds the batch's mean advantage." : ''),
      working: peers.length > 0 ? `Returns: ${listed(peers.map((peer) => peer.value))}` : undefined,
      sources: shared,
    },
  ];
  if (scale || whiten) {
    const meaning = [scale, whiten && "Whitening scales by the spread of the batch's advantages."]
      .filter(Boolean)
      .join(' ');
    terms.push({
      symbol: 's',
      name: 'Scale',
      value: working.scale,
      meaning,
      sources: scale ? shared : places.flat(),
    });
  }
  if (reweight) {
    const meaning =
      "exp(A / T), with T chosen to bring the batch's mean advantage up to 0. It is 1 if that mean was not negative.";
    terms.push({ symbol: 'w', name: 'Weight', value: working.weight, meaning, sources: [chosen] });
  }
  return terms;
}
