import type { ComponentType } from 'react';
import type { Changes } from '../../training/config/edit';
import type { Experiment } from '../compare/experiment';
import type { Results } from '../compare/runVariants';

/** What the runs on screen showed. Every number in `text` is read from them. */
export interface Finding {
  /** The option that they bore out. */
  answer: string;
  text: string[];
}

export interface ViewProps {
  experiment: Experiment;
  /** For a view that measures something of its own, and so gives the finding itself. */
  onFinding(finding: Finding): void;
}

/** Predict, run, explain. */
export interface Step {
  title: string;
  setting: string;
  question: string;
  /** By key. */
  options: Record<string, string>;
  preset: string;
  /** Shared by all variants. */
  changes?: Changes;
  /** By label. */
  variants: Record<string, Changes>;
  seeds: number;
  /** The settings that the learner may change. */
  controls: string[];
  View: ComponentType<ViewProps>;
  explain?(results: Results): Finding;
}

export interface Lesson {
  title: string;
  summary: string;
  topic: string;
  steps: Step[];
}
