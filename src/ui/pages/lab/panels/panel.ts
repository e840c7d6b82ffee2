import type { ComponentType } from 'react';
import type { Run } from '../../../../training/run';

/** A tab below the Lab's charts. Give it a lazy component, which is mounted only while the tab is open. */
export interface Panel {
  title: string;
  appliesTo(run: Run): boolean;
  component: ComponentType<{ run: Run }>;
}

export const trains =
  (kind: string) =>
  (run: Run): boolean =>
    run.player === undefined && run.config.policy.kind === kind;
