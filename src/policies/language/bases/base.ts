import type { Architecture } from '../model';

/** What `npm run pretrain` writes beside the weights. */
export interface Card {
  architecture: Architecture;
  /** Of the weights, as little-endian float32. */
  sha256: string;
  /** How many tokens it was trained on, those of its trunk included. */
  tokens: number;
}

export interface Base extends Card {
  title: string;
  /** The environments, and the settings of theirs, that it has words for. */
  environments: string[];
  scope: string;
  /** Its data and its teacher, and so what is its own and what is not. */
  upbringing: string;
  /** What it does badly because its teacher was made to, in a sentence or two. */
  weakness?: string;
  /** A dynamic import, so that the weights load only when a run needs them. */
  weights(): Promise<{ default: string }>;
}

/** How a base was made, for wherever it is introduced. */
export function describeBase({ upbringing, weakness }: Base): string {
  return weakness ? `${upbringing} Its weakness was put there on purpose. ${weakness}` : upbringing;
}
