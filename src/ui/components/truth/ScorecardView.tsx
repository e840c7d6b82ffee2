import { Checkbox, Group, Stack, Text } from '@mantine/core';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { OWN } from '../../../algorithms/advantages/methods/own';
import { ESTIMATORS } from '../../../algorithms/advantages/options';
import { RACE_SEEDS, USUAL_TARGET } from '../../../experiments/race';
import { creditFor, isExact, isOracle } from '../../../experiments/truth/entrants';
import {
  MEASURES,
  ranked,
  describeLeaders,
  type Measure,
  type Measured,
  type Scorecard,
  type ScorecardRow,
} from '../../../experiments/truth/scorecard';
import type { Subject } from '../../../workers/roles/truth';
import { Hint } from '../blocks';
import { TinyButton } from '../controls/buttons';
import { downloadTable } from '../download';
import { nameIn } from '../own/templates';
import { DataTable } from '../DataTable';
import { fixed, percent, whole } from '../format';
import { JobBar } from '../jobs/JobBar';
import { Select } from '../controls/Select';
import { useRace, useScorecard } from './useScorecard';

const BATCHES = [8, 24, 96];
const TARGETS = [0.3, 0.5, 0.7, 0.8, 0.9];
/** Below this, the reference is too noisy to rank by. */
const TRUSTED_COSINE = 0.9;
const COLUMNS = Object.keys(MEASURES) as Measure[];

function figure(measure: Measure, measured: Measured | null, leads: boolean): ReactNode {
  if (!measured) return '–';
  const write = (value: number): string =>
    measure === 'agreement' ? percent(value) : fixed(value, measure === 'variance' ? 1 : 2);
  return (
    <Text span inherit fw={leads ? 700 : undefined} style={{ whiteSpace: 'nowrap' }}>
      {write(measured.value)} <Hint span>±{write(measured.error)}</Hint>
    </Text>
  );
}

function Method({ card }: { card: Scorecard }): ReactNode {
  const { rollouts, referenceRollouts, referenceCosine, clearTurns, measuredTurns } = card;
  const halves =
    referenceCosine === null
      ? 'is zero'
      : `agrees with itself, half against half, at ${fixed(referenceCosine, 3)}`;
  return (
    <Stack gap={2} fz="xs" c="dimmed">
      <div>
        Every estimator scored the same {whole(rollouts)} fresh rollouts, in batches of 8 groups, without the
        run's whitening or reweighting.{' '}
        {referenceRollouts === 0
          ? 'True credit and the true gradient are exact.'
          : `True credit is from forks of ${measuredTurns} turns, of which ${clearTurns} have a clear sign. The true gradient comes from ${whole(referenceRollouts)} other rollouts, and ${halves}.`}
        {(referenceCosine ?? 0) < TRUSTED_COSINE && <b> That is too noisy to rank by: use more batches.</b>} ±
        is one standard error. The best of a column is bold, with those that are not clearly worse. The oracle
        does not compete, and VinePPO's forks are free in all but the race.
      </div>
      {Object.values(MEASURES).map(({ title, meaning }) => (
        <div key={title}>
          <b>{title}.</b> {meaning}
        </div>
      ))}
    </Stack>
  );
}

export interface Scoring {
  card?: Scorecard;
  pending?: boolean;
  error?: string;
}

interface Props {
  subject: Subject;
  /** Rank at once, if this subject never has been. */
  startsItself?: boolean;
  /** Hears of every change, for a summary elsewhere. */
  onScoring?(scoring: Scoring): void;
  onStart?(): void;
  onScorecard?(rows: ScorecardRow[]): void;
}

/** Races are kept by target, so the choice outlasts the tab as they do. */
const useTarget = create<number>(() => USUAL_TARGET);

/** Ranks the estimators at one frozen policy. The table fills in as batches finish. */
export function ScorecardView({ subject, startsItself, onScoring, onStart, onScorecard }: Props): ReactNode {
  const { config } = subject.setup;
  const { trials, card, own, rank } = useScorecard(subject);
  const [chosenBatches, setBatches] = useState<number>();
  const [chosenForks, setWithForks] = useState<boolean>();
  const batches = chosenBatches ?? (trials.count || 24);
  const withForks = chosenForks ?? trials.variant === true;
  const [measure, setMeasure] = useState<Measure>('batchCosine');
  const target = useTarget();
  const race = useRace(subject, card?.rows.map(({ estimator }) => estimator) ?? [], target);

  const start = (): void => {
    onStart?.();
    rank(batches, withForks, ({ rows }) => onScorecard?.(rows));
  };
  const rankUnasked = useEffectEvent(() => void start());
  const isNew = startsItself && trials.isLoaded && trials.count === 0;
  useEffect(() => void (isNew && rankUnasked()), [isNew]);

  const pending = own.pending || trials.running;
  const fault = own.error ?? trials.error;
  useEffect(() => {
    onScoring?.({ card: own.pending ? undefined : card, pending, error: fault });
    return () => onScoring?.({});
  }, [onScoring, own.pending, card, pending, fault]);

  const titleOf = (estimator: string): string => {
    const { title, options } = ESTIMATORS[estimator];
    const { gamma } = creditFor(config, estimator);
    if (estimator === OWN) return `Yours: ${nameIn(config.credit.code)}`;
    return 'gamma' in options && gamma < 1 ? `${title}, γ = ${gamma}` : title;
  };
  const nameOf = (estimator: string): ReactNode => (
    <Text
      span
      inherit
      fw={estimator === config.credit.estimator ? 700 : undefined}
      c={isOracle(estimator) ? 'dimmed' : undefined}
    >
      {titleOf(estimator)}
      {estimator === config.credit.estimator && estimator !== OWN && ' (this run)'}
    </Text>
  );
  const rows = ranked(card?.rows ?? [], measure);
  const hasRaced = rows.some(({ estimator }) => race.medianOf(estimator) !== undefined);
  const raced = (estimator: string): string | number => {
    const median = race.medianOf(estimator);
    return median === undefined ? '' : (median ?? 'not reached');
  };
  const exportCsv = (): Promise<void> =>
    downloadTable('scorecard.csv', [
      ['estimator', ...COLUMNS.flatMap((column) => [column, `${column}Error`]), `rollouts to ${target}`],
      ...rows.map((row) => [
        titleOf(row.estimator),
        ...COLUMNS.flatMap((column) => [row[column]?.value, row[column]?.error]),
        raced(row.estimator),
      ]),
    ]);

  return (
    <Stack
      gap="xs"
      component="section"
      aria-label="Scorecard of the estimators"
      aria-busy={trials.running || own.pending}
    >
      <div>
        <h3 className="card-title">Scorecard</h3>
        <Hint size="sm">
          One group is an anecdote. This plays many more with the same frozen policy, and ranks the estimators
          on them.
          {config.sequence.tasks === 1 &&
            ' With one task, CoD and its two controls equal Dr. GRPO, and RLOO differs only in scale.'}
        </Hint>
      </div>
      <JobBar job={trials} action="Rank the estimators" unit="batches" onStart={start}>
        <Select
          label="Batches"
          options={BATCHES}
          value={batches}
          disabled={trials.running}
          onChange={setBatches}
        />
        <Select label="Rank by" options={MEASURES} value={measure} onChange={setMeasure} />
        {!isExact(config) && (
          <Checkbox
            mb={7}
            label="With VinePPO and the oracle (slow)"
            checked={withForks}
            disabled={trials.running}
            onChange={(event) => setWithForks(event.currentTarget.checked)}
          />
        )}
      </JobBar>
      {card && (
        <>
          <Group justify="space-between" wrap="nowrap" align="start">
            <Text size="sm" fw={600} role="status" aria-label="Verdict">
              {trials.running && 'So far, '}
              {describeLeaders(
                card.leaders[measure].map((name) => titleOf(name).replace(/(?:, (?=γ)|: )(.*)/, ' ($1)')),
                MEASURES[measure].title.toLowerCase(),
              )}
            </Text>
            <TinyButton flex="none" onClick={exportCsv}>
              Export CSV
            </TinyButton>
          </Group>
          {own.error && (
            <Text size="sm" c="var(--bad)">
              Yours is left out. {own.error}
            </Text>
          )}
          <DataTable
            stacks
            label="Scorecard"
            head={[
              'Estimator',
              ...COLUMNS.map(
                (column) => `${MEASURES[column].title}\u00a0${MEASURES[column].higherIsBetter ? '↑' : '↓'}`,
              ),
              ...(hasRaced ? [`Rollouts to ${target} ↓`] : []),
            ]}
            rows={rows.map((row) => [
              nameOf(row.estimator),
              ...COLUMNS.map((column) =>
                row.estimator === OWN && own.pending
                  ? '…'
                  : figure(column, row[column], card.leaders[column].includes(row.estimator)),
              ),
              ...(hasRaced ? [raced(row.estimator).toLocaleString('en')] : []),
            ])}
          />
          <JobBar job={race.jobs} action="Race them to the target" unit="runs" onStart={race.start}>
            <Select
              label="Target reward"
              options={TARGETS}
              value={target}
              disabled={race.jobs.running}
              onChange={(value) => useTarget.setState(value, true)}
            />
          </JobBar>
          <Hint>
            The race trains each estimator from the start on {RACE_SEEDS.length} seeds, for at most{' '}
            {config.updates} updates at this learning rate, and gives the median of the rollouts spent. Forks
            count.
          </Hint>
          <Method card={card} />
        </>
      )}
    </Stack>
  );
}
