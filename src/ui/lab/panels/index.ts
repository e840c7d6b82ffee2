import { lazy } from 'react';
import { FEATURE_POLICY } from '../../../policies/features/network';
import { LANGUAGE_POLICY } from '../../../policies/language/model';
import type { Run } from '../../../training/run';
import { COD_PANELS } from './cod';
import { INSPECT_PANELS } from './inspect';
import { LLM_PANELS } from './llm';
import { trains, type Panel } from './panel';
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
  { title: 'Features', appliesTo: trains(FEATURE_POLICY), component: lazy(() => import('./FeaturesPanel')) },
  { title: 'Model', appliesTo: trains(LANGUAGE_POLICY), component: lazy(() => import('./ModelPanel')) },
];
