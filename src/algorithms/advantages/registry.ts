import { cod } from './methods/cod';
import { drGrpo } from './methods/drGrpo';
import { gae } from './methods/gae';
import { gdpo } from './methods/gdpo';
import { gigpo } from './methods/gigpo';
import { grpo } from './methods/grpo';
import { grpoPassK } from './methods/grpoPassK';
import { opo } from './methods/opo';
import { own } from './methods/own';
import { perTask } from './methods/perTask';
import { reinforceBaseline } from './methods/reinforceBaseline';
import { reinforcePlusPlus } from './methods/reinforcePlusPlus';
import { rloo } from './methods/rloo';
import { spa } from './methods/spa';
import { trueCredit } from './methods/trueCredit';
import { vine } from './methods/vine';
import { wholeSequence } from './methods/wholeSequence';

/** In the order in which menus list them. */
export const BUILT_IN_ESTIMATORS = [
  cod,
  perTask,
  wholeSequence,
  spa,
  grpo,
  drGrpo,
  rloo,
  gae,
  gigpo,
  vine,
  reinforcePlusPlus,
  reinforceBaseline,
  opo,
  gdpo,
  grpoPassK,
  trueCredit,
  own,
] as const;
