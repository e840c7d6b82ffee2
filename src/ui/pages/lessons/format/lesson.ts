/** A lesson, as read from its file. */
import type { Axis } from '../../../../experiments/curves';
import type { Config } from '../../../../training/config/schema';
import type { PlannedVariant } from '../../../components/comparison/sessions';
import type { LessonFields, StepFields } from './schema';

/** A quantity, a setting or something that the view reports, and whose it is. */
export interface Reading {
  name: string;
  variant?: string;
}

/** One reading, or the first minus the second. */
export type Figure = [Reading] | [Reading, Reading];

/** Text, with the figures that a run fills in. */
export type Paragraph = (string | Figure)[];

export const OUTCOMES = ['higher', 'lower', 'same'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** The run decides the answer, by holding a figure against a number. */
export interface Test {
  figure: Figure;
  against: number;
  /** The smallest gap that counts. */
  matters: number;
}

type AsWritten =
  'title' | 'text' | 'question' | 'seeds' | 'controls' | 'view' | 'before' | 'dial' | 'reflect';

/** Predict, run, explain. */
export interface Step extends Pick<StepFields, AsWritten> {
  options: { key: string; label: string }[];
  /** A test, or the key of the right option. */
  answer: Test | string;
  /** Absent if the step trains nothing. */
  base?: Config;
  /** Those that copy another's rate of cuts come last, as they must wait for it. */
  variants: PlannedVariant[];

  charts: { name: string; axis?: Axis }[];

  explanation: Paragraph[];
  /** One more paragraph, by the key of the answer. */
  when: Map<string, Paragraph>;
}

export type Lesson = Omit<LessonFields, 'steps'> & { steps: Step[] };
