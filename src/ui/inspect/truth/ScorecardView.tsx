import { NativeSelect, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { ESTIMATORS } from '../../../algorithms/advantages/options';
import {
  scorecardOf,
  type Measured,
  type Scorecard,
  type ScorecardRow,
  type Trial,
} from '../../../analysis/truth/measures';
import type { Subject } from '../../../workers/roles/truth';
import { DataTable } from '../../shared/DataTable';
import { fixed, percent, whole } from '../../shared/format';
import classes from '../Inspect.module.css';
import { JobBar } from './JobBar';
import { useJobs } from './useJobs';

const BATCHES = ['8', '24', '96'];
/** Below this, the reference is too noisy to rank by. */
const TRUSTED_COSINE = 0.9;

/** The highest key comes first. */
const RANKINGS: Record<string, (row: ScorecardRow) => number> = {
  'Gradient cosine': ({ cosine }) => cosine?.value ?? -2,
  'Sign agreement': ({ agreement }) => agreement?.value ?? -1,
  'Gradient noise': ({ variance }) => -(variance ?? Number.MAX_VALUE),
};

function meter(measured: Measured | null, format: (value: number) => string): ReactNode {
  if (!measured) return '–';
  return (
    <span style={{ whiteSpace: 'nowrap' }}>
      <span
        className={classes.bar}
        style={{ backgroundSize: `${100 * Math.max(0, measured.value)}% 100%` }}
      />
      {format(measured.value)}{' '}
      <Text span size="xs" c="dimmed">
        ± {format(measured.error)}
      </Text>
    </span>
  );
}

function Method({ card }: { card: Scorecard }): ReactNode {
  const { rollouts, referenceRollouts, referenceCosine, clearTurns, forkedTurns } = card;
  const halves =
    referenceCosine === null
      ? 'is zero'
      : `agrees with itself, half against half, at ${fixed(referenceCosine, 3)}`;
  return (
    <Text size="xs" c="dimmed">
      Every estimator scored the same {whole(rollouts)} fresh rollouts, without whitening or reweighting.{' '}
      <b>Sign agreement</b> is over the {clearTurns} of {forkedTurns} forked turns whose true sign is clear;
      no credit counts as half. <b>Gradient cosine</b> is 1 when the mean gradient points where the objective
      rises fastest. The reference is unbiased, comes from {whole(referenceRollouts)} other rollouts, and{' '}
      {halves}.
      {(referenceCosine ?? 0) < TRUSTED_COSINE && <b> That is too noisy to rank by: use more batches.</b>}{' '}
      Noise lowers a cosine too. <b>Gradient noise</b> is one group's variance over the squared mean gradient:
      about the number of groups at which signal equals noise. ± is one standard error.
    </Text>
  );
}

interface Props {
  subject: Subject;
  onStart?(): void;
  onScorecard?(rows: ScorecardRow[]): void;
}

/** Ranks the estimators at one frozen policy. The table fills in as batches finish. */
export function ScorecardView({ subject, onStart, onScorecard }: Props): ReactNode {
  const jobs = useJobs<Trial>();
  const [batches, setBatches] = useState('24');
  const [ranking, setRanking] = useState('Gradient cosine');
  const trials = jobs.results.filter((trial) => trial !== undefined);
  const card = trials.length > 1 ? scorecardOf(trials) : undefined;
  const start = async (): Promise<void> => {
    onStart?.();
    const all = await jobs.start(subject, Number(batches), (worker, index) => worker.trial(index));
    if (all) onScorecard?.(scorecardOf(all).rows);
  };
  const nameOf = ({ estimator }: ScorecardRow): string =>
    ESTIMATORS[estimator].title +
    (estimator === 'gae' && !subject.origin.networks.critic ? ', no critic' : '') +
    (estimator === subject.setup.config.credit.estimator ? ' (this run)' : '');

  return (
    <Stack gap="xs" component="section" aria-label="Scorecard of the estimators" aria-busy={jobs.running}>
      <div>
        <h3 className="card-title">Scorecard</h3>
        <Text size="sm" c="dimmed">
          One group is an anecdote. This plays thousands of rollouts with the same frozen policy, and ranks
          every estimator on them.
          {subject.setup.config.sequence.tasks === 1 &&
            ' With one task, CoD and its two controls equal Dr. GRPO, and RLOO differs only in scale.'}
        </Text>
      </div>
      <JobBar jobs={jobs} action="Rank the estimators" unit="batches" onStart={() => void start()}>
        <NativeSelect
          size="xs"
          label="Batches"
          data={BATCHES}
          value={batches}
          disabled={jobs.running}
          onChange={(event) => setBatches(event.currentTarget.value)}
        />
        <NativeSelect
          size="xs"
          label="Rank by"
          data={Object.keys(RANKINGS)}
          value={ranking}
          onChange={(event) => setRanking(event.currentTarget.value)}
        />
      </JobBar>
      {card && (
        <>
          <DataTable
            label="Scorecard"
            head={['Estimator', 'Sign agreement', 'Gradient cosine', 'Gradient noise (lower is better)']}
            rows={card.rows
              .toSorted((a, b) => RANKINGS[ranking](b) - RANKINGS[ranking](a))
              .map((row) => [
                nameOf(row),
                meter(row.agreement, percent),
                meter(row.cosine, (value) => fixed(value, 3)),
                row.variance === null ? 'no clear signal' : fixed(row.variance, 1),
              ])}
          />
          <Method card={card} />
        </>
      )}
    </Stack>
  );
}
