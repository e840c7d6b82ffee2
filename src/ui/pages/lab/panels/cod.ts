import { lazy } from 'react';
import { ENVIRONMENTS } from '../../../../envs/registry';
import { FEATURE_POLICY } from '../../../../policies/features/network';
import type { Run } from '../../../../training/run';
import { trains, type Panel } from './panel';

function trainsWithNotes({ player, config }: Run): boolean {
  return player === undefined && ENVIRONMENTS[config.environment].hasNotes === true;
}

export const COD_PANELS: Panel[] = [
  {
    title: 'Other tasks',
    appliesTo: trainsWithNotes,
    component: lazy(() => import('../transfer/EvaluatePanel')),
  },
  {
    title: 'Edit the note',
    appliesTo: trainsWithNotes,
    component: lazy(() => import('../deploy/DeployPanel')),
  },
  {
    title: 'Stale batches',
    appliesTo: (run) => trainsWithNotes(run) && trains(FEATURE_POLICY)(run),
    component: lazy(() => import('../stability/StabilityPanel')),
  },
];
