import { lazy, type ComponentType, type ReactNode } from 'react';
import { MeasureChart } from '../../../components/comparison/MeasureChart';
import { StopsChart } from '../../../components/charts/StopsChart';
import { Empty } from '../../../components/Empty';
import type { Step } from '../format/lesson';
import { QUANTITIES } from '../format/quantities';
import { isRecorded, type RunView } from '../format/views';
import type { StepState } from '../useStep';
import { GroupSums } from './GroupSums';
import { VariantTable } from './VariantTable';
import type { RunViewProps } from './view';

const Recorded = lazy(() => import('./Recorded'));

const VIEWS: Record<RunView, ComponentType<RunViewProps>> = {
  rewards: ({ run }) => <GroupSums run={run} upTo="rewards" />,
  returns: ({ run }) => <GroupSums run={run} upTo="returns" />,
  advantages: ({ run }) => <GroupSums run={run} upTo="advantages" />,
  'credit-map': lazy(() => import('./KeptGroup')),
  tokens: lazy(() => import('./KeptTokens')),
  endings: ({ run }) => <StopsChart run={run} />,
  scorecard: lazy(() => import('./Scorecard')),
  'frozen-cuts': lazy(() => import('./FrozenCuts')),
};

/** A step's charts, the table of its variants, and its view. */
export function StepResults({ step, state }: { step: Step; state: StepState }): ReactNode {
  const { experiment, evidence, report } = state;
  const run = experiment.results[0]?.[0];
  const { view } = step;
  if (view && isRecorded(view)) return <Recorded view={view} onReport={report} />;
  const View = view && VIEWS[view];
  return (
    <>
      {step.charts.length > 0 && (
        <div className="chart-grid">
          {step.charts.map(({ name, axis }, index) => (
            <MeasureChart
              key={index}
              experiment={experiment}
              measure={QUANTITIES.get(name)!.measure!}
              axis={axis}
              height={14}
              empty={experiment.running ? 'The first run is starting.' : 'These runs have no such curve yet.'}
            />
          ))}
        </div>
      )}
      {evidence.runs.size > 1 && <VariantTable step={step} evidence={evidence} />}
      {View &&
        (run.after ? (
          <View key={JSON.stringify(run.config)} run={run} reported={evidence.reported} onReport={report} />
        ) : (
          <Empty>What the run did appears here when it has finished.</Empty>
        ))}
    </>
  );
}
