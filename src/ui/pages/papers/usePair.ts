import { useMemo } from 'react';
import type { PaperName } from '../../../experiments/results/dials';
import { isComplete, type Experiment } from '../../components/comparison/experiment';
import { sessionFor } from '../../components/comparison/sessions';
import { fingerprint } from '../../shell/results/keys';
import { planOf, type Plan } from './pairs';

interface PairState extends Plan {
  live: Experiment;
  /** Whether the saved runs have been looked for. */
  loaded: boolean;
  /** Starts, goes on, or adds a seed. It never drops a run. */
  train(): void;
}

/** The visitor's own runs of a method and its control. They are apart from the Lab's run, and outlast a reload. */
export function usePair(paper: PaperName, level: number): PairState {
  const plan = useMemo(() => planOf(paper, level), [paper, level]);
  const { useExperiment, useLoaded, start } = useMemo(
    () => sessionFor(`/papers/${fingerprint([plan.base.preset, level, plan.variants])}`, plan.variants),
    [plan, level],
  );
  const live = useExperiment();
  const { results, running, resume } = live;
  return {
    ...plan,
    live,
    loaded: useLoaded(),
    train() {
      if (results.length === 0) start(plan.base, 1);
      else if (isComplete(results)) start(plan.base, results[0].length + 1);
      else if (!running) resume();
    },
  };
}
