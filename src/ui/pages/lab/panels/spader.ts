import { lazy } from 'react';
import { environmentsOf } from '../../../../training/config/schema';
import type { Run } from '../../../../training/run';
import type { Panel } from './panel';

const searches = ({ config }: Run): boolean => environmentsOf(config).includes('search');

export const SPADER_PANELS: Panel[] = [
  { title: 'Search', appliesTo: searches, component: lazy(() => import('./SearchPanel')) },
  { title: 'Questions', appliesTo: searches, component: lazy(() => import('./QuestionsPanel')) },
];
