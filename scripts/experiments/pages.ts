/**
 * The generated parts of the manual. Each is marked by a comment:
 * - a block runs from `<!-- KIND ARGUMENT -->` to `<!-- end -->`, where KIND is a key of `BLOCKS`;
 * - a figure in a sentence, as `0.92<!-- EXPERIMENT: ARM: MEASURE -->`, is the mean over the seeds.
 */
import { format, resolveConfig } from 'prettier';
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
import { DIALS, type PaperName } from '../../src/experiments/results/dials';
import { gainAt } from '../../src/experiments/results/gains';
import { percent, signed, withMargin } from '../../src/core/format';
import { VERDICT_RULE } from '../../src/experiments/verdict';
import { mean } from '../../src/core/math';
import { settingsTables } from './settingsTables';
import { table } from './table';

export const BLOCK = /<!-- (\w+) ?([^>]*) -->\n[^]*?<!-- end -->/g;
export const FIGURE = /−?\d[\d.]*<!-- ([\w-]+): ([^:>]+): ([^:>]+) -->/g;

/** An arm a row, and each column one measure of one experiment. An arm with none of them is left out. */
function armsTable(results: Results, head: string[], columns: [string, string][]): string {
  const arms = columns.flatMap(([experiment, measure]) => {
    const having = Object.entries(results[experiment] ?? {}).filter(([, arm]) => arm[measure]);
    if (having.length === 0) throw new Error(`The results have no "${measure}" in "${experiment}".`);
    return having.map(([title]) => title);
  });
  const rows = [...new Set(arms)].map((arm) => [
    arm,
    ...columns.map(([experiment, measure]) => {
      const series = results[experiment][arm]?.[measure];
      return series ? formatSeries(series, measure) : '';
    }),
  ]);
  return table(['', ...head], rows);
}

/** `EXPERIMENT`, or `EXPERIMENT: MEASURE, MEASURE` for only some of its measures. */
function experimentTable(results: Results, argument: string): string {
  const [name, chosen] = argument.split(': ');
  if (!results[name]) throw new Error(`The results have no experiment "${name}".`);
  const measures = chosen?.split(', ') ?? Object.keys(Object.values(results[name])[0]);
  return armsTable(
    results,
    measures,
    measures.map((measure) => [name, measure]),
  );
}

/** `MEASURE: EXPERIMENT EXPERIMENT` */
function acrossExperiments(results: Results, argument: string): string {
  const [measure, list] = argument.split(': ');
  const names = list.split(' ');
  return armsTable(
    results,
    names.map((name) => `\`${name}\``),
    names.map((name) => [name, measure]),
  );
}

function dial(results: Results, paper: string): string {
  const own = DIALS[paper as PaperName];
  const { title, method, measure, controls, levels } = own;
  const rows = levels.map((level) => [
    level.label,
    ...controls.map((control) => {
      const gain = gainAt(results, own, level, control);
      return `${withMargin(gain, 2, signed)}, ${gain.verdict}`;
    }),
  ]);
  const lead = `On the dial, each cell is ${method} minus that control, in “${measure}”.`;
  return `${lead}\n\n${table([title, ...controls], rows)}`;
}

function forecasts(results: Results): string {
  const rows = Object.keys(FORECAST_CASES).map((title) => {
    const { winsAfterCut, tokensAfterCut, expectsGain, standing } = checkForecast(results, title);
    const [forecast, outcome] = [expectsGain, standing === 'Holds'].map((gains) =>
      gains ? 'A gain' : 'No gain',
    );
    return [title, percent(winsAfterCut), percent(tokensAfterCut), forecast, outcome];
  });
  return table(['Run', WINS, TOKENS, 'Forecast', 'Outcome'], rows);
}

function leaderboard(results: Results): string {
  const presets = Object.keys(RACE_TARGETS);
  const rows = ENTRANTS.map((entrant) => [
    entrant.title,
    ...presets.map((preset) => {
      const cell = cellOf(results, entrant, preset);
      return cell?.beatsGrpo ? `**${cell.text}**` : (cell?.text ?? '');
    }),
  ]);
  const head = presets.map((preset) => `\`${preset}\`, to ${RACE_TARGETS[preset]}`);
  return table(['Estimator', ...head], rows);
}

const BLOCKS: Record<string, (results: Results, name: string) => string> = {
  table: experimentTable,
  across: acrossExperiments,
  dial,
  forecasts,
  leaderboard,
  settings: settingsTables,
  rule: () => VERDICT_RULE,
};

export async function filled(page: string, results: Results): Promise<string> {
  const text = page
    .replace(BLOCK, (whole, kind, name) =>
      [whole.split('\n')[0], BLOCKS[kind](results, name), '<!-- end -->'].join('\n\n'),
    )
    .replace(FIGURE, (whole, experiment, arm, measure) => {
      const value = mean(known(seriesOf(results, experiment, arm, measure)));
      return formatValue(value, measure) + whole.slice(whole.indexOf('<!--'));
    });
  return format(text, { ...(await resolveConfig('README.md')), parser: 'markdown' });
}
