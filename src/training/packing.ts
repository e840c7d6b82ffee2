/**
 * The compact parts of a run file: the samples of a policy in training, and the tiny language model's weights. All of it
 * is exact, but for the weights that played a sample. docs/run-file.md has the format.
 */
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { gzipSync, strFromU8, strToU8 } from 'fflate';
import * as z from 'zod';
import { InputError } from '../core/errors';
import { gunzipped, statedLength } from '../core/gzip';
import { Rng } from '../core/rng';
import { storedGroup } from '../core/rolloutSchema';
import type { Model } from '../policies/contract';
import { BASES, loadBase, type BaseName } from '../policies/language/bases';
import { LANGUAGE_POLICY } from '../policies/language/model';
import type { Checkpoint } from './checkpoint';
import { each, type Stored } from './migrations';
import type { Run, Sample } from './run';

/**
 * A sample's weights only play on from it, so they are kept in whole steps from the base. That takes a tenth of the room,
 * and moves the policy by a KL of about 3e-5 a token, which is under 1% of what lies between two samples.
 */
const STEP = 0.003;
/** So that a small file cannot unpack to more than a tab can hold. */
const MOST_UNPACKED = 2 ** 29;

const bytesOf = (values: Float32Array): Uint8Array => new Uint8Array(values.slice().buffer);
const bitsOf = (values: Float32Array): Int32Array => new Int32Array(values.slice().buffer);
const gzipped = (bytes: Uint8Array, level: 1 | 9): string =>
  z.util.uint8ArrayToBase64(gzipSync(bytes, { level, mtime: 0 }));

/** For `JSON.stringify`. */
export const floatsInBase64 = (_: string, value: unknown): unknown =>
  value instanceof Float32Array ? z.util.uint8ArrayToBase64(bytesOf(value)) : value;

/** The differences from `reference`, with the sign in the lowest bit. Like bytes lie together, as the high ones are mostly 0. */
function packDifferences(values: Int32Array, reference: Int32Array, level: 1 | 9 = 1): string {
  const bytes = new Uint8Array(values.byteLength);
  values.forEach((value, at) => {
    const difference = (value - reference[at]) | 0;
    for (let byte = 0; byte < 4; byte++)
      bytes[byte * values.length + at] = ((difference << 1) ^ (difference >> 31)) >> (8 * byte);
  });
  return gzipped(bytes, level);
}

function unpackDifferences(bytes: Uint8Array, reference: Int32Array): Int32Array {
  if (bytes.length !== reference.byteLength) throw new Error('it has the wrong number of weights');
  return reference.map((value, at) => {
    let folded = 0;
    for (let byte = 0; byte < 4; byte++) folded |= bytes[byte * reference.length + at] << (8 * byte);
    return value + ((folded >>> 1) ^ -(folded & 1));
  });
}

/** A run is saved again and again, and its samples stay as they are. Their steps count from the sample before. */
const packedSamples = new WeakMap<Sample, { earlier?: Sample; packed: object }>();

/** Each weight rounds up from a threshold of its own. Rounding to the nearest would erase all of an early, small update. */
function stepsOf(sample: Sample | undefined, base: Float32Array): Int32Array {
  const weights = sample?.origin!.networks.policy.weights ?? base;
  const rng = new Rng(1);
  return new Int32Array(base.length).map((_, at) =>
    Math.floor((weights[at] - base[at]) / STEP + rng.uniform(0.01, 0.99)),
  );
}

function packSample(sample: Sample, earlier?: Sample, base?: Float32Array): object {
  const known = packedSamples.get(sample);
  if (known && known.earlier === earlier) return known.packed;
  const { update, group, credit, origin } = sample as Required<Sample>;
  const policy = { ...origin.networks.policy, ...(base && { weights: undefined }) };
  const content = {
    group: storedGroup(group),
    credit,
    origin: { ...origin, networks: { ...origin.networks, policy } },
  };
  const packed = {
    update,
    packed: gzipped(strToU8(JSON.stringify(content, floatsInBase64)), 9),
    steps: base && packDifferences(stepsOf(sample, base), stepsOf(earlier, base), 9),
    follows: base && earlier?.update,
  };
  packedSamples.set(sample, { earlier, packed });
  return packed;
}

function packCheckpoint(checkpoint: Checkpoint): object {
  const { policy, base, stale } = checkpoint;
  const [bits, zeros] = [bitsOf(base.weights), new Int32Array(base.weights.length)];
  const fromBase = (model: Model): object => ({
    ...model,
    weights: { fromBase: packDifferences(bitsOf(model.weights), bits) },
  });
  const hash = bytesToHex(sha256(bytesOf(base.weights)));
  const shipped = Object.keys(BASES).find((name) => BASES[name as BaseName].sha256 === hash);
  return {
    ...checkpoint,
    base: shipped ? { ...base, weights: { shipped } } : base,
    policy: {
      ...policy,
      network: fromBase(policy.network),
      momentum: { fromZero: packDifferences(bitsOf(policy.momentum), zeros) },
      variance: { fromZero: packDifferences(bitsOf(policy.variance), zeros) },
    },
    stale: stale.map(fromBase),
  };
}

/** `stored` is the run with plain samples. Those of an LLM or a person stay so, for other programs to read. */
export function packRun({ checkpoint, samples }: Run, stored: Stored): object {
  const base = checkpoint?.base.kind === LANGUAGE_POLICY ? checkpoint.base.weights : undefined;
  return {
    ...stored,
    ...(base && { checkpoint: packCheckpoint(checkpoint!) }),
    samples: samples.map((sample, index) => {
      const earlier = samples.slice(0, index).findLast(({ origin }) => origin);
      return sample.origin ? packSample(sample, earlier, base) : stored.samples[index];
    }),
  };
}

/** It trusts nothing, and throws on what it cannot unpack. The schema checks the rest. */
export async function unpackRun(file: Stored): Promise<Stored> {
  let room = MOST_UNPACKED;
  const unpacked = (text: string): Uint8Array => {
    const bytes = z.util.base64ToUint8Array(text);
    room -= statedLength(bytes);
    if (room < 0) throw new Error(`it would unpack to more than ${MOST_UNPACKED / 2 ** 20} MB`);
    return gunzipped(bytes);
  };
  const floats = (text: string, reference: Int32Array): Float32Array =>
    new Float32Array(unpackDifferences(unpacked(text), reference).buffer);

  let { checkpoint } = file;
  let base: Float32Array = new Float32Array(0);
  if (checkpoint?.policy?.momentum?.fromZero !== undefined) {
    const { policy, stale } = checkpoint;
    const { weights } = checkpoint.base;
    if (weights.shipped !== undefined && !Object.hasOwn(BASES, weights.shipped))
      throw new InputError(
        `This run file needs a base model, "${weights.shipped}", that this version lacks.`,
      );
    base = weights.shipped
      ? (await loadBase(weights.shipped)).weights
      : new Float32Array(z.util.base64ToUint8Array(weights).buffer);
    const [bits, zeros] = [bitsOf(base), new Int32Array(base.length)];
    const fromBase = (model: Stored): Stored => ({ ...model, weights: floats(model.weights.fromBase, bits) });
    checkpoint = {
      ...checkpoint,
      base: { ...checkpoint.base, weights: base },
      policy: {
        ...policy,
        network: fromBase(policy.network),
        momentum: floats(policy.momentum.fromZero, zeros),
        variance: floats(policy.variance.fromZero, zeros),
      },
      stale: stale.map(fromBase),
    };
  }

  let steps: Int32Array = new Int32Array(base.length);
  let earlier: number | undefined;
  const samples = each(file.samples, (sample) => {
    if (sample.packed === undefined) return sample;
    const content = JSON.parse(strFromU8(unpacked(sample.packed)));
    if (sample.steps !== undefined) {
      if (sample.follows !== undefined && sample.follows !== earlier)
        throw new Error(
          `the sample of update ${sample.update} needs that of update ${sample.follows} before it`,
        );
      earlier = sample.update;
      steps = unpackDifferences(unpacked(sample.steps), steps);
      content.origin.networks.policy.weights = base.map((weight, at) => weight + steps[at] * STEP);
    }
    return { update: sample.update, ...content };
  });
  return { ...file, checkpoint, samples };
}
