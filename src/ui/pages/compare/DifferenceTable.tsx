import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { SETTINGS, valueAt } from '../../../training/config/edit';
import { Callout, Hint, Swatch } from '../../components/blocks';
import { SERIES } from '../../components/colours';
import { DataTable } from '../../components/DataTable';
import { signed, withMargin } from '../../components/format';
import { valueLabel } from '../../components/settings/words';
import { interval } from '../../../core/statistics';
import { budgetWarning } from '../../../experiments/curves';
import { shortfallOf, type Measure } from '../../../experiments/measures';
import { isClear, pairedDifference, VERDICT_RULE } from '../../../experiments/verdict';
import { differingPaths } from './plan';
import type { Results } from '../../components/comparison/runVariants';

/** The settings that differ, each variant's score, and its paired difference from the first. */
export function DifferenceTable({ results, measure }: { results: Results; measure: Measure }): ReactNode {
  const paths = differingPaths(results.map(([run]) => run.config));
  const scores = results.map((runs) => runs.map(measure.score));
  const shortfalls = results.map((runs) => shortfallOf(runs, measure));
  const rows = results.map((runs, index) => {
    const known = scores[index].filter((score) => score !== undefined);
    const isComparable = index > 0 && !shortfalls[index] && !shortfalls[0];
    const difference = isComparable ? pairedDifference(scores[index], scores[0], measure.scale) : undefined;
    return [
      <Swatch key="name" colour={SERIES[index]}>
        {index + 1}
      </Swatch>,
      ...paths.map((path) => valueLabel(path, valueAt(runs[0].config, path))),
      runs.filter((run) => run.after).length,
      shortfalls[index] ?? (known.length > 0 && withMargin(interval(known), measure.digits)),
      difference && withMargin(difference, measure.digits, signed),
      index === 0
        ? 'reference'
        : difference && (
            <Text span inherit fw={isClear(difference.verdict) ? 650 : undefined}>
              {difference.verdict}
            </Text>
          ),
    ];
  });
  const warning = budgetWarning(
    results
      .flat()
      .flatMap(({ after, config, checkpoint }) =>
        after ? { maxTokens: config.maxTokens, tokens: checkpoint?.decisions ?? 0 } : [],
      ),
  );
  return (
    <div>
      <Callout color="yellow">{warning}</Callout>
      <DataTable
        stacks
        label="Paired differences"
        head={[
          'Variant',
          ...paths.map((path) => SETTINGS.get(path)!.title),
          'Seeds',
          measure.title,
          'Difference from 1',
          'Verdict',
        ]}
        rows={rows}
      />
      <Hint mt={6}>
        {measure.title}, {measure.scope}: mean ± 95% t interval. Differences are taken seed by seed.{' '}
        {VERDICT_RULE}
        {shortfalls.some(Boolean) &&
          ' A run that never got there counts as the slowest in a median, and leaves no difference to take.'}
      </Hint>
    </div>
  );
}
