// Property tests are seeded and quick, unless TENSORPANE_FUZZ_SECONDS asks for a search.
import fc from 'fast-check';

const seconds = Number(process.env.TENSORPANE_FUZZ_SECONDS);

/** For `fc.assert`. `share` is this property's part of its file's time. A failure prints the seed that repeats it. */
export function settings(share = 1, numRuns = 100) {
  if (!seconds) return { seed: 20240229, numRuns };
  return { numRuns: Infinity, interruptAfterTimeLimit: 1000 * seconds * share };
}

/** One of `samples` (Buffers), with a few of its bytes overwritten by, or extended with, `pieces`, or removed. */
export function mutationsOf(samples, pieces) {
  const edit = fc.tuple(fc.noBias(fc.nat()), pieces, fc.constantFrom('over', 'over', 'insert', 'remove'));
  const apply = (bytes, [position, given, how]) => {
    const [at, piece] = [position % (bytes.length + 1), Buffer.from(given)];
    const rest = bytes.subarray(how === 'insert' ? at : at + piece.length);
    return Buffer.concat([bytes.subarray(0, at), ...(how === 'remove' ? [] : [piece]), rest]);
  };
  const edits = fc.array(edit, { minLength: 1, maxLength: 4 });
  return fc.tuple(fc.constantFrom(...samples), edits).map(([sample, list]) => list.reduce(apply, sample));
}

/** What JavaScript says when code trips over its input, as opposed to a message of ours. */
export const ACCIDENT =
  /cannot read prop|is not a function|is not iterable|out of bounds|outside the bounds|invalid (typed )?array|invalid code point|invalid string length|call stack|cannot convert|malformed|crashed/i;
