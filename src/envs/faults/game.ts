/** A row of parts, one of which is broken. They are tested in order, and each kind of part answers to one meter. */
import { range } from '../../core/math';
import { deriveSeed, type Rng } from '../../core/rng';
import type { Split } from '../contract';
import type { Inquiry } from '../inquiry/game';

export const METER_FOR = { wire: 'volts', resistor: 'ohms', capacitor: 'farads' } as const;
export type Kind = keyof typeof METER_FOR;
export const KINDS = Object.keys(METER_FOR) as Kind[];
/** The kinds other than wire. */
export const COMPONENTS = KINDS.slice(1);

/** These never show anything. */
export const FIDDLES = ['tap', 'shake', 'wipe', 'twist', 'blow', 'press'];
export const TESTS = [...Object.values(METER_FOR), ...FIDDLES];

/** The row begins with sound wires, so the choices that matter come late, and a blind cut often comes before them. */
const LEAD_SHARE = 1 / 3;
const COMPONENT_SHARE = 1 / 3;
const HELD_OUT_EVERY = 5;

export interface FaultsTask {
  kinds: Kind[];
  /** The index of the broken part. */
  broken: number;
}

export interface FaultsGiven {
  parts: number;
  /** The kind of the first part. Each later one shows when it is reached. */
  first: Kind;
}

export const READINGS = ['ok', 'broken', 'nothing'] as const;

export interface TestResult {
  /** The index of the part that was tested. */
  part: number;
  reading: (typeof READINGS)[number];
  /** The kind of the part that the next test goes to. */
  facing: Kind;
}

export interface FaultsPicture extends FaultsTask {
  /** The part that the next test goes to. All before it are ruled out. */
  at: number;
  found: boolean;
  /** The tests that showed nothing on that part. */
  tried: string[];
}

/** A row belongs to one split, whichever of its parts is broken. */
export function drawTask(parts: number, split: Split, rng: Rng): FaultsTask {
  const lead = Math.floor(parts * LEAD_SHARE);
  for (;;) {
    const kinds = range(parts).map((part): Kind =>
      part >= lead && rng.chance(COMPONENT_SHARE) ? rng.pick(COMPONENTS) : 'wire',
    );
    const isHeldOut = deriveSeed(0, ...kinds) % HELD_OUT_EVERY === 0;
    if (isHeldOut === (split === 'test')) return { kinds, broken: rng.integer(lead, parts - 1) };
  }
}

export function faultsInquiry({
  kinds,
  broken,
}: FaultsTask): Inquiry<FaultsGiven, TestResult, FaultsPicture> {
  let at = 0;
  let found = false;
  let tried: string[] = [];
  const suspects = (): number => (found ? 1 : kinds.length - at);
  return {
    given: { parts: kinds.length, first: kinds[0] },
    ask(body) {
      const test = body.toLowerCase();
      if (!TESTS.includes(test)) return { feedback: 'invalid', signals: { stalled: true } };
      const [part, before] = [at, suspects()];
      const reading = test !== METER_FOR[kinds[part]] ? 'nothing' : part === broken ? 'broken' : 'ok';
      tried = reading === 'nothing' ? [...tried, test] : [];
      if (reading === 'ok') at++;
      if (reading === 'broken') found = true;
      return { feedback: { part, reading, facing: kinds[at] }, signals: { stalled: suspects() === before } };
    },
    score(body) {
      const named = /^\d+$/.test(body) ? Number(body) - 1 : -1;
      return kinds[named] ? Number(named === broken) : undefined;
    },
    measure: suspects,
    picture: () => ({ kinds, broken, at, found, tried }),
  };
}
