import { standingWorker } from '../../../../workers/open';
import type * as Role from '../../../../workers/roles/evaluator';

/** Plays a frozen policy for the views of its notes. */
export const evaluator = standingWorker<typeof Role>('evaluator');
