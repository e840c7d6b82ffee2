import { lazy } from 'react';
import { PROBES } from '../../../envs/registry/probes';
import type { Boards } from './board';

const ProbeView = lazy(() => import('./probe/ProbeView'));

export const PROBE_BOARDS: Boards = Object.fromEntries(Object.keys(PROBES).map((name) => [name, ProbeView]));
