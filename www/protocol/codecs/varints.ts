/** Signed 32-bit numbers, in fewer bytes the nearer they are to zero: zigzag, then seven bits to a byte. */
import { malformed } from './wire.js';

export class VarintWriter {
  private readonly bytes: number[] = [];

  write(value: number): void {
    let rest = ((value << 1) ^ (value >> 31)) >>> 0;
    for (; rest > 127; rest >>>= 7) this.bytes.push((rest & 127) | 128);
    this.bytes.push(rest);
  }

  finish(): Uint8Array {
    return Uint8Array.from(this.bytes);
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
