/**
 * Unpacks the inlined wasm: a raw LZMA stream with lc = 3, lp = 0 and pb = 0, as `tools/bindgen` writes it.
 *
 * LZMA is a fifth smaller than gzip on this code, which is what keeps the library within its download budget. The
 * decoders on npm are several times this size, and this one only ever sees our own build's output.
 */

// Where each group of adaptive probabilities starts.
const IS_MATCH = 0;
const IS_REPEAT = 12;
const IS_NOT_LATEST = 24;
const IS_NOT_SECOND = 36;
const IS_NOT_THIRD = 48;
const IS_LONG = 60;
const SLOT = 72;
const NEAR = SLOT + 4 * 64;
const ALIGN = NEAR + 128;
const MATCH_LENGTH = ALIGN + 16;
const REPEAT_LENGTH = MATCH_LENGTH + 274;
const LITERAL = REPEAT_LENGTH + 274;

export function unpackLzma(input: Uint8Array, size: number): Uint8Array<ArrayBuffer> {
  const out = new Uint8Array(size);
  const odds = new Uint16Array(LITERAL + 8 * 0x300).fill(1024);
  // The range coder's range, code and read position. A typed array keeps them unboxed.
  const coder = Uint32Array.of(0xffffffff, (input[1] << 24) | (input[2] << 16) | (input[3] << 8) | input[4], 5);

  function refill(): void {
    coder[0] <<= 8;
    coder[1] = (coder[1] << 8) | input[coder[2]++];
  }
  function bit(at: number): number {
    const chance = odds[at];
    const bound = Math.imul(coder[0] >>> 11, chance) >>> 0;
    const one = coder[1] >= bound;
    odds[at] = one ? chance - (chance >> 5) : chance + ((2048 - chance) >> 5);
    coder[0] = one ? coder[0] - bound : bound;
    if (one) coder[1] -= bound;
    if (coder[0] < 1 << 24) refill();
    return one ? 1 : 0;
  }
  function evenBit(): number {
    coder[0] >>>= 1;
    const one = coder[1] >= coder[0];
    if (one) coder[1] -= coder[0];
    if (coder[0] < 1 << 24) refill();
    return one ? 1 : 0;
  }
  function tree(at: number, bits: number): number {
    let node = 1;
    while (node < 1 << bits) node = (node << 1) | bit(at + node);
    return node - (1 << bits);
  }
  function reversedTree(at: number, bits: number): number {
    let value = 0;
    for (let i = 0, node = 1; i < bits; i++) {
      node = (node << 1) | bit(at + node);
      value |= (node & 1) << i;
    }
    return value;
  }
  function length(at: number): number {
    if (!bit(at)) return 2 + tree(at + 2, 3);
    return bit(at + 1) ? 18 + tree(at + 18, 8) : 10 + tree(at + 10, 3);
  }
  function distance(matched: number): number {
    const slot = tree(SLOT + 64 * Math.min(matched - 2, 3), 6);
    if (slot < 4) return slot;
    const bits = (slot >> 1) - 1;
    let value = (2 | (slot & 1)) << bits;
    if (slot < 14) return value + reversedTree(NEAR + value - slot, bits);
    for (let i = bits - 1; i >= 4; i--) value += evenBit() << i;
    return value + reversedTree(ALIGN, 4);
  }
  /** After a match, the byte that would have continued it predicts the literal for as long as their bits agree. */
  function literal(previous: number, predicted: number): number {
    const at = LITERAL + 0x300 * (previous >> 5);
    let node = 1;
    for (let shift = 7; shift >= 0; shift--) {
      const expected = (predicted >> shift) & 1;
      node = (node << 1) | bit(at + node + (predicted < 0 ? 0 : (1 + expected) << 8));
      if ((node & 1) !== expected) predicted = -1;
    }
    return node & 255;
  }

  const recent = [0, 0, 0, 0];
  for (let at = 0, state = 0; at < size;) {
    if (!bit(IS_MATCH + state)) {
      out[at] = literal(at ? out[at - 1] : 0, state < 7 ? -1 : out[at - recent[0] - 1]);
      at++;
      state = state < 4 ? 0 : state < 10 ? state - 3 : state - 6;
      continue;
    }
    let count = 1;
    let rank = 3;
    let back: number;
    if (!bit(IS_REPEAT + state)) {
      count = length(MATCH_LENGTH);
      back = distance(count);
      state = state < 7 ? 7 : 10;
    } else {
      rank = !bit(IS_NOT_LATEST + state) ? 0 : !bit(IS_NOT_SECOND + state) ? 1 : 2 + bit(IS_NOT_THIRD + state);
      back = recent[rank];
      const single = rank === 0 && !bit(IS_LONG + state);
      if (!single) count = length(REPEAT_LENGTH);
      state = state >= 7 ? 11 : single ? 9 : 8;
    }
    for (; rank > 0; rank--) recent[rank] = recent[rank - 1];
    recent[0] = back;
    for (; count > 0; count--, at++) out[at] = out[at - back - 1];
  }
  return out;
}
