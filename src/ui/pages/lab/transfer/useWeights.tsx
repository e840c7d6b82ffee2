import { useThrottledValue } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { Run } from '../../../../training/run';
import { weightsOf, type Weights } from '../../../../experiments/transfer';
import { useSaved } from '../kept';
import { useLab } from '../../../shell/currentRun/store';
import { Select } from '../../../components/controls/Select';

/** While training runs, newer weights are taken up this often, in ms. */
const FOLLOW_EVERY = 3000;

/** The run, held back while it trains so that a view of its weights has time to be read. */
export function useFollowed(run: Run): Run {
  const isTraining = useLab((lab) => lab.target !== null);
  const followed = useThrottledValue(run, FOLLOW_EVERY);
  return isTraining && followed.checkpoint ? followed : run;
}

interface Choice {
  weights?: Weights;
  field: ReactNode;
  /** Keeps to these weights while training goes on. */
  hold(): void;
}

/** One of the run's checkpoints, the newest until another is picked or held, and the field that picks it. */
export function useWeights(run: Run, tab: string): Choice {
  const isTraining = useLab((lab) => lab.target !== null);
  const [picked, pick] = useSaved<Weights | undefined>(`${tab} weights`, undefined);
  const kept = weightsOf(useFollowed(run));
  // A run thins out its samples, which must not take away the weights in use.
  const all = !picked || kept.some(({ update }) => update === picked.update) ? kept : [...kept, picked];
  const weights = picked ?? all[0];
  const field = weights && (
    <Select
      label="Weights"
      value={weights.update}
      options={all.map(
        ({ update }) => [update, update === 0 ? 'Base policy' : `After update ${update}`] as const,
      )}
      onChange={(chosen) => pick(all.slice(1).find(({ update }) => update === chosen))}
    />
  );
  const hold = (): void => {
    // A look at the base policy before Train must not hide what is trained afterwards.
    if (isTraining || weights.update > 0) pick(weights);
  };
  return { weights, field, hold };
}
