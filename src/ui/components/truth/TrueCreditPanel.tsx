import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { ESTIMATORS } from '../../../algorithms/advantages/options';
import { isFlat } from '../../../core/rollout';
import type { Run, Sample } from '../../../training/run';
import type { ScorecardRow } from '../../../experiments/truth/scorecard';
import { Empty } from '../Empty';
import Truth from './Truth';

interface Props {
  run: Run;
  /** Called with the rows, highest cosine first, whenever a scorecard is complete. */
  onScorecard?(rows: ScorecardRow[]): void;
}

/** It outlasts the tab, as what was measured on it does. A run is known by its first sample, which it always keeps. */
const useHeld = create<{ sample?: Sample; first?: Sample }>(() => ({}));

/** True credit and the scorecard for one of a run's groups. The group holds still once it is chosen or measured. */
export default function TrueCreditPanel({ run, onScorecard }: Props): ReactNode {
  const held = useHeld();
  const forkable = run.samples.filter(({ origin }) => origin);
  const kept = held.first === run.samples[0] && forkable.length > 0 ? held.sample : undefined;
  const sample = kept ?? forkable.findLast(({ group }) => !isFlat(group)) ?? forkable.at(-1);
  if (!sample)
    return (
      <Empty>
        Train the policy for an update or more. Its rollouts can then be forked here, to see what each turn
        was really worth.
      </Empty>
    );

  const offered = [...new Set([...forkable, sample])].sort((a, b) => a.update - b.update);
  const hold = (chosen: Sample): void => useHeld.setState({ sample: chosen, first: run.samples[0] });
  return (
    <Truth
      key={`${sample.origin!.spec.seed} ${sample.update}`}
      setup={run}
      sample={{ ...sample, origin: sample.origin! }}
      title={`${ESTIMATORS[run.config.credit.estimator].title}, as trained`}
      onStart={() => hold(sample)}
      onScorecard={onScorecard}
    >
      <NativeSelect
        size="xs"
        label="Group"
        data={offered.map(({ update }, index) => ({ value: `${index}`, label: `Update ${update}` }))}
        value={offered.indexOf(sample)}
        onChange={(event) => hold(offered[Number(event.currentTarget.value)])}
      />
    </Truth>
  );
}
