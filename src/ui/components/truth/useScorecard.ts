import { useMemo } from 'react';
import { OWN } from '../../../algorithms/advantages/methods/own';
import { medianRollouts, RACE_SEEDS } from '../../../experiments/race';
import { entrantConfig, entrantsOf, isOracle } from '../../../experiments/truth/entrants';
import { FEWEST_TRIALS, scorecardOf, type Scorecard, type Trial } from '../../../experiments/truth/scorecard';
import { standingWorker } from '../../../workers/open';
import type * as TruthRole from '../../../workers/roles/truth';
import { useIsAllowed } from '../own/store';
import { useAnswer } from '../useAnswer';
import { keyOf, useJobs, type Jobs } from './useJobs';

const TYPING_DELAY = 300;

/** It stays open, so that an edit is scored without starting a worker. */
const ownWorker = standingWorker<typeof TruthRole>('truth');

export interface Ranking {
  trials: Jobs<Trial>;
  card?: Scorecard;
  /** The visitor's own estimator is still being scored, or failed to be. */
  own: { pending: boolean; error?: string };
  rank(batches: number, withForks: boolean, onDone: (card: Scorecard) => void): void;
}

/** The built-in estimators are scored once. The visitor's own is scored again on the same batches whenever its code changes. */
export function useScorecard(subject: TruthRole.Subject): Ranking {
  const { config } = subject.setup;
  const trials = useJobs<Trial>('trials', keyOf(subject));
  const hasOwn = useIsAllowed(config.credit.code) && config.credit.code !== '';
  const count = trials.done > 0 ? trials.count : 0;
  const own = useAnswer(
    async () =>
      hasOwn && count > 0
        ? { subject, scored: await ownWorker().api.rescore(subject, count, OWN) }
        : undefined,
    [hasOwn, count, subject],
    TYPING_DELAY,
  );
  // An answer for other code may stay for a moment, but not one for other batches, and not after a failure.
  const isUsable =
    hasOwn && !own.error && own.value?.scored.length === count && keyOf(own.value.subject) === keyOf(subject);
  const scored = isUsable ? own.value!.scored : undefined;
  const card = useMemo(() => {
    const done = trials.results.flatMap((trial, number) =>
      trial ? { ...trial, scored: { ...trial.scored, ...scored?.[number] } } : [],
    );
    return done.length >= FEWEST_TRIALS ? scorecardOf(done, isOracle) : undefined;
  }, [trials.results, scored]);

  const rank: Ranking['rank'] = (batches, withForks, onDone) =>
    trials.start(
      subject,
      { count: batches, variant: withForks },
      (worker, number) => worker.trial(number, entrantsOf(config, subject.origin.networks, withForks)),
      (all) => onDone(scorecardOf(all, isOracle)),
    );
  return {
    trials,
    card,
    own: { pending: hasOwn && own.pending, error: own.pending ? undefined : own.error },
    rank,
  };
}

export interface Race {
  jobs: Jobs<unknown>;
  start(): void;
  /** Undefined until all its seeds have run, and null if most never got there. */
  medianOf(estimator: string): number | null | undefined;
}

/** Trains each estimator from the start. The visitor's own has its own jobs, so an edit leaves the others' results. */
export function useRace(subject: TruthRole.Subject, estimators: string[], target: number): Race {
  const { config } = subject.setup;
  const lists = [estimators.filter((name) => name !== OWN).sort(), estimators.filter((name) => name === OWN)];
  const key = [keyOf(subject), config.updates, target];
  const sets = [
    useJobs<number | null>('race', ...key, lists[0]),
    useJobs<number | null>('own race', ...key, config.credit.code),
  ];
  const seeds = RACE_SEEDS.length;
  const shown = sets.find(({ running, error }) => running || error) ?? sets[0];
  return {
    jobs: { ...shown, cancel: () => sets.forEach((jobs) => jobs.cancel()) },
    start: () =>
      sets.forEach((jobs, set) => {
        const count = lists[set].length * seeds;
        if (jobs.done === count) return;
        jobs.start(subject, { count }, (worker, job) =>
          worker.race(
            entrantConfig(config, lists[set][Math.floor(job / seeds)], RACE_SEEDS[job % seeds]),
            target,
          ),
        );
      }),
    medianOf(estimator) {
      const set = Number(estimator === OWN);
      const runs = RACE_SEEDS.map(
        (_, seed) => sets[set].results[lists[set].indexOf(estimator) * seeds + seed],
      );
      return runs.includes(undefined) ? undefined : medianRollouts(runs as (number | null)[]);
    },
  };
}
