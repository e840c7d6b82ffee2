import type { ReactNode } from 'react';
import { ESTIMATORS } from '../../../algorithms/advantages/options';
import { isFlat } from '../../../core/rollout';
import type { Run, Sample } from '../../../training/run';
import type { ScorecardRow } from '../../../experiments/truth/scorecard';
import { useLab } from '../../shell/currentRun/store';
import { BUILD, keepParts, keyOfRun, measuredKey, useResult } from '../../shell/results/results';
import { Empty } from '../blocks';
import { Select } from '../controls/Select';
import Truth from './Truth';

interface Props {
  run: Run;
  /** Called with the rows, highest cosine first, whenever a scorecard is complete. */
  onScorecard?(rows: ScorecardRow[]): void;
}

/** The group that is held is saved whole, as the run may thin it out. A lesson's run has no id, and never changes. */
function useHeld({ config, samples }: Run): [Sample | undefined, (sample: Sample) => void] {
  const id = useLab((lab) => lab.run.samples[0] === samples[0] && lab.id);
  const key = id ? keyOfRun(id) : measuredKey('held group', config);
  const { group } = useResult<{ sample: Sample; build: string }>(key).parts;
  const held = group?.build === BUILD ? group.sample : undefined;
  return [
    samples.find(({ update }) => update === held?.update) ?? held,
    (sample) => keepParts(key, { group: { sample, build: BUILD } }),
  ];
}

/** True credit and the scorecard for one of a run's groups. The group holds still once it is chosen or measured. */
export default function TrueCreditPanel({ run, onScorecard }: Props): ReactNode {
  const [held, hold] = useHeld(run);
  const forkable = run.samples.filter(({ origin }) => origin);
  const kept = forkable.length > 0 ? held : undefined;
  const sample = kept ?? forkable.findLast(({ group }) => !isFlat(group)) ?? forkable.at(-1);
  if (!sample)
    return (
      <Empty>
        Train the policy for an update or more. Its rollouts can then be forked here, to see what each turn
        was really worth.
      </Empty>
    );

  const offered = [...new Set([...forkable, sample])].sort((a, b) => a.update - b.update);
  return (
    <Truth
      key={`${sample.origin!.spec.seed} ${sample.update}`}
      setup={run}
      sample={{ ...sample, origin: sample.origin! }}
      title={`${ESTIMATORS[run.config.credit.estimator].title}, as trained`}
      onStart={() => hold(sample)}
      onScorecard={onScorecard}
    >
      <Select
        label="Group"
        options={offered.map(({ update }, index) => [index, `Update ${update}`] as const)}
        value={offered.indexOf(sample)}
        onChange={(value) => hold(offered[value])}
      />
    </Truth>
  );
}
