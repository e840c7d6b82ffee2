import { lazy } from 'react';
import { HUMAN } from '../../../shell/currentRun/store';
import type { Panel } from './panel';

export const LLM_PANELS: Panel[] = [
  {
    title: 'All groups',
    appliesTo: ({ player, samples }) => player !== undefined && samples.length > 1,
    component: lazy(() => import('../llm/GroupsPanel')),
  },
  {
    title: 'Spending',
    appliesTo: ({ player }) => player !== undefined && player !== HUMAN,
    component: lazy(() => import('../llm/SpendingPanel')),
  },
  {
    title: 'Stories',
    appliesTo: ({ config }) => config.environment === 'puzzles' || config.mixWith === 'puzzles',
    component: lazy(() => import('../llm/StoriesPanel')),
  },
];
