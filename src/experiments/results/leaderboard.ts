/** The leaderboard, as the page and the docs show it. */
import { whole } from '../../core/format';
import { PROBE_PRESETS } from '../../training/presets/probes';
import { medianRollouts, USUAL_TARGET } from '../race';
import { describeDifference, pairedDifference } from '../verdict';
import { LEARNING_RATE, type Results } from './results';

export const LANGUAGE_RACE = 'lm-cod-lake';

/** Each preset's target reward. */
export const RACE_TARGETS: Record<string, number> = {
  ...Object.fromEntries(Object.keys(PROBE_PRESETS).map((preset) => [preset, USUAL_TARGET])),
  [LANGUAGE_RACE]: 0.7,
};

/** The name of a preset's race in the results. */
export const raceOn = (preset: string): string => `race-${preset}`;

export interface Entrant {
  title: string;
  estimator: string;
  settings?: Record<string, number>;
  isOracle?: boolean;
  /** It is run on the language model too. */
  isMain?: boolean;
  whenItWins: string;
}

export const ENTRANTS: Entrant[] = [
  {
    title: 'True credit (oracle)',
    estimator: 'true-credit',
    isOracle: true,
    whenItWins:
      'It is the ceiling, and one batch is enough for it. It knows the hidden state, so no trainer can use it.',
  },
  {
    title: 'GRPO',
    estimator: 'grpo',
    isMain: true,
    whenItWins: 'It is never first and never fails. It needs 6 to 18 times the oracle’s rollouts.',
  },
  { title: 'Dr. GRPO', estimator: 'dr-grpo', whenItWins: 'It is level with GRPO on every probe.' },
  { title: 'RLOO', estimator: 'rloo', whenItWins: 'It is Dr. GRPO times a constant, which Adam ignores.' },
  {
    title: 'OPO',
    estimator: 'opo',
    whenItWins:
      'It differs from Dr. GRPO only where rollouts differ in length. Its lead on the locks is one batch, well within luck.',
  },
  {
    title: 'REINFORCE++',
    estimator: 'reinforce++',
    isMain: true,
    whenItWins:
      'It keeps up where the reward comes at the end. With a reward on every turn, its one baseline is far off.',
  },
  {
    title: 'REINFORCE++ baseline',
    estimator: 'reinforce++-baseline',
    whenItWins: 'It is level with GRPO on every probe.',
  },
  {
    title: 'GDPO',
    estimator: 'gdpo',
    whenItWins: 'It needs a reward of several parts. The probes have one, so it is level with GRPO.',
  },
  {
    title: 'GRPO pass@k',
    estimator: 'grpo-passk',
    whenItWins:
      'It credits only the best of a group. That wins the dead tail, though one seed never gets there, and is slow elsewhere.',
  },
  {
    title: 'SPA',
    estimator: 'spa',
    whenItWins: 'It gains where rewards come along the way, since a turn gets no credit for earlier ones.',
  },
  {
    title: 'SPA, γ = 0.5',
    estimator: 'spa',
    settings: { 'credit.gamma': 0.5 },
    whenItWins:
      'It matches the oracle where each turn is paid at once, and gains on the dead tail. It fails on the other two, whose reward comes late.',
  },
  {
    title: 'GiGPO',
    estimator: 'gigpo',
    isMain: true,
    whenItWins:
      'It gains on the chores. On the locks, where states recur, it is very quick on two seeds and fails on one.',
  },
  {
    title: 'GAE',
    estimator: 'gae',
    whenItWins:
      'It is quick on every seed of the dead tail, and level with GRPO on the key. Its critic must learn first, and it trails on the other two.',
  },
  {
    title: 'GAE, λ = 0.5',
    estimator: 'gae',
    settings: { 'credit.lambda': 0.5 },
    whenItWins: 'It gains where each turn is paid at once, and mostly fails where the reward comes late.',
  },
  { title: 'VinePPO', estimator: 'vine', whenItWins: 'It wins nowhere once its forks are counted.' },
  {
    title: 'CoD',
    estimator: 'cod',
    isMain: true,
    whenItWins: 'On a single task it is Dr. GRPO. On a sequence it is at most a little quicker than GRPO.',
  },
  {
    title: 'Per task',
    estimator: 'per-task',
    isMain: true,
    whenItWins: 'On a single task it is Dr. GRPO. On a sequence it never credits the note.',
  },
  { title: 'Whole sequence', estimator: 'whole-sequence', whenItWins: 'On a single task it is Dr. GRPO.' },
];

export interface Cell {
  text: string;
  /** It needs fewer rollouts, by the verdict. */
  beatsGrpo: boolean;
  detail: string;
}

/** Undefined where the entrant was not run. */
export function cellOf(results: Results, { title }: Entrant, preset: string): Cell | undefined {
  const race = results[raceOn(preset)];
  if (!race[title]) return undefined;
  const [own, grpo] = [race[title].Rollouts, race.GRPO.Rollouts];
  const median = medianRollouts(own);
  const isJudged = title !== 'GRPO' && ![...own, ...grpo].includes(null);
  const gap = isJudged ? pairedDifference(own, grpo, 'amount') : undefined;
  const runs = own.map((rollouts) => (rollouts === null ? 'never' : whole(rollouts)));
  const verdict = gap ? ` The mean is ${describeDifference(gap, "GRPO's", whole)}.` : '';
  return {
    text: median === null ? 'not reached' : whole(median),
    beatsGrpo: gap?.verdict === 'lower',
    detail: `By seed: ${runs.join('; ')}.${verdict} Learning rate ${race[title][LEARNING_RATE][0]}.`,
  };
}
