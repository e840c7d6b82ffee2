import { lazy } from 'react';
import { T3_ENVIRONMENTS } from '../../../../envs/registry/t3';
import type { Panel } from './panel';

export const T3_PANELS: Panel[] = [
  {
    title: 'Belief traps',
    appliesTo: ({ config, player }) => player === undefined && config.environment in T3_ENVIRONMENTS,
    component: lazy(() => import('../belief/TrapsPanel')),
  },
];
