/** What the language model records: the tokens of each task, and which of them it wrote. */
import { joined } from '../../core/math';
import type { Decisions } from '../contract';

export interface Context {
  tokens: number[];
  /** The positions of the tokens that it wrote. All others are masked. */
  written: number[];
  logProbs: number[];
}

/** Contexts as flat arrays. */
export interface Contexts extends Decisions {
  tokens: Int32Array;
  /** Per context, how many tokens it has, and how many of them were written. */
  lengths: Int32Array;
  counts: Int32Array;
  /** Per decision, its position in its context. */
  written: Int32Array;
}

/** Nothing is learned from what follows a context's last decision, so that is dropped. */
export function packContexts(all: Context[]): Contexts {
  const contexts = all.filter(({ written }) => written.length > 0);
  const lengths = Int32Array.from(contexts, ({ written }) => written.at(-1)! + 1);
  const pack = <Values extends Int32Array | Float32Array>(
    Kind: new (values: number[]) => Values,
    part: (context: Context, index: number) => number[],
  ): Values => joined([new Kind([]), ...contexts.map((context, index) => new Kind(part(context, index)))]);
  return {
    tokens: pack(Int32Array, ({ tokens }, index) => tokens.slice(0, lengths[index])),
    lengths,
    counts: Int32Array.from(contexts, ({ written }) => written.length),
    written: pack(Int32Array, ({ written }) => written),
    logProb: pack(Float32Array, ({ logProbs }) => logProbs),
  };
}

export function joinContexts(parts: Contexts[]): Contexts {
  return {
    tokens: joined(parts.map(({ tokens }) => tokens)),
    lengths: joined(parts.map(({ lengths }) => lengths)),
    counts: joined(parts.map(({ counts }) => counts)),
    written: joined(parts.map(({ written }) => written)),
    logProb: joined(parts.map(({ logProb }) => logProb)),
  };
}

/** The contexts that hold decisions `from` up to `to`, both of which must lie between contexts. */
export function sliceContexts(
  { tokens, lengths, counts, written, logProb }: Contexts,
  from: number,
  to: number,
): Contexts {
  let [context, token, decision] = [0, 0, 0];
  const advanceTo = (border: number): [number, number] => {
    for (; decision < border; context++)
      [token, decision] = [token + lengths[context], decision + counts[context]];
    return [context, token];
  };
  const [[first, firstToken], [end, endToken]] = [advanceTo(from), advanceTo(to)];
  return {
    tokens: tokens.slice(firstToken, endToken),
    lengths: lengths.slice(first, end),
    counts: counts.slice(first, end),
    written: written.slice(from, to),
    logProb: logProb.slice(from, to),
  };
}
