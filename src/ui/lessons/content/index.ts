import type { Lesson } from '../lesson';
import { beliefTraps } from './beliefTraps';
import { drift } from './drift';
import { longTail } from './longTail';
import { notes } from './notes';
import { oneReward } from './oneReward';
import { trueCredit } from './trueCredit';

/** By the name in their address. */
export const LESSONS: ReadonlyMap<string, Lesson> = new Map([
  ['one-reward', oneReward],
  ['notes', notes],
  ['drift', drift],
  ['long-tail', longTail],
  ['belief-traps', beliefTraps],
  ['true-credit', trueCredit],
]);
