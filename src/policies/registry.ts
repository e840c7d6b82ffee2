import { byName, type OptionsOf } from '../core/settings';
import type { Policy } from './contract';
import { featurePolicy } from './features';

const BUILT_IN_POLICIES = [featurePolicy];

export const POLICIES = byName<Policy>(BUILT_IN_POLICIES);

export type PolicyOptions = { kind: string } & OptionsOf<(typeof BUILT_IN_POLICIES)[number]>;
