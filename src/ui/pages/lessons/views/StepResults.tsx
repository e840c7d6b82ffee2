import { lazy, type ComponentType, type ReactNode } from 'react';
import { Empty } from '../../../components/blocks';
import { MeasureChart } from '../../../components/comparison/MeasureChart';
import { StopsChart } from '../../../components/charts/StopsChart';
import type { Step } from '../format/lesson';
import { QUANTITIES } from '../format/quantities';
import { isRecorded, type RunView, type RunViewProps } from '../format/views';
import type { StepState } from '../useStep';
import { GroupSums } from './GroupSums';
import { VariantTable } from './VariantTable';

const Recorded = lazy(() => import('./Recorded'));

const Reader = lazy(() => import('../../../components/tokens/Reader'));
const DialChart = lazy(() => import('../../../components/comparison/DialChart'));

const VIEWS: Record<RunView, ComponentType<RunViewProps>> = {
  rewards: ({ run }) => <GroupSums run={run} upTo="rewards" />,
  returns: ({ run }) => <GroupSums run={run} upTo="returns" />,
  advantages: ({ run }) => <GroupSums run={run} upTo="advantages" />,
  'credit-map': lazy(() => import('./KeptGroup')),
  'credit-of-each': lazy(() => import('./CreditPair')),
  transcript: ({ run }) =>
    run.samples.length > 0 ? (
      <Reader title="What the model read and wrote" samples={run.samples} />
    ) : (
      <Empty>This run has no group to show. Give it one update or more.</Empty>
    ),
  tokens: lazy(() => import('./KeptTokens')),
  endings: ({ run }) => <StopsChart run={run} />,
  scorecard: lazy(() => import('./Scorecard')),
  'frozen-cuts': lazy(() => import('./FrozenCuts')),
};

/** A step's charts, the table of its variants, and its view. */
export function StepResults({ step, state }: { step: Step; state: StepState }): ReactNode {
  const { experiment, shown, evidence, report } = state;
  const run = shown.results[0]?.[0];
  const { view, dial } = step;
  if (view && isRecorded(view)) return <Recorded view={view} onReport={report} />;
  const View = view && VIEWS[view];
  return (
    <>
      {step.charts.length > 0 && (
        <div className="chart-grid">
          {step.charts.map(({ name, axis }, index) => (
            <MeasureChart
              key={index}
              experiment={shown}
              measure={QUANTITIES.get(name)!.measure!}
              axis={axis}
              smooths
              height={14}
              empty={experiment.running ? 'The first run is starting.' : 'These runs have no such curve yet.'}
            />
          ))}
        </div>
      )}
      {dial && <DialChart paper={dial} />}
      {evidence.runs.size > 1 && <VariantTable step={step} evidence={evidence} />}
      {View &&
        (run.after ? (
          <View
            key={JSON.stringify(run.config)}
            run={run}
            runs={evidence.runs}
            reported={evidence.reported}
            onReport={report}
          />
        ) : (
          <Empty>What the run did appears here when it has finished.</Empty>
        ))}
    </>
  );
}
