/** What PyYAML writes for Python's objects, turned into the plain values that they stand for. */

const NUMPY: Record<string, (view: DataView) => number | boolean> = {
  f8: (view) => view.getFloat64(0, true),
  f4: (view) => view.getFloat32(0, true),
  i8: (view) => Number(view.getBigInt64(0, true)),
  i4: (view) => view.getInt32(0, true),
  b1: (view) => view.getUint8(0) > 0,
};

/** From its dtype and its bytes in base64. */
function numpyScalar([dtype, data]: unknown[]): unknown {
  try {
    const bytes = Uint8Array.from(atob(data as string), (character) => character.charCodeAt(0));
    const [name] = (dtype as { args: unknown[] }).args;
    return Object.entries(NUMPY).find(([known]) => known === name)?.[1](new DataView(bytes.buffer));
  } catch {
    return undefined;
  }
}

const isText = (value: unknown): value is string => typeof value === 'string' && value.length < 256;

/** `tag` is one such as `!!python/object/apply:pathlib.PosixPath`, and `value` is what it wraps. */
export function unpickle(tag: string, value: object): unknown {
  if (tag === '!!set') return Object.keys(value);
  if (!tag.startsWith('!!python/object/')) return value;
  if (!Array.isArray(value)) return (value as { dictitems?: unknown }).dictitems ?? value;
  // The arguments of the constructor. An alias can repeat a long one, so lengths are bounded.
  const [first] = value as unknown[];
  if (tag.endsWith('multiarray.scalar')) return (isText(value[1]) ? numpyScalar(value) : undefined) ?? value;
  if (tag.endsWith('Path') && value.every(isText)) return value.join('/').replace(/^\/\//, '/');
  const isPair = (pair: unknown) => Array.isArray(pair) && !(pair[0] instanceof Object);
  if (tag.endsWith('OrderedDict') && Array.isArray(first) && first.length < 1024 && first.every(isPair))
    return Object.fromEntries(first);
  return value.length === 1 ? first : value;
}
