/** A map from two 32-bit integers to a third. A Map would need a string or a boxed number for each key. */
export class Pairs {
  /** Three numbers a slot: the pair, and its value plus 2, so that 0 marks a free slot. */
  private slots = new Int32Array(3 * 1024);
  private mask = 1023;
  private size = 0;

  private slotOf(a: number, b: number): number {
    const { slots, mask } = this;
    const mixed = Math.imul(Math.imul(a, 0x9e3779b1) ^ b, 0x85ebca6b);
    for (let place = mixed ^ (mixed >>> 15); ; place++) {
      const slot = 3 * (place & mask);
      if (slots[slot + 2] === 0 || (slots[slot] === a && slots[slot + 1] === b)) return slot;
    }
  }

  get(a: number, b: number): number | undefined {
    const held = this.slots[this.slotOf(a, b) + 2];
    return held === 0 ? undefined : held - 2;
  }

  /** For a pair that is new. The value is at least −1. */
  add(a: number, b: number, value: number): number {
    if (2 * ++this.size > this.mask) this.grow();
    this.put(a, b, value + 2);
    return value;
  }

  private put(a: number, b: number, held: number): void {
    const slot = this.slotOf(a, b);
    this.slots[slot] = a;
    this.slots[slot + 1] = b;
    this.slots[slot + 2] = held;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    this.mask = 2 * this.mask + 1;
    for (let slot = 0; slot < old.length; slot += 3)
      if (old[slot + 2] !== 0) this.put(old[slot], old[slot + 1], old[slot + 2]);
  }
}
