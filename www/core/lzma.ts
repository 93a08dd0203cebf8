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

/** Returns a function that fills `out` at least as far as it is asked to. */
export function lzmaUnpacker(input: Uint8Array, out: Uint8Array): (end: number) => void {
  const odds = new Uint16Array(LITERAL + 8 * 0x300).fill(1024);
  // The range coder's range, code and read position. A typed array keeps them unboxed. The first two are unsigned.
  const coder = Int32Array.of(-1, (input[1] << 24) | (input[2] << 16) | (input[3] << 8) | input[4], 5);

  function evenBit(): number {
    coder[0] >>>= 1;
    const one = +(coder[1] >>> 0 >= coder[0]);
    coder[1] -= coder[0] & -one;
    if (coder[0] >>> 24 === 0) {
      coder[0] <<= 8;
      coder[1] = (coder[1] << 8) | input[coder[2]++];
    }
    return one;
  }
  /**
   * Reads `bits` bits, each with odds that depend on those before it. For a literal after a match, the byte that would
   * have continued the match is `predicted`, and chooses the odds for as long as their bits agree.
   *
   * Nearly all the time goes here, so the coder is kept in locals, and masks stand in for branches.
   */
  function tree(at: number, bits: number, predicted = -1): number {
    let range = coder[0];
    let code = coder[1];
    let node = 1;
    let agreeing = ~predicted >> 31;
    for (let shift = bits - 1; shift >= 0; shift--) {
      const expected = (predicted >> shift) & 1;
      const index = at + node + (((1 + expected) << 8) & agreeing);
      const chance = odds[index];
      const bound = Math.imul(range >>> 11, chance);
      const one = +(code >>> 0 >= bound >>> 0);
      odds[index] = chance + (((2048 - chance) >> 5) & (one - 1)) - ((chance >> 5) & -one);
      range = (bound + ((range - bound - bound) & -one)) | 0;
      code = (code - (bound & -one)) | 0;
      if (range >>> 24 === 0) {
        range <<= 8;
        code = (code << 8) | input[coder[2]++];
      }
      node = (node << 1) | one;
      agreeing &= (one ^ expected) - 1;
    }
    coder[0] = range;
    coder[1] = code;
    return node - (1 << bits);
  }
  const bit = (at: number) => tree(at - 1, 1);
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

  const recent = [0, 0, 0, 0];
  let [filled, lastState] = [0, 0];
  return (end) => {
    let at = filled;
    let state = lastState;
    while (at < end) {
      if (!bit(IS_MATCH + state)) {
        out[at] = tree(LITERAL + 0x300 * (at && out[at - 1] >> 5), 8, state < 7 ? -1 : out[at - recent[0] - 1]);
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
    [filled, lastState] = [at, state];
  };
}
