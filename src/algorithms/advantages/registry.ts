import { cod } from './methods/cod';
import { drGrpo } from './methods/drGrpo';
import { gae } from './methods/gae';
import { grpo } from './methods/grpo';
import { perTask } from './methods/perTask';
import { rloo } from './methods/rloo';
import { spa } from './methods/spa';
import { wholeSequence } from './methods/wholeSequence';

/** In the order in which menus list them. */
export const BUILT_IN_ESTIMATORS = [cod, perTask, wholeSequence, spa, grpo, drGrpo, rloo, gae];
