/** A growing matrix of feature rows, in a network's column order. */
export class RowLog {
  count = 0;
  private values: Float32Array;

  constructor(private readonly width: number) {
    this.values = new Float32Array(256 * width);
  }

  append(row: Float32Array, columns: Int32Array): void {
    const start = this.count++ * this.width;
    if (start === this.values.length) {
      const grown = new Float32Array(2 * start);
      grown.set(this.values);
      this.values = grown;
    }
    this.values[start] = 1;
    for (let feature = 0; feature < columns.length; feature++) {
      if (columns[feature] >= 0) this.values[start + columns[feature]] = row[feature];
    }
  }

  rows(): Float32Array {
    return this.values.slice(0, this.count * this.width);
  }
}
