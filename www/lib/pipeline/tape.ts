/** How models and results cross into the core and back. src/wasm/autotune/tape.rs has the layout. */

export class TapeWriter {
  private bytes = new Uint8Array(4096);
  private view = new DataView(this.bytes.buffer);
  private length = 0;
  private readonly encoder = new TextEncoder();

  reserve(size: number): void {
    if (this.length + size <= this.bytes.length) return;
    const larger = new Uint8Array(2 * (this.length + size));
    larger.set(this.bytes);
    this.bytes = larger;
    this.view = new DataView(larger.buffer);
  }

  integer(value: bigint): void {
    this.reserve(8);
    this.view.setBigInt64(this.length, value, true);
    this.length += 8;
  }

  number(value: number): void {
    this.reserve(8);
    this.view.setFloat64(this.length, value, true);
    this.length += 8;
  }

  text(value: string): void {
    this.reserve(8 + 3 * value.length);
    // Names are short and ASCII, and for those a loop is several times faster than the encoder.
    const start = this.length + 8;
    let written = 0;
    while (value.charCodeAt(written) < 0x80) this.bytes[start + written] = value.charCodeAt(written++);
    if (written < value.length) ({ written } = this.encoder.encodeInto(value, this.bytes.subarray(start)));
    this.number(written);
    this.length += written;
  }

  finish(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }
}

export class TapeReader {
  private readonly view: DataView;
  private offset = 0;
  /** The latest text of each length in bytes. */
  private readonly texts: string[] = [];
  private readonly decoder = new TextDecoder('utf-8', { ignoreBOM: true });

  constructor(private readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset);
  }

  integer(): bigint {
    // Most counters are 0, and sharing one bigint among them spares the garbage collector.
    return this.view.getBigInt64((this.offset += 8) - 8, true) || 0n;
  }

  number(): number {
    return this.view.getFloat64((this.offset += 8) - 8, true);
  }

  optional(): number | undefined {
    const value = this.number();
    return Number.isNaN(value) ? undefined : value;
  }

  flag(): boolean {
    return this.number() !== 0;
  }

  text(): string {
    const length = this.number();
    const start = (this.offset += length) - length;
    // Thousands of nodes share a few names, so each is decoded and stored once.
    const known = this.texts[length];
    let same = known?.length === length;
    for (let i = 0; same && i < length; i++) same = known.charCodeAt(i) === this.bytes[start + i];
    return same ? known : (this.texts[length] = this.decoder.decode(this.bytes.subarray(start, this.offset)));
  }

  list<Item>(read: () => Item): Item[] {
    const items = new Array<Item>(this.number());
    for (let i = 0; i < items.length; i++) items[i] = read();
    return items;
  }

  byId<Item>(read: () => Item): Record<string, Item> {
    const items: Record<string, Item> = {};
    for (let left = this.number(); left > 0; left--) items[String(this.integer())] = read();
    return items;
  }

  integers(): bigint[] {
    return this.list(() => this.integer());
  }
}
