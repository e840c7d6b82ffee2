import { SimpleGrid, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { rolloutName, turnsOf, type Cell } from '../../../../core/rollout';
import { actionsOf, firstContrast } from '../../../../experiments/recording';
import type { Sample } from '../../../../training/run';
import { Card, Hint } from '../../../components/blocks';
import { exclusionOf } from '../../../components/credit/cell';
import { CreditMap } from '../../../components/credit/CreditMap';
import Formula from '../../../components/credit/Formula';
import layout from '../../../components/Layout.module.css';
import type { RunViewProps } from '../format/views';
import { tellingCell } from './clearest';

const keyOf = ({ update, group }: Sample): string => `${update} ${group.id}`;

/** An early group of each variant under its own credit. Variants that show the same group share the chosen turn. */
export default function CreditPair({ runs }: RunViewProps): ReactNode {
  const [chosen, setChosen] = useState<Record<string, Cell>>({});
  const found = [...runs].flatMap(([label, [{ samples, config }]]) => {
    const sample = firstContrast(samples);
    return sample ? { label, sample, key: keyOf(sample), options: config.credit } : [];
  });
  const sides = found.map((side) => {
    const { rollout, turn } =
      chosen[side.key] ?? tellingCell(found.find(({ key }) => key === side.key)!.sample);
    return { ...side, cell: { rollout, turn: Math.min(turn, side.sample.credit[rollout].length - 1) } };
  });
  const areSame = sides.length > 1 && new Set(sides.map(({ sample }) => actionsOf(sample).join())).size === 1;
  // The maps come first, so that they are in view together even when they are too wide to stand side by side.
  return (
    <>
      <Hint size="sm">
        {areSame && 'These are the very same rollouts, so only the credit differs. '}
        Each row is a rollout, and each cell is a turn. Choose one, and its formula is below.
      </Hint>
      <div className={layout.sides}>
        {sides.map(({ label, key, cell, sample: { group, credit, update } }) => (
          <Card title={`${label}, at update ${update}`} key={label} label={`Credit of ${label}`}>
            <CreditMap
              label={`Credit map of ${label}`}
              group={group}
              credit={credit}
              selected={cell}
              onSelect={(next) => setChosen({ ...chosen, [key]: next })}
            />
          </Card>
        ))}
      </div>
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="sm">
        {sides.map(({ label, cell, options, sample: { group, credit } }) => {
          const rollout = group.rollouts[cell.rollout];
          const { observation, action } = turnsOf(rollout)[cell.turn];
          return (
            <Card
              title={`${label}: ${rolloutName(rollout, cell.rollout)}, turn ${cell.turn + 1}`}
              key={label}

              label={`Formula of ${label}`}
            >
              <Text size="sm">
                It read <code>{observation}</code> and wrote <code>{action}</code>
              </Text>
              {exclusionOf(group, cell) ?? (
                <Formula group={group} credit={credit} cell={cell} options={options} />
              )}
            </Card>
          );
        })}
      </SimpleGrid>
    </>
  );
}
