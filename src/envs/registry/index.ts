import { own } from '../own';
import { COD_ENVIRONMENTS } from './cod';
import { PROBES } from './probes';
import { SPADER_ENVIRONMENTS } from './spader';
import { T3_ENVIRONMENTS } from './t3';

/** An environment's name is also the config section that holds its options. */
export const ENVIRONMENTS = {
  ...COD_ENVIRONMENTS,
  ...SPADER_ENVIRONMENTS,
  ...T3_ENVIRONMENTS,
  ...PROBES,
  own,
};

export type EnvironmentName = keyof typeof ENVIRONMENTS;
