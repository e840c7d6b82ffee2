/** What the lessons share: comparing two variants, in words and on screen. */
import type { ComponentType, ReactNode } from 'react';
import type { Run } from '../../training/run';
import type { Axis } from '../compare/curves';
import { DifferenceTable } from '../compare/DifferenceTable';
import { MeasureChart } from '../compare/MeasureChart';
import { pairedDifference, scoreOverSeeds, type Measure, type Verdict } from '../compare/measures';
import { fixed, signed, withMargin } from '../shared/format';
import type { ViewProps } from './lesson';

export function meanScore(runs: Run[], measure: Measure): number {
  return scoreOverSeeds(runs, measure)?.mean ?? 0;
}

export function scoreText(runs: Run[], measure: Measure, digits = Math.min(2, measure.digits)): string {
  return fixed(meanScore(runs, measure), digits);
}

/** `runs` against `reference`. The text reads "+0.12 ± 0.03, more than noise". */
export function contrast(
  runs: Run[],
  reference: Run[],
  measure: Measure,
): { verdict: Verdict; text: string } {
  const difference = pairedDifference(runs, reference, measure)!;
  const judged = difference.verdict === 'within noise' ? 'within noise' : 'more than noise';
  return {
    verdict: difference.verdict,
    text: `${withMargin(difference, measure.digits, signed)}, which is ${judged}`,
  };
}

/** Charts of the measures, over a table of the first. */
export function measuresView(measures: Measure[], axes: Axis[] = []): ComponentType<ViewProps> {
  return function MeasuresView({ experiment }): ReactNode {
    return (
      <>
        <div className="chart-grid">
          {measures.map((measure, index) => (
            <MeasureChart
              key={index}
              experiment={experiment}
              measure={measure}
              axis={axes[index]}
              height={16}
              empty="The first run is starting."
            />
          ))}
        </div>
        {experiment.results.length > 1 && (
          <div className="card">
            <DifferenceTable results={experiment.results} measure={measures[0]} />
          </div>
        )}
      </>
    );
  };
}
