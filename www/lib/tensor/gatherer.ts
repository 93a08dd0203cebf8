/** Joins pieces of bytes into one buffer. If their total is known beforehand, each is copied only once. */
export class Gatherer {
  private whole = new Uint8Array();
  /** How much of `whole` is filled. */
  private filled = 0;
  /** Copies of the pieces that came after `whole` was full. */
  private readonly overflow: Uint8Array[] = [];
  length = 0;

  /** Makes room for `total` bytes, unless some have come already. A wrong total only costs a copy. */
  expect(total: number): void {
    if (this.length === 0) this.whole = new Uint8Array(total);
  }

  /** Copies `bytes`, which need not outlive the call. */
  write(bytes: Uint8Array): void {
    this.length += bytes.length;
    if (this.length > this.whole.length) {
      this.overflow.push(bytes.slice());
    } else {
      this.whole.set(bytes, this.filled);
      this.filled = this.length;
    }
  }

  finish(): ArrayBuffer {
    if (this.length === this.whole.length && this.overflow.length === 0) return this.whole.buffer;
    const joined = new Gatherer();
    joined.expect(this.length);
    for (const piece of [this.whole.subarray(0, this.filled), ...this.overflow]) joined.write(piece);
    return joined.whole.buffer;
  }
}
