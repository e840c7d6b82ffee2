import { lazy } from 'react';
import type { Panel } from './panel';

export const INSPECT_PANELS: Panel[] = [
  {
    title: 'True credit',
    appliesTo: (run) => run.player === undefined,
    component: lazy(() => import('../../../components/truth/TrueCreditPanel')),
  },
];
