/**
 * The parts of the README and the docs that come from the results file. Each is marked by a comment:
 * - a block, from `<!-- table EXPERIMENT -->`, `<!-- claims PAPER -->`, `<!-- dial PAPER -->`, `<!-- forecasts -->`,
 *   `<!-- leaderboard -->` or `<!-- rule -->` to `<!-- end -->`;
 * - a figure in a sentence, as `0.92<!-- EXPERIMENT: ARM: MEASURE -->`, which is the mean over the seeds.
 */
import { readdirSync } from 'node:fs';
import { format } from 'prettier';
import { PAPERS } from '../../src/experiments/results/claims';
import {
  checkForecast,
  FORECAST_CASES,
  TOKENS,
  WINS,
} from '../../src/experiments/results/claims/t3Forecasts';
import { cellOf, ENTRANTS, RACE_TARGETS } from '../../src/experiments/results/leaderboard';
import {
  formatSeries,
  formatValue,
  known,
  seriesOf,
  type Results,
} from '../../src/experiments/results/results';
import { judge, POLICIES } from '../../src/experiments/results/claim';
import { DIALS, gainAt, type PaperName } from '../../src/experiments/results/gains';
import { percent, signed, withMargin } from '../../src/core/format';
import { VERDICT_RULE } from '../../src/experiments/verdict';
import { mean } from '../../src/core/math';

export const PAGES = [
  'README.md',
  ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

export const BLOCK = /<!-- (table|claims|dial|forecasts|leaderboard|rule) ?([\w-]*) -->\n[^]*?<!-- end -->/g;
export const FIGURE = /−?\d[\d.]*<!-- ([\w-]+): ([^:>]+): ([^:>]+) -->/g;

const table = (head: string[], rows: string[][]): string =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

function experimentTable(results: Results, name: string): string {
  if (!results[name]) throw new Error(`The results have no experiment "${name}".`);
  const measures = Object.keys(Object.values(results[name])[0]);
  return table(
    ['', ...measures],
    Object.entries(results[name]).map(([title, arm]) => [
      title,
      ...measures.map((measure) => (arm[measure] ? formatSeries(arm[measure], measure) : '')),
    ]),
  );
}

function claims(results: Results, paper: string): string {
  const sections = Object.values(PAPERS[paper].claims).map((claim) => {
    const rows = claim.trials.map((trial) => {
      const { policy, control, difference, verdict, standing } = judge(results, claim, trial);
      const gap = formatSeries(difference, trial.measure, true);
      return [POLICIES[policy], trial.setting, trial.method, control, gap, verdict, standing];
    });
    const head = ['Policy', 'Measured', 'Method', 'Strongest control', 'Difference', 'Verdict', 'The claim'];
    return [`**${claim.text}** In the paper: ${claim.there}`, table(head, rows), claim.note ?? []];
  });
  return sections.flat(2).join('\n\n');
}

function dial(results: Results, paper: string): string {
  const own = DIALS[paper as PaperName];
  const { title, text, method, measure, controls, levels } = own;
  const rows = levels.map((level) => [
    level.label,
    ...controls.map((control) => {
      const gain = gainAt(results, own, level, control);
      return `${withMargin(gain, 2, signed)}, ${gain.verdict}`;
    }),
  ]);
  const lead = `${text} Each cell is ${method} minus that control, in “${measure}”.`;
  return `${lead}\n\n${table([title, ...controls], rows)}`;
}

function forecasts(results: Results): string {
  const rows = Object.entries(FORECAST_CASES).map(([title, { measure }]) => {
    const { winsAfterCut, tokensAfterCut, expectsGain, difference, verdict, standing } = checkForecast(
      results,
      title,
    );
    const gain = `${measure}: ${formatSeries(difference, measure, true)}, ${verdict}`;
    const isRight = expectsGain === (standing === 'Holds');
    return [
      title,
      percent(winsAfterCut),
      percent(tokensAfterCut),
      expectsGain ? 'A gain' : 'No gain',
      gain,
      isRight ? 'Yes' : '**No**',
    ];
  });
  return table(['Run', WINS, TOKENS, 'Forecast', 'T3 minus no cuts', 'Right?'], rows);
}

function leaderboard(results: Results): string {
  const presets = Object.keys(RACE_TARGETS);
  const rows = ENTRANTS.map((entrant) => [
    entrant.title,
    ...presets.map((preset) => {
      const cell = cellOf(results, entrant, preset);
      return cell?.beatsGrpo ? `**${cell.text}**` : (cell?.text ?? '');
    }),
    entrant.whenItWins,
  ]);
  const head = presets.map((preset) => `\`${preset}\`, to ${RACE_TARGETS[preset]}`);
  return table(['Estimator', ...head, 'When it wins'], rows);
}

const BLOCKS: Record<string, (results: Results, name: string) => string> = {
  table: experimentTable,
  claims,
  dial,
  forecasts,
  leaderboard,
  rule: () => VERDICT_RULE,
};

export function filled(page: string, results: Results): Promise<string> {
  const text = page
    .replace(BLOCK, (whole, kind, name) =>
      [whole.split('\n')[0], BLOCKS[kind](results, name), '<!-- end -->'].join('\n\n'),
    )
    .replace(FIGURE, (whole, experiment, arm, measure) => {
      const value = mean(known(seriesOf(results, experiment, arm, measure)));
      return formatValue(value, measure) + whole.slice(whole.indexOf('<!--'));
    });
  return format(text, { parser: 'markdown', singleQuote: true, printWidth: 110 });
}
