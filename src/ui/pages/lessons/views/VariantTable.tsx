import type { ReactNode } from 'react';
import { Hint, Swatch } from '../../../components/blocks';
import { SERIES } from '../../../components/colours';
import { DataTable } from '../../../components/DataTable';
import { measure, withInterval, type Evidence } from '../finding';
import type { Step } from '../format/lesson';
import { QUANTITIES } from '../format/quantities';

/** Each variant's score on what the step tests and charts. */
export function VariantTable({ step, evidence }: { step: Step; evidence: Evidence }): ReactNode {
  const tested = typeof step.answer === 'string' ? [] : step.answer.figure;
  const names = [...new Set([...tested, ...step.charts].map(({ name }) => name))].filter((name) =>
    QUANTITIES.has(name),
  );
  if (names.length === 0) return null;
  const rows = [...evidence.runs].map(([variant, runs], index) => [
    <Swatch key="name" colour={SERIES[index]}>
      {variant}
    </Swatch>,
    ...names.map((name) => {
      const score = measure([{ name, variant }], evidence);
      return score && withInterval(score, QUANTITIES.get(name)!);
    }),
    runs.filter((run) => run.after).length,
  ]);
  return (
    <div className="card">
      <DataTable
        stacks
        label="Variants"
        head={['Variant', ...names.map((name) => QUANTITIES.get(name)!.title), 'Seeds']}
        rows={rows}
      />
      <Hint mt={6}>
        The mean over finished seeds, ± its 95% t interval. Differences are taken seed by seed.
      </Hint>
    </div>
  );
}
