import { lazy } from 'react';
import type { Run } from '../../../training/run';
import { COD_PANELS } from './cod';
import { INSPECT_PANELS } from './inspect';
import { LLM_PANELS } from './llm';
import type { Panel } from './panel';
import { SPADER_PANELS } from './spader';
import { T3_PANELS } from './t3';

const isTrained = (run: Run): boolean => run.player === undefined;

export const PANELS: Panel[] = [
  { title: 'Results', appliesTo: isTrained, component: lazy(() => import('./ResultsPanel')) },
  ...COD_PANELS,
  ...SPADER_PANELS,
  ...T3_PANELS,
  ...LLM_PANELS,
  ...INSPECT_PANELS,
  { title: 'Optimiser', appliesTo: isTrained, component: lazy(() => import('./OptimiserPanel')) },
  { title: 'Features', appliesTo: isTrained, component: lazy(() => import('./FeaturesPanel')) },
];
