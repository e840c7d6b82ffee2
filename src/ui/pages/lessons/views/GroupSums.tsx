import { Group } from '@mantine/core';
import { useMediaQuery } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { maximum, sum } from '../../../../core/math';
import { turnReward } from '../../../../core/rollout';
import type { Run } from '../../../../training/run';
import { Empty, Hint, Swatch } from '../../../components/blocks';
import { advantageColour } from '../../../components/colours';
import { DataTable } from '../../../components/DataTable';
import { fixed, signed } from '../../../components/format';
import { creditedRollouts } from '../format/kept';
import classes from '../Lessons.module.css';
import { clearestSample } from './clearest';

const CAPTIONS = {
  rewards: 'Each box is a turn, and holds its reward.',
  returns: 'Each box is a turn, and holds its return: its own reward and all the later ones.',
  advantages: "The return, baseline and advantage are those of each rollout's first turn.",
};

function Boxes({ values }: { values: number[] }): ReactNode {
  return (
    <Group className={`chips ${classes.boxes}`} gap={3}>
      {values.map((value, turn) => (
        <span key={turn} data-paid={value !== 0 || undefined}>
          {fixed(value, Number.isInteger(value) ? 0 : 2)}
        </span>
      ))}
    </Group>
  );
}

/** One group as plain arithmetic, for someone who has not yet met the credit map. */
export function GroupSums({ run, upTo }: { run: Run; upTo: keyof typeof CAPTIONS }): ReactNode {
  const isNarrow = useMediaQuery('(max-width: 36em)');
  const showsTurns = upTo !== 'advantages' || !isNarrow;
  const sample = clearestSample(run);
  if (!sample) return <Empty>This run has no group to show. Give it one update or more.</Empty>;
  const reach = maximum(sample.credit.map(([first]) => Math.abs(first.advantage)));
  const rows = creditedRollouts({ samples: [sample] }).map((turns, row) => {
    const rewards = turns.map(({ turn }) => turnReward(turn));
    const returns = rewards.map((_, turn) => sum(rewards.slice(turn)));
    const { advantage, terms } = sample.credit[row][0];
    const working = [
      fixed(returns[0]),
      terms.baseline === undefined ? '–' : fixed(terms.baseline),
      <Swatch key="advantage" colour={advantageColour(advantage, reach)}>
        {signed(advantage)}
      </Swatch>,
    ];
    return [
      row + 1,
      ...(showsTurns ? [<Boxes key="turns" values={upTo === 'returns' ? returns : rewards} />] : []),
      ...(upTo === 'advantages' ? working : []),
    ];
  });
  const head = [
    'Rollout',
    ...(showsTurns ? [upTo === 'returns' ? 'Return of each turn' : 'Reward of each turn'] : []),
  ];
  return (
    <div className="card">
      <Hint size="sm">
        One group of update {sample.update}: {rows.length} attempts at the same task. {CAPTIONS[upTo]}
      </Hint>
      <DataTable
        label="One group"
        head={upTo === 'advantages' ? [...head, 'Return', 'Baseline', 'Advantage'] : head}
        rows={rows}
      />
    </div>
  );
}
