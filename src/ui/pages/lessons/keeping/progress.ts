/** What a learner has done in each lesson. */
import type { Changes } from '../../../../training/config/edit';
import type { Reported } from '../format/views';
import { finishedLessons } from '../../../../training/migrations';
import { store, useStored } from './stored';

export interface Work {
  prediction?: string;
  /** Run has been pressed, so the prediction stands. */
  ran?: boolean;
  /** The recorded run is on screen, and not the learner's own. */
  showsRecording?: boolean;
  /** The controls, where the learner has moved them. */
  changes?: Changes;
  seeds?: number;
  /** What the view measured, and on which runs. */
  report?: { of: string; reported: Reported };
  /** What the latest finished run showed, for the download. */
  result?: { answer?: string; reason?: string; settings: string };
  /** The written answer. */
  words?: string;
}

type Stored = Record<string, unknown>;

const NO_WORK: Work = {};

export const stepKey = (lesson: string, index: number): string => `${lesson}/${index + 1}`;

export function workIn(stored: Stored, key: string): Work {
  return (stored[`/work/${key}`] as Work | undefined) ?? NO_WORK;
}

export function useWork(key: string): Work {
  return useStored((stored) => workIn(stored, key));
}

export function note(key: string, change: Work): void {
  store(`/work/${key}`, { ...workIn(useStored.getState(), key), ...change });
}

export function isFinished(stored: Stored, lesson: string): boolean {
  return (stored[`/finished/${lesson}`] ?? finishedLessons(stored[''])[lesson]) === true;
}

export function markFinished(lesson: string): void {
  store(`/finished/${lesson}`, true);
  store(`/place/${lesson}`, undefined);
}

/** The step that was last open, counted from 0. */
export function placeIn(stored: Stored, lesson: string): number {
  return Number(stored[`/place/${lesson}`] ?? 0);
}

export function keepPlace(lesson: string, index: number): void {
  store(`/place/${lesson}`, index);
}

export function forgetWork(lesson: string, steps: number): void {
  for (let index = 0; index < steps; index++) store(`/work/${stepKey(lesson, index)}`, undefined);
  store(`/place/${lesson}`, undefined);
  store(`/finished/${lesson}`, false);
}
