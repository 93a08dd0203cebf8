/** Signed 32-bit numbers, in fewer bytes the nearer they are to zero: zigzag, then seven bits to a byte. */
import { malformed } from './wire.js';

const LONGEST_BYTES = 5;

export class VarintWriter {
  private bytes = new Uint8Array(256);
  private length = 0;

  write(value: number): void {
    if (this.length + LONGEST_BYTES > this.bytes.length) {
      const larger = new Uint8Array(4 * this.bytes.length);
      larger.set(this.bytes);
      this.bytes = larger;
    }
    let rest = ((value << 1) ^ (value >> 31)) >>> 0;
    for (; rest > 127; rest >>>= 7) this.bytes[this.length++] = (rest & 127) | 128;
    this.bytes[this.length++] = rest;
  }

  finish(): Uint8Array {
    return this.bytes.slice(0, this.length);
  }
}

export class Varints {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  read(): number {
    let zigzag = 0;
    for (let shift = 0; this.at < this.bytes.length; shift += 7) {
      const byte = this.bytes[this.at++];
      zigzag |= (byte & 127) << shift;
      if (byte < 128) return (zigzag >>> 1) ^ -(zigzag & 1);
    }
    throw malformed('is cut short');
  }
}
