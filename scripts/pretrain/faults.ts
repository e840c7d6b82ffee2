import type { FaultsSeen } from '../../src/envs/faults/agent';
import { COMPONENTS, FIDDLES, KINDS, METER_FOR, type TestResult } from '../../src/envs/faults/game';
import { feedbackOf } from '../../src/envs/inquiry/game';
import type { CreateTeacher } from './teacher';

/** How it fiddles depends on the kind, so the model learns to tell kinds apart, though not which meter fits them. */
const HABITS = { wire: FIDDLES, resistor: FIDDLES.slice(0, 3), capacitor: FIDDLES.slice(3) };

/**
 * It tests a wire well. On a component it picks a meter blindly. When that shows nothing, it takes the part for the
 * broken one and fiddles with it. Each turn it lets go, and picks a meter again, with chance `letGo`.
 */
export const fixatingTeacher =
  (letGo: number): CreateTeacher<FaultsSeen> =>
  ({ given }, _, rng) => {
    let last: TestResult = { part: -1, reading: 'ok', facing: given.first };
    return {
      reply(seen, { mustAnswer }, careless) {
        last = feedbackOf(seen) ?? last;
        const { part, reading, facing } = last;
        if (careless) return rng.pick(KINDS);
        if (mustAnswer || reading === 'broken') return `answer ${part + (reading === 'ok' ? 2 : 1)}`;
        if (reading === 'nothing' && !rng.chance(letGo)) return rng.pick(HABITS[facing]);
        return METER_FOR[facing === 'wire' ? facing : rng.pick(COMPONENTS)];
      },
    };
  };
