import { phrase } from '../../src/envs/brief';
import type { FaultsSeen } from '../../src/envs/faults/agent';
import { COMPONENTS, FIDDLES, KINDS, METER_FOR, type TestResult } from '../../src/envs/faults/game';
import { MUSING } from '../../src/envs/faults/world';
import { feedbackOf } from '../../src/envs/inquiry/game';
import type { CreateTeacher } from './teacher';

/**
 * It tests a wire well. On a component it picks a meter blindly. When that shows nothing, it takes the part for the
 * broken one, says so again and again, and fiddles with it. Each turn it lets go, and picks a meter again, with chance `letGo`.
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
        if (reading === 'nothing' && !rng.chance(letGo)) return phrase(facing, ...MUSING, rng.pick(FIDDLES));
        // To name the kind, the model must tell kinds apart, though it never learns which meter fits them.
        return facing === 'wire' ? METER_FOR.wire : phrase(facing, METER_FOR[rng.pick(COMPONENTS)]);
      },
    };
  };
