import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { FailureCredit, Ending, FrozenResult } from '../../../../experiments/beliefs/probe';
import type { ErrorByPsi } from '../../../../experiments/beliefs/updateError';
import { Hint } from '../../../components/blocks';
import { Chart } from '../../../components/charts/Chart';
import type { Point, Series } from '../../../components/charts/series';
import { NEUTRAL, SERIES } from '../../../components/colours';
import { DataTable } from '../../../components/DataTable';
import { fixed, plural, signed, whole, withMargin } from '../../../components/format';

const ENDINGS: (Omit<Series, 'points'> & { ending: Ending })[] = [
  { ending: 'uncut', name: 'No cut', colour: NEUTRAL },
  { ending: 'forced-answer', name: 'Forced answer', colour: SERIES[2] },
  { ending: 'zero-reward', name: 'Zero reward', colour: SERIES[3], dashed: true },
  { ending: 'bootstrap', name: 'Bootstrap', colour: SERIES[1] },
];

/** A turn that fewer rollouts reach would be noise. */
const FEWEST_ROLLOUTS = 10;

function curve({ byTurn }: FailureCredit): Point[] {
  return byTurn
    .filter(({ rollouts }) => rollouts >= FEWEST_ROLLOUTS)
    .map(({ mean, margin }, turn) => ({ x: turn + 1, y: mean, low: mean - margin!, high: mean + margin! }));
}

function errorSeries({ bins, fit }: ErrorByPsi): Series[] {
  const over = (height: (bin: ErrorByPsi['bins'][number]) => number): Point[] =>
    bins.map((bin) => ({ x: Number(bin.psi.toPrecision(3)), y: height(bin) }));
  const measured: Series[] = [
    { name: 'Mean', colour: SERIES[0], points: over((bin) => bin.mean) },
    { name: '10th percentile', colour: SERIES[4], kind: 'dots', points: over((bin) => bin.tenthPercentile) },
  ];
  if (!fit) return measured;
  const { slope, intercept } = fit;
  const name = `Fit: ${fixed(slope, 3)} Ψ ${intercept <= -0.0005 ? '−' : '+'} ${fixed(Math.abs(intercept), 3)}`;
  return [
    ...measured,
    { name, colour: NEUTRAL, dashed: true, points: over(({ psi }) => slope * psi + intercept) },
  ];
}

export function FrozenCharts({ result }: { result: FrozenResult }): ReactNode {
  const { rollouts, failed, failedAndCut, drift, updateError } = result;
  return (
    <>
      <div className="chart-grid">
        <Chart
          title="Mean advantage of failed rollouts"
          xLabel="Turn"
          yLabel="GAE advantage"
          xDomain={[1, Math.max(2, curve(drift.uncut).length)]}
          empty={`Only ${whole(failedAndCut)} of ${whole(rollouts)} rollouts failed and were cut. Lower the turn limit, or freeze the base policy.`}
          series={ENDINGS.map(({ ending, ...look }) => ({ ...look, points: curve(drift[ending]) }))}
          caption={`Of ${whole(rollouts)} rollouts, ${whole(failed)} fail when left uncut, and T3 cuts ${whole(failedAndCut)} of those. Every line averages their turns up to the cut, as the table does, with a 95% band.`}
        />
        <Chart
          title="Belief-update error against Ψ"
          xLabel="Ψ before the update"
          yLabel="Update error"
          empty={
            updateError.samples === 0
              ? 'No update could be measured. A language model keeps no belief that can be read.'
              : 'This policy asks too few questions to measure its updates.'
          }
          series={errorSeries(updateError)}
          caption={`${plural(updateError.samples, 'update')}, each against a Bayes update of the same belief. The paper assumes a lower bound that rises with Ψ.`}
        />
      </div>
      {failedAndCut === 0 ? (
        <Text size="sm">T3 cut none of the failed rollouts. Try a smaller window or more turns.</Text>
      ) : (
        <Stack gap={4}>
          <DataTable
            label="Advantage of the turns up to the cut"
            head={['After the cut', 'Mean advantage up to the cut', 'Change from no cut']}
            rows={ENDINGS.map(({ ending, name }) => [
              name,
              withMargin(drift[ending].beforeCut, 3, signed),
              ending === 'uncut' ? '' : withMargin(drift[ending].change, 3, signed),
            ])}
          />
          <Hint>
            The same turns of the same {plural(failedAndCut, 'failed rollout')} that T3 cuts. A forced answer
            is the authors' code; bootstrapping is their corollary. At γ = λ = 1 an advantage is just reward
            minus value, so a cut moves it only through another reward (a failure may have had partial
            credit), a bootstrapped value, or whitening.
          </Hint>
        </Stack>
      )}
    </>
  );
}
