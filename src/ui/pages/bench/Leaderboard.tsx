import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { cellOf, ENTRANTS, LANGUAGE_RACE, RACE_TARGETS } from '../../../experiments/results/leaderboard';
import results from '../../../experiments/results/results.data.json';
import { PRESETS } from '../../../training/presets';
import { Hint } from '../../components/blocks';
import { DataTable } from '../../components/DataTable';

export function Leaderboard(): ReactNode {
  const presets = Object.keys(RACE_TARGETS);
  const rows = ENTRANTS.map((entrant) => [
    <div key="name" style={{ minWidth: 'clamp(9rem, 22vw, 20rem)' }}>
      {entrant.title}
      <Hint>{entrant.whenItWins}</Hint>
    </div>,
    ...presets.map((preset) => {
      const cell = cellOf(results, entrant, preset);
      return (
        <Text
          key={preset}
          span
          inherit
          title={cell?.detail}
          fw={cell?.beatsGrpo ? 700 : undefined}
          c={entrant.isOracle ? 'dimmed' : undefined}
        >
          {cell?.text ?? '–'}
        </Text>
      );
    }),
  ]);
  const titleOf = (preset: string): ReactNode => (
    <>
      {preset === LANGUAGE_RACE ? 'Tiny language model' : PRESETS.get(preset)!.title}
      <Text size="xs">to&nbsp;{RACE_TARGETS[preset]}</Text>
    </>
  );
  return (
    <Stack gap="xs">
      <Hint size="sm">
        Rollouts spent until the reward reached its target, forks included: the median of five seeds, and
        fewer is better. On a probe each method has its best of four learning rates, chosen on ten other
        seeds. A figure is bold if it is clearly lower than GRPO's, by the rule that Compare uses. Point at a
        figure for its seeds.
      </Hint>
      <DataTable
        label="Leaderboard"
        head={['Estimator, and when it wins', ...presets.map(titleOf)]}
        rows={rows}
      />
    </Stack>
  );
}
