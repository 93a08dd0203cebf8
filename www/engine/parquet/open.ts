/** Parquet files as logs. This loads on first use, and is handed what it shares with the entry. */
import { failure } from '../../base/errors.js';
import type { Location } from '../../sources/bytes.js';
import type { Entry } from '../../sources/origin.js';
import type { ReadRange } from '../paging/ranges.js';
import type { ColumnSource, Finding, OpenContext, SeriesInFile } from '../paging/source.js';
import type { Tools } from '../paging/tools.js';
import { nullsIn } from './cells.js';
import { whyNoMetrics } from './dataset.js';
import { ParquetFile } from './file.js';
import { type Column, readFooter } from './footer.js';
import { Gatherer } from './gather.js';
import { qualifierOf } from './partitions.js';
import { Scan } from './scan.js';
import { type Shape, shapeOf } from './shape.js';
import { type Steps, stepsOf } from './steps.js';
import { readWorked } from './worked.js';

interface Prepared {
  file: ParquetFile;
  shape: Shape;
  steps: Steps;
  /** 'memory' if all its bytes are held. */
  place: 'memory' | 'network' | 'local';
}

/** A file that cannot be read from its middle, such as one in a compressed zip, is held as it is. */
const MAX_HELD_BYTES = 1 << 30;
/** Over a network, a file up to this size takes one request. */
const SMALL_BYTES = 128 << 10;

const isOnNetwork = (location: Location): boolean =>
  location.type === 'url' || ('of' in location && isOnNetwork(location.of));

/** In a browser each read of a file is a call to another process, and a footer may list thousands of row groups. */
function joinedReader(location: Location, readRange: Tools['readRange']): ReadRange['joined'] {
  if (location.type !== 'blob' && location.type !== 'handle') return undefined;
  return async (spans) => {
    const file = location.type === 'blob' ? location.blob : await location.handle.getFile();
    const blob = new Blob(spans.map(({ start, end }) => file.slice(start, end)));
    return readRange({ type: 'blob', blob }, 0, blob.size);
  };
}

async function bytesOf({ location, size }: Entry, { readRange, isSeekable, pinned }: Tools) {
  const place = isOnNetwork(location) ? 'network' : 'local';
  if (isSeekable(location) && (place === 'local' || size > SMALL_BYTES)) {
    const fixed = await pinned(location, size);
    const read: ReadRange = (start, end) => readRange(fixed, start, end);
    read.joined = joinedReader(location, readRange);
    return { read, size, place } as const;
  }
  const tooLarge = () =>
    failure(
      'ValueError',
      'LIMIT',
      'it cannot be read in parts where it is, and is over 1 GiB; unpack or download it first',
    );
  if (size > MAX_HELD_BYTES && size < Infinity) throw tooLarge();
  const bytes = await readRange(location, 0, Math.min(size, MAX_HELD_BYTES + 1));
  if (bytes.length > MAX_HELD_BYTES) throw tooLarge();
  const read: ReadRange = (start, end) => Promise.resolve(bytes.subarray(start, end));
  return { read, size: bytes.length, place: 'memory' } as const;
}

async function prepare(entry: Entry, stepColumn: string | undefined, tools: Tools): Promise<Prepared> {
  const { read, size, place } = await bytesOf(entry, tools);
  const file = new ParquetFile(read, size, await readFooter(read, size));
  const shape = shapeOf(tools.core, file.footer, entry.path, stepColumn);
  const steps = file.footer.rows > 0 ? await stepsOf(tools.core, file, shape) : { areAsWritten: false };
  return { file, shape, steps, place };
}

/** What a survey has learnt of a file, until it is opened. */
const surveyed = new WeakMap<Location, { stamp: string; prepared: Prepared }>();
const stampOf = ({ path, size, modified }: Entry, stepColumn?: string) => [path, size, modified, stepColumn].join('\0');

async function whyNoLog({ file, shape, steps }: Prepared): Promise<string | undefined> {
  // Spark writes a part with no rows beside the others.
  if (file.footer.rows === 0) return shape.counters.length > 0 ? undefined : 'it has no rows';
  if (!steps.column) return 'it has no step column; open the file by itself to draw it by row number';
  const reason = await whyNoMetrics(file, shape, steps.column, steps.areAsWritten);
  return reason && `${reason}; open the file by itself to draw it`;
}

export async function examine(entry: Entry, stepColumn: string | undefined, tools: Tools): Promise<Finding> {
  if (/(^|\/)_(temporary|delta_log)\//.test(entry.path)) return { refusal: "it belongs to a writer's own bookkeeping" };
  try {
    const prepared = await prepare(entry, stepColumn, tools);
    const reason = await whyNoLog(prepared);
    if (reason) return { refusal: `not a log: ${reason}` };
    surveyed.set(entry.location, { stamp: stampOf(entry, stepColumn), prepared });
    return { isExport: prepared.file.footer.isExport };
  } catch (error) {
    // It may be any data set, so a fault in its contents does not fail the logs beside it.
    const { name, code, message } = error as Error & { code?: string };
    if (name !== 'ValueError') throw error;
    return { refusal: message, isDamaged: code !== 'NOT_A_LOG' };
  }
}

type Contents = Omit<ColumnSource, 'table'>;

async function paged({ file, shape, place }: Prepared, step: Column, context: OpenContext): Promise<Contents> {
  const others = shape.numbers.filter((column) => column !== step);
  for (const { name } of shape.value ? others : []) {
    context.report('skipped', `column "${name}" is not drawn, since each row names a tag and its value`);
  }
  const onStepless = () => context.report('skipped', `skipped the rows whose "${step.name}" is missing or not finite`);
  if (file.footer.groups.some((group) => nullsIn(step, group))) onStepless();
  const scan = new Scan(file, shape, shape.value ? [shape.value] : others, context);
  await scan.run();
  const gatherer = new Gatherer(file, shape, step, scan, onStepless);
  return {
    stepName: step.name,
    isInLoggedOrder: file.footer.isExport,
    series: scan.series.map(({ key, column, count }) => {
      const { run, tag = column.name, startsOver } = scan.keys.list[key];
      return { run, tag, count, isHeld: scan.isScattered || startsOver };
    }),
    async read(series, request) {
      // Over a network, each request has a validator.
      if (place === 'local') await file.expectUnchanged();
      return gatherer.read(series, request);
    },
  };
}

async function worked({ file, shape, steps }: Prepared, context: OpenContext, { core }: Tools): Promise<Contents> {
  const { series, columns, stepName } = await readWorked(core, file, shape, steps.column, context);
  return { series, stepName, read: (wanted) => Promise.resolve(wanted.map((index) => columns[index])) };
}

export async function open(entry: Entry, context: OpenContext, tools: Tools): Promise<ColumnSource> {
  const known = surveyed.get(entry.location);
  surveyed.delete(entry.location);
  const isKnown = known?.stamp === stampOf(entry, context.stepColumn);
  const prepared = isKnown ? known.prepared : await prepare(entry, context.stepColumn, tools);
  const { file, shape, steps, place } = prepared;
  file.onDamage = (message) => context.report('damage', message);
  if (place === 'network') file.cache = context.cache;

  let contents: Contents = { series: [], read: () => Promise.resolve([]) };
  if (steps.column && steps.areAsWritten) contents = await paged(prepared, steps.column, context);
  else if (file.footer.rows > 0) contents = await worked(prepared, context, tools);
  if (contents.series.length === 0 && shape.table === entry.path) {
    context.report(
      'skipped',
      file.footer.rows > 0 ? 'the table has no column of numbers to draw' : 'the table has no rows',
    );
  }

  const used = [shape.run, shape.tag, steps.column].map((column) => column?.name);
  const qualifier = qualifierOf(shape.folders.filter(({ key }) => !used.includes(key)));
  const qualified = (series: SeriesInFile) => ({ ...series, run: [...qualifier, series.run ?? []].flat().join('/') });
  const series = qualifier.length > 0 ? contents.series.map(qualified) : contents.series;
  return { ...contents, series, table: shape.table, isAtHand: place !== 'network' };
}
