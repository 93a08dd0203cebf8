/** The export's columns: their types, and the pages and statistics of each in a row group. */
import type { ColumnChunk, Encoding, SchemaElement } from 'hyparquet';
import { concat } from '../../base/streams.js';
import { byCodePoint, type Slice } from '../slice.js';
import { bits, deltas, dictionary, indices, splitBytes, splitBytesOrNulls } from './pages.js';

/** A reader decodes whole pages, and damage costs whole pages. */
const PAGE_ROWS = 32_768;

type Statistics = NonNullable<ColumnChunk['meta_data']>['statistics'];

export interface Page {
  isDictionary?: boolean;
  encoding: Encoding;
  count: number;
  body: Uint8Array;
}

export interface Column {
  element: SchemaElement & Required<Pick<SchemaElement, 'type'>>;
  encode(slices: readonly Slice[]): { pages: Iterable<Page>; statistics: Statistics };
}

function joined(parts: readonly Float64Array[]): Float64Array {
  const bytes = concat(parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength)));
  return new Float64Array(bytes.buffer);
}

function* paged<Values extends Float64Array | Uint8Array>(
  values: Values,
  encoding: Encoding,
  encode: (values: Values) => Uint8Array,
): Generator<Page> {
  for (let from = 0; from < values.length; from += PAGE_ROWS) {
    const part = values.subarray(from, from + PAGE_ROWS) as Values;
    yield { encoding, count: part.length, body: encode(part) };
  }
}

function extremes(numbers: Float64Array): { low: number; high: number; nans: number } {
  let low = Infinity;
  let high = -Infinity;
  let nans = 0;
  for (let i = 0; i < numbers.length; i++) {
    const number = numbers[i];
    if (number < low) low = number;
    if (number > high) high = number;
    if (number !== number) nans++;
  }
  // As the format asks, a bound of zero covers both zeros.
  return { low: low === 0 ? -0 : low, high: high === 0 ? 0 : high, nans };
}

function names(name: 'run' | 'tag'): Column {
  return {
    element: { name, type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'REQUIRED' },
    encode(slices) {
      const words = [...new Set(slices.map((slice) => slice[name]))].sort(byCodePoint);
      const places = new Map(words.map((word, index) => [word, index]));
      const stretches = slices.map((slice) => ({ index: places.get(slice[name]) ?? 0, rows: slice.steps.length }));
      const count = stretches.reduce((sum, { rows }) => sum + rows, 0);
      return {
        pages: [
          { isDictionary: true, encoding: 'PLAIN', count: words.length, body: dictionary(words) },
          { encoding: 'RLE_DICTIONARY', count, body: indices(stretches, words.length) },
        ],
        statistics: { min_value: words[0], max_value: words.at(-1), null_count: 0n },
      };
    },
  };
}

function doubles(name: string, field: 'steps' | 'values'): Column {
  return {
    element: { name, type: 'DOUBLE', repetition_type: 'REQUIRED' },
    encode(slices) {
      const numbers = joined(slices.map((slice) => slice[field]));
      const { low, high, nans } = extremes(numbers);
      // Readers disagree on where NaN sorts, and would skip groups that they should read.
      const bounds = nans === 0 && { min_value: low, max_value: high };
      return { pages: paged(numbers, 'BYTE_STREAM_SPLIT', splitBytes), statistics: { ...bounds, null_count: 0n } };
    },
  };
}

const WHOLE_STEPS: Column = {
  element: { name: 'step', type: 'INT64', repetition_type: 'REQUIRED' },
  encode(slices) {
    const steps = joined(slices.map(({ steps }) => steps));
    const { low, high } = extremes(steps);
    const statistics = { min_value: BigInt(low), max_value: BigInt(high), null_count: 0n };
    return { pages: paged(steps, 'DELTA_BINARY_PACKED', deltas), statistics };
  },
};

const WALL_TIME: Column = {
  element: { name: 'wall_time', type: 'DOUBLE', repetition_type: 'OPTIONAL' },
  encode(slices) {
    const times = joined(slices.map(({ wallTimes }) => wallTimes));
    const { low, high, nans } = extremes(times);
    const bounds = nans < times.length && { min_value: low, max_value: high };
    const pages = paged(times, 'BYTE_STREAM_SPLIT', (part) => splitBytesOrNulls(part, nans > 0));
    return { pages, statistics: { ...bounds, null_count: BigInt(nans) } };
  },
};

const SUPERSEDED: Column = {
  element: { name: 'superseded', type: 'BOOLEAN', repetition_type: 'REQUIRED' },
  encode(slices) {
    const flags = concat(slices.map(({ superseded }) => superseded));
    const statistics = { min_value: !flags.includes(0), max_value: flags.includes(1), null_count: 0n };
    return { pages: paged(flags, 'PLAIN', bits), statistics };
  },
};

export function columnsOf(hasWholeSteps: boolean): Column[] {
  const step = hasWholeSteps ? WHOLE_STEPS : doubles('step', 'steps');
  return [names('run'), names('tag'), step, WALL_TIME, doubles('value', 'values'), SUPERSEDED];
}
