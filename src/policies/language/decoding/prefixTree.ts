import { sum } from '../../../core/math';
import type { Request } from './decoder';

/** Stands for the empty context, and for no row. */
const ROOT = 0;

/** The contexts of one call, laid end to end, each with room for what it may write. */
export interface Paths {
  /** Per place: its row of the cache, and its token. */
  rows: Int32Array;
  tokens: Int32Array;
  /** Per request, the place at which its context begins. */
  starts: number[];
  /** The start and the position of each token that the cache lacks. A context's last token is left to the writer. */
  unread: [start: number, position: number][];
}

const placesFor = (requests: Request[]): number =>
  sum(requests.map(({ tokens, most }) => tokens.length + most));

/** Which row of a key-value cache belongs to which prefix. Contexts that begin alike share those rows. */
export class PrefixTree {
  private readonly tokenOf: Int32Array;
  private readonly firstChild: Int32Array;
  private readonly nextSibling: Int32Array;
  private size = ROOT + 1;

  constructor(private readonly capacity: number) {
    this.tokenOf = new Int32Array(capacity);
    this.firstChild = new Int32Array(capacity);
    this.nextSibling = new Int32Array(capacity);
  }

  hasRoomFor(requests: Request[]): boolean {
    return this.size + placesFor(requests) <= this.capacity;
  }

  /** A row that no prefix leads to yet. */
  reserve(): number {
    return this.size++;
  }

  /** The row of a place in a context. If that prefix is new, it gets `spare` or else a fresh row. */
  visit({ rows, tokens }: Paths, start: number, position: number, spare?: number): number {
    const parent = position > 0 ? rows[start + position - 1] : ROOT;
    const token = tokens[start + position];
    let row = this.firstChild[parent];
    while (row !== ROOT && this.tokenOf[row] !== token) row = this.nextSibling[row];
    if (row === ROOT) {
      row = spare ?? this.reserve();
      this.tokenOf[row] = token;
      this.nextSibling[row] = this.firstChild[parent];
      this.firstChild[parent] = row;
    }
    return (rows[start + position] = row);
  }

  /** The caller must fill the rows of the unread tokens, as the tree counts them as cached from now on. */
  locate(requests: Request[], longest: number): Paths {
    if (requests.some(({ tokens, most }) => tokens.length + most > longest))
      throw new Error(`A context grew past ${longest} tokens.`);
    const places = placesFor(requests);
    const paths: Paths = {
      rows: new Int32Array(places),
      tokens: new Int32Array(places),
      starts: [],
      unread: [],
    };
    let start = 0;
    for (const { tokens, most } of requests) {
      paths.starts.push(start);
      paths.tokens.set(tokens, start);
      const firstNew = this.size;
      for (let position = 0; position < tokens.length - 1; position++)
        if (this.visit(paths, start, position) >= firstNew) paths.unread.push([start, position]);
      start += tokens.length + most;
    }
    return paths;
  }
}
