import { NativeSelect } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import type { Run } from '../../training/run';
import { weightsOf, type Weights } from '../../analysis/transfer';

/** While training runs, the newest weights are taken only once they have stood this long, in ms. */
const SETTLING_TIME = 600;

/** One of the run's checkpoints, the newest until another is picked, and the field that picks it. */
export function useWeights(run: Run): [Weights | undefined, ReactNode] {
  const [settled] = useDebouncedValue(run, SETTLING_TIME);
  const [picked, pick] = useState<Weights>();
  const kept = weightsOf(settled);
  // A run thins out its samples, which must not take away the weights in use.
  const all = !picked || kept.some(({ update }) => update === picked.update) ? kept : [...kept, picked];
  const weights = picked ?? all[0];
  const field = weights && (
    <NativeSelect
      size="xs"
      label="Weights"
      value={weights.update}
      data={all.map(({ update }) => ({
        value: String(update),
        label: update === 0 ? 'Base policy' : `After update ${update}`,
      }))}
      onChange={({ currentTarget: { selectedIndex } }) =>
        pick(selectedIndex === 0 ? undefined : all[selectedIndex])
      }
    />
  );
  return [weights, field];
}
