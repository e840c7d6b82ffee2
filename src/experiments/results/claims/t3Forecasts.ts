/** The runs that the forecast is held against: each level of the dial, and every other T3 preset. */
import { mean } from '../../../core/math';
import type { Changes } from '../../../training/config/edit';
import { expectsGain } from '../../beliefs/forecast';
import { judge, type Judged } from '../claim';
import { T3_DIAL } from '../dials';
import { known, seriesOf, type Results } from '../results';

export interface ForecastCase {
  preset: string;
  changes: Changes;
  /** Where its gain over no cuts was measured, and in what. */
  experiment: string;
  measure: 'Reward' | 'Tokens to target (k)';
}

const language = (task: string, turns: number): [string, ForecastCase] => [
  `lm-t3-${task}, ${turns} turns`,
  {
    preset: `lm-t3-${task}`,
    changes: { [`${task}.turns`]: turns },
    experiment: `lm-cuts-${task}-${turns}`,
    measure: 'Reward',
  },
];

export const FORECAST_CASES: Record<string, ForecastCase> = Object.fromEntries([
  ...T3_DIAL.levels.map(({ changes, experiment }) => [
    `lm-t3-traps, base ${changes['policy.base']}`,
    { preset: T3_DIAL.preset, changes, experiment, measure: 'Reward' },
  ]),
  language('numbers', 10),
  language('numbers', 20),
  language('circuits', 20),
  ...['circuits', 'numbers', 'preferences', 'movies', 'puzzles'].map((task) => [
    `t3-${task}`,
    { preset: `t3-${task}`, changes: {}, experiment: `cuts-${task}`, measure: 'Tokens to target (k)' },
  ]),
]);

export const [WINS, TOKENS] = ['Wins after a cut', 'Tokens after a cut'];

export interface CheckedForecast extends Judged {
  winsAfterCut: number;
  tokensAfterCut: number;
  expectsGain: boolean;
}

export function checkForecast(results: Results, title: string): CheckedForecast {
  const { experiment, measure } = FORECAST_CASES[title];
  const meanOf = (name: string): number => mean(known(seriesOf(results, 'forecasts', title, name)));
  const numbers = { winsAfterCut: meanOf(WINS), tokensAfterCut: meanOf(TOKENS) };
  const trial = { setting: title, experiment, measure, method: 'T3', controls: ['No cuts'] };
  const judged = judge(results, { expects: measure === 'Reward' ? 'higher' : 'lower' }, trial);
  return { ...judged, ...numbers, expectsGain: expectsGain(numbers) };
}
