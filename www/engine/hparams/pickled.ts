/** What PyYAML writes for Python's objects, turned into the plain values that they stand for. */
import { fromBase64 } from '../../base/base64.js';

const NUMPY: Record<string, (view: DataView) => number | boolean> = {
  f8: (view) => view.getFloat64(0, true),
  f4: (view) => view.getFloat32(0, true),
  i8: (view) => Number(view.getBigInt64(0, true)),
  i4: (view) => view.getInt32(0, true),
  b1: (view) => view.getUint8(0) > 0,
};

/** From its dtype and its bytes in base64. Nothing if it is of another dtype, or is malformed. */
function numpyScalar(dtype: unknown, base64: string): number | boolean | undefined {
  const name = (dtype as { args?: unknown[] } | null)?.args?.[0];
  if (typeof name !== 'string' || !Object.hasOwn(NUMPY, name)) return undefined;
  try {
    return NUMPY[name](new DataView(fromBase64(base64).buffer));
  } catch (error) {
    // Too few bytes, or not base64. The caller then shows the arguments as they were written.
    if (error instanceof RangeError || (error as Error).name === 'InvalidCharacterError') return undefined;
    throw error;
  }
}

const isText = (value: unknown): value is string => typeof value === 'string' && value.length < 256;

/** `tag` is one such as `!!python/object/apply:pathlib.PosixPath`, and `value` is what it wraps. */
export function unpickle(tag: string, value: object): unknown {
  if (tag === '!!set') return Object.keys(value);
  if (!tag.startsWith('!!python/object/')) return value;
  if (!Array.isArray(value)) return (value as { dictitems?: unknown }).dictitems ?? value;
  // The arguments of the constructor. An alias can repeat a long one, so lengths are bounded.
  const [first, second] = value as unknown[];
  if (tag.endsWith('multiarray.scalar') && isText(second)) return numpyScalar(first, second) ?? value;
  if (tag.endsWith('Path') && value.every(isText)) return value.join('/').replace(/^\/\//, '/');
  const isPair = (pair: unknown) => Array.isArray(pair) && !(pair[0] instanceof Object);
  if (tag.endsWith('OrderedDict') && Array.isArray(first) && first.length < 1024 && first.every(isPair))
    return Object.fromEntries(first);
  return value.length === 1 ? first : value;
}
