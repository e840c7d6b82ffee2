import { useEffect, useMemo } from 'react';
import { refusalOf } from '../../../core/errors';
import { deriveSeed } from '../../../core/rng';
import { configure, valueAt } from '../../../training/config/edit';
import type { Config } from '../../../training/config/schema';
import {
  isComplete,
  NOTHING_COMPARED,
  type Compared,
  type Experiment,
} from '../../components/comparison/experiment';
import { useRecording, type Recording } from '../../components/comparison/recordings';
import { sessionFor } from '../../components/comparison/sessions';
import { findingOf, type Evidence, type Finding } from './finding';
import type { Step } from './format/lesson';
import { VIEW_KINDS, type Reported } from './format/views';
import { note, useWork, workIn, type Work } from './keeping/progress';
import { useStored } from './keeping/stored';

export interface StepState {
  /** The learner's own runs. */
  experiment: Experiment;
  recording: Recording;
  showsRecording: boolean;
  /** One or the other. */
  shown: Compared;
  evidence: Evidence;
  /** The step's config with the learner's changes. */
  base?: Config;
  loaded: boolean;
  started: boolean;
  /** Of the runs on screen, once they and their view have finished. */
  finding?: Finding;
  run(): void;
  showRecording(): void;
  report(reported: Reported): void;
}

/** Changes that were saved under another release may no longer be allowed. */
function baseOf({ base }: Step, { changes = {} }: Work): Config | undefined {
  return base && !refusalOf(() => configure(base, changes)) ? configure(base, changes) : base;
}

/** Where the runs on screen depart from the lesson as it was written. */
function departures(step: Step, { results: [runs] }: Compared): string {
  if (!runs) return '';
  const moved = step.controls.filter((path) => valueAt(runs[0].config, path) !== valueAt(step.base!, path));
  const settings = moved.map((path) => `${path}=${valueAt(runs[0].config, path)}`);
  return [...settings, ...(runs.length === step.seeds ? [] : [`seeds=${runs.length}`])].join(' ');
}

/** Joins what the learner did in a step with its runs. */
export function useStep(key: string, step: Step): StepState {
  const { useExperiment, useLoaded, start } = sessionFor(key, step.variants);
  const experiment = useExperiment();
  const loaded = useLoaded();
  const work = useWork(key);
  const recording = useRecording(step.base, step.variants, step.seeds);
  const showsRecording = recording.exists && work.showsRecording === true;
  const shown = showsRecording ? (recording.runs ?? NOTHING_COMPARED) : experiment;
  const { labels, results } = shown;

  const runsKey = useMemo(
    () => String(deriveSeed(0, JSON.stringify(results[0]?.[0].config ?? ''))),
    [results],
  );
  const reported = work.report?.of === runsKey ? work.report.reported : undefined;
  const evidence = useMemo(
    () => ({
      runs: new Map(labels.map((label, index) => [label, results[index]])),
      reported: reported ?? {},
    }),
    [labels, results, reported],
  );
  const started = work.ran === true && (!step.base || results.length > 0);
  const trained = results.length === step.variants.length && (!step.base || isComplete(results));
  const isReady = started && trained && (reported || !step.view || !VIEW_KINDS[step.view].reports);
  const finding = useMemo(() => (isReady ? findingOf(step, evidence) : undefined), [isReady, step, evidence]);

  const settings = showsRecording ? 'recorded run' : departures(step, shown);
  useEffect(() => {
    if (finding) note(key, { result: { answer: finding.answer, reason: finding.reason, settings } });
  }, [key, finding, settings]);

  return {
    ...{ experiment, recording, showsRecording, shown, evidence, loaded, started, finding },
    base: baseOf(step, work),
    run() {
      // A field commits as it is left, which may be after this render.
      const latest = workIn(useStored.getState(), key);
      note(key, { ran: true, showsRecording: false });
      if (step.base) start(baseOf(step, latest)!, latest.seeds ?? step.seeds);
    },
    showRecording: () => note(key, { ran: true, showsRecording: true }),
    report: (figures) => note(key, { report: { of: runsKey, reported: figures } }),
  };
}
