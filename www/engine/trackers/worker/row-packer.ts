/** Rows as `src/formats/trackers/rows.rs` takes them, and what it makes of them. */
import type { ReadProblem } from '../../workers/parse.js';

/** `Shape` there says what the columns are. */
export type Shape = 'scalar' | 'object' | 'system';

export interface Points {
  batches: [run: string, batch: Uint8Array][];
  notes: string[];
  problems: ReadProblem[];
}

export class RowPacker {
  length = 0;
  private room = new Uint8Array(64 << 10);
  private view = new DataView(this.room.buffer);

  get bytes(): Uint8Array {
    return this.room.subarray(0, this.length);
  }

  addNumber(number: number): void {
    const at = this.reserve(8);
    this.view.setFloat64(at, number, true);
  }

  addText(bytes: Uint8Array): void {
    const at = this.reserve(4 + bytes.length);
    this.view.setUint32(at, bytes.length, true);
    this.room.set(bytes, at + 4);
  }

  /** Gives where the bytes start. */
  private reserve(bytes: number): number {
    const at = this.length;
    this.length += bytes;
    if (this.length > this.room.length) {
      const room = new Uint8Array(2 * this.length);
      room.set(this.room);
      this.room = room;
      this.view = new DataView(room.buffer);
    }
    return at;
  }
}
