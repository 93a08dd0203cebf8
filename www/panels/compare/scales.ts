/** Finds the scale and zero point of each quantised array, and applies them. */
import { messageOf } from '../../base/errors.js';
import { shapeText } from '../../lib/tensor/check.js';
import { dequantise, extentOf } from '../../lib/tensor/comparison.js';
import { toFloat64Array } from '../../lib/tensor/create.js';
import { isInteger, isReal } from '../../lib/tensor/dtype.js';
import type { DType, Tensor } from '../../lib/tensor/types.js';
import { type Entry, isUnreadable, type Side, WHOLE } from './load.js';
import { isLabelName, type Parameter, parameterOf, plainName } from './names.js';

/** A parameter under such a name is for the only integer array. */
const ANY_OUTPUT = ['', 'output', 'out', 'y'];

/** What the user says of one array of one source. */
export interface Answer {
  source: string;
  output: string;
  scale?: number;
  zeroPoint?: number;
  axis?: number;
}

/** One array of a side, in real numbers if its scale is known. */
export interface Held {
  name: string;
  /** By sample. */
  pieces: Map<string, Entry>;
  /** As stored. */
  dtype?: DType;
  answer?: Answer;
  /** The names of the arrays that gave its parameters. */
  from: Partial<Record<Parameter['kind'], string>>;
  /** What each scale is for, if any was applied. */
  scaledBy?: 'tensor' | 'sample' | 'channel';
  /** The axes that its scales could run along, if there are several. */
  axes?: number[];
  /** Why the scale that it has is of no use. */
  misfit?: string;
}

const single = (value: number): Tensor => ({ dtype: 'float64', shape: [], data: Float64Array.of(value) });
const firstOf = (pieces: Map<string, Entry>) =>
  [...pieces.values()].find((entry): entry is Tensor => !isUnreadable(entry));

/** The side's arrays, less those that are parameters of others. */
export function realArrays(side: Side, answers: readonly Answer[]): Map<string, Held> {
  const parameters = [...side.arrays.keys()].flatMap((name) => {
    const parameter = parameterOf(name);
    return parameter ? [{ name, ...parameter }] : [];
  });
  const isQuantised = (name: string) => isInteger(firstOf(side.arrays.get(name)!)?.dtype ?? 'bool');
  const integers = [...side.arrays.keys()].filter(
    (name) => isQuantised(name) && !parameterOf(name) && !isLabelName(name),
  );
  const narrow = integers.filter((name) => /int(8|16)$/.test(firstOf(side.arrays.get(name)!)!.dtype));
  const only = narrow.length === 1 ? narrow[0] : undefined;

  const arrays = new Map<string, Held>();
  for (const [name, pieces] of side.arrays) {
    const first = firstOf(pieces);
    const plain = plainName(name);
    const own = parameters.filter(({ owner }) => owner === plain && (owner !== '' || name === only));
    const unowned = name === only ? parameters.filter(({ owner }) => ANY_OUTPUT.includes(owner)) : [];
    // Integers are often saved as floats, and floats that were dequantised already are often saved with their scale.
    const takesScale =
      own.length + unowned.length > 0 && first && isReal(first.dtype) && !parameterOf(name) && holdsIntegers(pieces);
    const from = takesScale ? Object.fromEntries([...unowned, ...own].map(({ kind, name }) => [kind, name])) : {};
    const answer = answers.find(({ source, output }) => source === side.files.id && output === name);
    arrays.set(name, applyScales(side, { name, pieces, dtype: first?.dtype, answer, from }));
  }
  for (const { from } of [...arrays.values()]) for (const name of Object.values(from)) arrays.delete(name);
  return arrays;
}

function holdsIntegers(pieces: Map<string, Entry>): boolean {
  const isWhole = (tensor: Tensor) => isInteger(tensor.dtype) || !isReal(tensor.dtype) || extentOf(tensor).whole;
  return [...pieces.values()].every((entry) => isUnreadable(entry) || isWhole(entry));
}

function applyScales(side: Side, held: Held): Held {
  const { from, answer } = held;
  if (!from.scale && !from.pair && answer?.scale === undefined) return held;
  const scaled: Held = { ...held, pieces: new Map() };
  let reason: string | undefined;
  for (const [sample, entry] of held.pieces) {
    const parameter = (kind: Parameter['kind']) => {
      const pieces = side.arrays.get(from[kind] ?? '');
      const found = from[kind] && (pieces?.get(sample) ?? pieces?.get(WHOLE) ?? { reason: 'it is missing' });
      if (!found) return undefined;
      if (isUnreadable(found)) throw new Error(`${from[kind]} cannot be read: ${found.reason}`);
      return found;
    };
    try {
      scaled.pieces.set(sample, isUnreadable(entry) ? entry : realPiece(entry, parameter, scaled));
    } catch (error) {
      reason = messageOf(error);
      scaled.pieces.set(sample, { reason });
    }
  }
  if (!scaled.scaledBy) return { ...held, axes: scaled.axes, misfit: reason };
  const isOwnScale =
    side.samples && !side.arrays.get(from.scale ?? from.pair ?? '')?.has(WHOLE) && answer?.scale === undefined;
  // In a sample's own file, the first axis does not run over samples.
  if (side.samples && scaled.scaledBy === 'sample') scaled.scaledBy = 'channel';
  if (isOwnScale && scaled.scaledBy === 'tensor') scaled.scaledBy = 'sample';
  return scaled;
}

/** Notes in `held` how it was scaled. Throws if the parameters do not fit. */
function realPiece(stored: Tensor, parameter: (kind: Parameter['kind']) => Tensor | undefined, held: Held): Tensor {
  const { answer } = held;
  const isTyped = answer?.scale !== undefined;
  const pair = isTyped ? undefined : parameter('pair');
  const [pairedScale, pairedZero] = pair?.data.length === 2 ? Array.from(toFloat64Array(pair), single) : [];
  const scale = isTyped ? single(answer.scale!) : (parameter('scale') ?? pairedScale);
  const typedZero = answer?.zeroPoint === undefined ? undefined : single(answer.zeroPoint);
  const zeroPoint = typedZero ?? (isTyped ? undefined : (parameter('zeroPoint') ?? pairedZero)) ?? single(0);
  // TFLite gives an array that is not quantised a scale of 0, or an empty list of them.
  const extent = scale && extentOf(scale);
  if (!scale || !(extent.highest > 0) || extent.lowest < 0) throw new Error('its scale is not a positive number');

  const axisTensor = parameter('axis');
  const axis = answer?.axis ?? (axisTensor ? toFloat64Array(axisTensor)[0] : undefined);
  const placed = (given: Tensor): Tensor => {
    const starts = placements(given.shape, stored.shape);
    const named = axis === undefined ? undefined : (axis + stored.shape.length) % stored.shape.length;
    if (starts.length > 1 && !axisTensor) held.axes = starts;
    const start = starts.length === 1 ? starts[0] : starts.find((start) => start === named);
    if (start === undefined) {
      const fit = starts.length ? 'fits several axes of' : 'does not fit';
      throw new Error(
        `a scale or zero point of shape ${shapeText(given.shape)} ${fit} shape ${shapeText(stored.shape)}`,
      );
    }
    const lengths = given.data.length === 1 ? [] : given.shape;
    return { ...given, shape: stored.shape.map((_, i) => lengths[i - start] ?? 1) };
  };
  const placedScale = placed(scale);
  const real = dequantise(stored, placedScale, placed(zeroPoint));
  const isByRow = stored.shape.length > 1 && placedScale.shape[0] === scale.data.length;
  held.scaledBy = scale.data.length === 1 ? 'tensor' : isByRow ? 'sample' : 'channel';
  return real;
}

/** The axes of `shape` at which a parameter's own can start. */
function placements(own: readonly number[], shape: readonly number[]): number[] {
  if (own.every((length) => length === 1)) return [0];
  const fitsAt = (start: number) =>
    own.every((length, i) => start + i < shape.length && [1, shape[start + i]].includes(length));
  return [...shape.keys()].filter(fitsAt);
}
