/** The same rows with their repeats written out: one for each entry of `rowOf`. */
export function gatherRows(rows: Float32Array, rowOf: ArrayLike<number>, width: number): Float32Array {
  const gathered = new Float32Array(rowOf.length * width);
  for (let index = 0; index < rowOf.length; index++) {
    const from = rowOf[index] * width;
    for (let column = 0; column < width; column++) gathered[index * width + column] = rows[from + column];
  }
  return gathered;
}

function doubled(values: Int32Array): Int32Array {
  const grown = new Int32Array(2 * values.length);
  grown.set(values);
  return grown;
}

const FIRST_CAPACITY = 64;

/**
 * The distinct feature rows met so far, in order of first appearance. Most tasks repeat a few rows
 * thousands of times, so this spares the rollouts and the learner most of their arithmetic.
 * Numbers are handled as their float32 bits, which hash and compare as integers.
 */
export class RowLog {
  count = 0;
  /** One row after another, then room to grow. */
  matrix: Float32Array;
  private bits: Int32Array;
  private hashes: Int32Array = new Int32Array(FIRST_CAPACITY);
  private filled: Int32Array = new Int32Array(FIRST_CAPACITY);
  /** An open-addressed hash table of row numbers plus 1, never more than half full. */
  private places = new Int32Array(2 * FIRST_CAPACITY);

  /** The row being looked up, as its features that are not 0. */
  private readonly columns: Int32Array;
  private readonly values: Float32Array;
  private readonly valueBits: Int32Array;

  constructor(private readonly width: number) {
    this.bits = new Int32Array(FIRST_CAPACITY * width);
    this.matrix = new Float32Array(this.bits.buffer);
    this.columns = new Int32Array(width);
    this.values = new Float32Array(width);
    this.valueBits = new Int32Array(this.values.buffer);
  }

  /**
   * The number of the row at `start`, which is added if it is new. `columns` says where each of its
   * features belongs, or −1 for nowhere. Column 0 is the bias, and is always 1.
   */
  find(row: Float32Array, columns: Int32Array, start = 0): number {
    let filled = 0;
    let hash = 0;
    for (let feature = 0; feature < columns.length; feature++) {
      const value = row[start + feature];
      if (value === 0 || columns[feature] <= 0) continue;
      this.columns[filled] = columns[feature];
      this.values[filled] = value;
      const bits = this.valueBits[filled++];
      const mixed = Math.imul(bits ^ (bits >>> 15) ^ Math.imul(columns[feature], 0x9e3779b9), 0x21f0aaad);
      // A sum, so that the order in which a feature set lists its features does not matter.
      hash = (hash + (mixed ^ (mixed >>> 15))) | 0;
    }

    const last = this.places.length - 1;
    let place = hash & last;
    for (; this.places[place] !== 0; place = (place + 1) & last) {
      const known = this.places[place] - 1;
      if (this.hashes[known] === hash && this.matches(known, filled)) return known;
    }
    return this.add(place, hash, filled);
  }

  rows(): Float32Array {
    return this.matrix.slice(0, this.count * this.width);
  }

  private matches(known: number, filled: number): boolean {
    for (let entry = 0; entry < filled; entry++) {
      if (this.bits[known * this.width + this.columns[entry]] !== this.valueBits[entry]) return false;
    }
    return this.filled[known] === filled;
  }

  private add(place: number, hash: number, filled: number): number {
    const added = this.count++;
    const start = added * this.width;
    this.matrix[start] = 1;
    for (let entry = 0; entry < filled; entry++)
      this.bits[start + this.columns[entry]] = this.valueBits[entry];
    this.hashes[added] = hash;
    this.filled[added] = filled;
    this.places[place] = added + 1;
    if (this.count === this.hashes.length) this.grow();
    return added;
  }

  private grow(): void {
    this.bits = doubled(this.bits);
    this.matrix = new Float32Array(this.bits.buffer);
    this.hashes = doubled(this.hashes);
    this.filled = doubled(this.filled);
    this.places = new Int32Array(2 * this.places.length);
    const last = this.places.length - 1;
    for (let known = 0; known < this.count; known++) {
      let place = this.hashes[known] & last;
      while (this.places[place] !== 0) place = (place + 1) & last;
      this.places[place] = known + 1;
    }
  }
}
