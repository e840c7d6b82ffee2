import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { cellOf, ENTRANTS, type Leaderboard as Board } from '../../analysis/leaderboard';
import measured from '../../analysis/leaderboard.data.json';
import { PRESETS } from '../../training/presets';
import { DataTable } from '../shared/DataTable';

const board: Board = measured;

export function Leaderboard(): ReactNode {
  const presets = Object.keys(board.targets);
  const rows = ENTRANTS.map((entrant) => [
    <div key="name" style={{ minWidth: '14rem' }}>
      {entrant.title}
      <Text size="xs" c="dimmed">
        {entrant.whenItWins}
      </Text>
    </div>,
    ...presets.map((preset) => {
      const cell = cellOf(board, entrant, preset);
      return (
        <Text
          key={preset}
          span
          inherit
          title={cell?.detail}
          fw={cell?.isBest ? 700 : undefined}
          c={entrant.isOracle ? 'dimmed' : undefined}
        >
          {cell?.text ?? '–'}
        </Text>
      );
    }),
  ]);
  const titleOf = (preset: string): string =>
    `${preset.startsWith('lm-') ? 'Language model on the lake' : PRESETS.get(preset)!.title}, to ${board.targets[preset]}`;
  return (
    <Stack gap="xs">
      <Text size="sm" c="dimmed">
        Rollouts spent until the reward reached its target, forks included: the median of five seeds, and
        fewer is better. On a probe each method has its best of three learning rates, chosen on other seeds.
        The lowest median is bold, though close ones may differ by luck. Point at a figure for its seeds.
      </Text>
      <DataTable
        label="Leaderboard"
        head={['Estimator, and when it wins', ...presets.map(titleOf)]}
        rows={rows}
      />
    </Stack>
  );
}
