import { Badge, Loader } from '@mantine/core';
import type { ReactNode } from 'react';
import {
  formatSeries,
  LEARNING_RATE,
  SEEDS,
  type Results,
  type Series,
} from '../../../experiments/results/results';
import results from '../../../experiments/results/results.data.json';
import { judge, POLICIES, type Claim, type Judged, type Trial } from '../../../experiments/results/claim';
import { TinyButton } from '../../components/controls/buttons';
import classes from './Claims.module.css';
import { keyOf, runAgain, useReruns, type Rerun } from './reruns';

const [GOOD, BAD] = ['good', 'bad'].map((tone) => `color-mix(in oklab, var(--${tone}) 20%, var(--surface))`);
const TINTS = { Holds: GOOD, 'Does not hold': BAD, Reversed: BAD, Unclear: undefined };

function Figure({ name, series, measure }: { name: string; series: Series; measure: string }): ReactNode {
  return (
    <>
      <span className="numeric" title={`By seed: ${series.map((value) => value ?? 'never').join(', ')}`}>
        {formatSeries(series, measure)}
      </span>
      <small>{name}</small>
    </>
  );
}

function rerunReport({ ofMethod, ofControl }: Rerun, claim: Claim, trial: Trial, recorded: Judged): string {
  const { experiment, measure, method } = trial;
  const { control } = recorded;
  const done = ofMethod.length;
  const figures = `${formatSeries(ofMethod, measure)} against ${formatSeries(ofControl, measure)}`;
  const isSame = ofMethod.every(
    (value, seed) => value === recorded.ofMethod[seed] && ofControl[seed] === recorded.ofControl[seed],
  );
  const agreement = isSame
    ? 'Each seed gave the recorded figures.'
    : 'The figures differ from those recorded.';
  if (done < SEEDS.length)
    return `On this device, ${done} of ${SEEDS.length} seeds: ${figures}. ${agreement}`;
  const own = { [experiment]: { [method]: { [measure]: ofMethod }, [control]: { [measure]: ofControl } } };
  return `On this device: ${figures}. ${judge(own, claim, { ...trial, controls: [control] }).standing}. ${agreement}`;
}

/** One measurement of a claim, and below it the same again, if the visitor has run it. */
export function TrialRow({ claim, trial }: { claim: Claim; trial: Trial }): ReactNode {
  const judged = judge(results, claim, trial);
  const { policy, control, ofMethod, ofControl, difference, verdict, standing } = judged;
  const key = keyOf(trial, control);
  const { done, job, jobKey } = useReruns();
  const rerun = done[key];
  const seeds = rerun?.ofMethod.length ?? 0;
  const isRunning = job.running && jobKey === key;
  const action = isRunning ? 'Stop' : seeds > 0 && seeds < SEEDS.length ? 'Continue' : 'Run again';
  const fault = jobKey === key && job.error && `It stopped. ${job.error}`;
  const isTuned = LEARNING_RATE in (results as Results)[trial.experiment][trial.method];
  const first = isTuned ? 'Tuning both arms, and then training seed 1.' : 'Training seed 1.';
  const waiting = isRunning && `${first}${policy === 'language' ? ' All five take some minutes.' : ''}`;
  const report = fault || (seeds > 0 ? rerunReport(rerun, claim, trial, judged) : waiting);
  return (
    <tbody>
      <tr>
        <th scope="row">
          {POLICIES[policy]}
          <small>{trial.setting}</small>
        </th>
        <td>
          <Figure name={trial.method} series={ofMethod} measure={trial.measure} />
        </td>
        <td>
          <Figure name={control} series={ofControl} measure={trial.measure} />
        </td>
        <td>
          <span className="numeric">{formatSeries(difference, trial.measure, true)}</span>
          <small>{verdict}</small>
        </td>
        <td>
          <Badge variant="default" tt="none" fz="xs" fw={600} px={8} bg={TINTS[standing]}>
            {standing}
          </Badge>
        </td>
        <td>
          <TinyButton
            disabled={job.running && !isRunning}
            aria-label={`${action}: ${POLICIES[policy]}, ${trial.setting}, ${trial.method} against ${control}`}
            onClick={() => (isRunning ? job.cancel() : runAgain(trial, control))}
          >
            {action}
          </TinyButton>
        </td>
      </tr>
      {report && (
        <tr className={classes.rerun}>
          <td colSpan={6}>
            {isRunning && <Loader size={12} aria-hidden />}{' '}
            <span role="status" style={{ color: fault ? 'var(--bad)' : undefined }}>
              {report}
            </span>
          </td>
        </tr>
      )}
    </tbody>
  );
}
