import { lazy } from 'react';
import { FEATURE_POLICY } from '../../../../policies/features/network';
import { LANGUAGE_POLICY } from '../../../../policies/language/model';
import type { Run } from '../../../../training/run';
import { COD_PANELS } from './cod';
import { INSPECT_PANELS } from './inspect';
import { LLM_PANELS } from './llm';
import { trains, type Panel } from './panel';
import { SPADER_PANELS } from './spader';
import { T3_PANELS } from './t3';

const isTrained = (run: Run): boolean => run.player === undefined;

/** After the credit map: whether the credit was deserved, how the run did, each paper's own tabs, and the machinery. */
export const PANELS: Panel[] = [
  ...INSPECT_PANELS,
  { title: 'Results', appliesTo: isTrained, component: lazy(() => import('./ResultsPanel')) },
  ...COD_PANELS,
  ...SPADER_PANELS,
  ...T3_PANELS,
  ...LLM_PANELS,
  { title: 'Training health', appliesTo: isTrained, component: lazy(() => import('./OptimiserPanel')) },
  {
    title: 'Policy inputs',
    appliesTo: trains(FEATURE_POLICY),
    component: lazy(() => import('./FeaturesPanel')),
  },
  { title: 'Model', appliesTo: trains(LANGUAGE_POLICY), component: lazy(() => import('./ModelPanel')) },
];
