import { byName, type OptionsOf } from '../core/settings';
import type { Policy } from './contract';
import { featurePolicy } from './features';
import { languagePolicy } from './language';
import { tablePolicy } from './table';

const BUILT_IN_POLICIES = [featurePolicy, languagePolicy, tablePolicy];

export const POLICIES = byName<Policy>(BUILT_IN_POLICIES);

export type PolicyOptions = { kind: string } & OptionsOf<(typeof BUILT_IN_POLICIES)[number]>;
