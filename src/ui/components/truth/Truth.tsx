import { Divider, Stack } from '@mantine/core';
import { useMemo, type ReactNode } from 'react';
import { create } from 'zustand';
import { rewardOptions } from '../../../algorithms/rewards/options';
import type { Setup } from '../../../rollouts/spec';
import type { Sample } from '../../../training/run';
import { isExact } from '../../../experiments/truth/entrants';
import { TRUE_REWARDS, type TrueReward } from '../../../experiments/truth/measures';
import type { ScorecardRow } from '../../../experiments/truth/scorecard';
import { Hint } from '../blocks';
import { Select } from '../controls/Select';
import { ScorecardView } from './ScorecardView';
import { TruthMaps } from './TruthMaps';

interface Props {
  setup: Setup;
  sample: Required<Omit<Sample, 'update'>>;
  /** The name of the estimate in `sample`. */
  title: string;
  /** More controls for the bar. */
  children?: ReactNode;
  onStart?(): void;
  onScorecard?(rows: ScorecardRow[]): void;
}

/** Measurements are kept by objective, so the choice outlasts the tab as they do. */
const useObjective = create<TrueReward>(() => 'task');

/** True credit for one group, and the scorecard at its policy. Give it a key per group. */
export default function Truth({ setup, sample, title, children, onStart, onScorecard }: Props): ReactNode {
  const { config, dataset } = setup;
  const { group, credit, origin } = sample;
  const shaped = JSON.stringify(config.rewards) !== JSON.stringify(rewardOptions.parse({}));
  const objective = useObjective((chosen) => (shaped ? chosen : 'task'));
  const { rollouts } = group;
  const subject = useMemo(
    () => ({ setup: { config, dataset }, objective, origin, rollouts }),
    [config, dataset, objective, origin, rollouts],
  );
  return (
    <Stack gap="sm" key={objective}>
      <Hint size="sm">
        True credit is Q − V: how much this action changed {TRUE_REWARDS[objective].meaning}.{' '}
        {isExact(config)
          ? 'A probe is solved by dynamic programming, so it is exact. It knows the hidden state'
          : `Each turn is forked and played on under the frozen policy${config.truncation.rule === 'none' ? '' : " and the run's truncation rule"}, as it was recorded. The forks share the hidden state`}
        , so a lucky guess earns true credit too.
      </Hint>
      <TruthMaps subject={subject} group={group} credit={credit} title={title} onStart={onStart}>
        {children}
        {shaped && (
          <Select
            label="Objective"
            options={TRUE_REWARDS}
            value={objective}
            onChange={(value) => useObjective.setState(value, true)}
          />
        )}
      </TruthMaps>
      <Divider />
      <ScorecardView subject={subject} onStart={onStart} onScorecard={onScorecard} />
    </Stack>
  );
}
