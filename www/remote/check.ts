/**
 * What the command takes from the network. The backend checks each query's options, as it does any caller's; here are
 * the shapes that it takes on trust, and the limits that keep one call from stalling or exhausting it.
 */
import { failure } from '../base/errors.js';
import type { QueryType, Request } from '../protocol/queries.js';
import { type Envelope, MAX_QUERIES_IN_A_CALL } from './calls.js';
import { malformed } from '../protocol/codecs/wire.js';

const MAX_NAME_LENGTH = 64;
const MAX_SERIES = 100_000;
/** With this, no query is more work than a few passes over the store. */
const MAX_USES_OF_A_SERIES = 8;
const MAX_EXPRESSIONS_OF_A_RUN = 64;
/** Lines times pixel columns. */
const MAX_COLUMNS = 1_000_000;
/** A bootstrap band costs a thousand times as much. */
const MAX_BOOTSTRAP_COLUMNS = 100_000;
const MAX_WHOLE_LINES = 64;
const MAX_PICTURE_PIXELS = 100_000;
const MAX_PACKED_SERIES = 1024;
const MAX_PACKED_SAMPLES = 100_000;
const KINDS: unknown[] = ['scalar', 'histogram', 'text', 'image', 'audio', 'prCurve', 'other'];

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
const isText = (value: unknown): value is string => typeof value === 'string';
const isName = (value: unknown) => isText(value) && value.length <= MAX_NAME_LENGTH;
const isCount = (value: unknown) => Number.isInteger(value) && Number(value) >= 0 && Number(value) < 2 ** 32;
const isListOf = (value: unknown, isItem: (item: unknown) => boolean): value is unknown[] =>
  Array.isArray(value) && value.every(isItem);
const isAbsentOr = (value: unknown, isValid: (value: unknown) => boolean) => value === undefined || isValid(value);

function expect(holds: boolean, what: string): asserts holds {
  if (!holds) throw failure('ValueError', 'INVALID_OPTIONS', `expected ${what}`);
}

function expectAtMost(count: number, most: number, what: string): void {
  if (count > most) throw failure('ValueError', 'LIMIT', `one query to the command may have at most ${most} ${what}`);
}

function isCall(call: Fields): boolean {
  const { action, queries, watch, seen, read } = call;
  if (action === 'changes') return isCount(watch) && isCount(seen);
  if (action === 'refresh') return isAbsentOr(read, isCount);
  const isAsked = (asked: unknown) => isFields(asked) && isFields(asked.request) && isAbsentOr(asked.has, isName);
  return action === 'ping' || (action === 'queries' && isListOf(queries, isAsked));
}

/** Its queries are checked one by one, so that a bad one fails alone. */
export function checkEnvelope(value: unknown): Envelope {
  const { build, tab, server, call } = isFields(value) ? value : ({} as Fields);
  if (!isName(build) || !isName(tab) || !isAbsentOr(server, isName) || !isFields(call) || !isCall(call)) {
    throw malformed('is no call');
  }
  if (Array.isArray(call.queries) && call.queries.length > MAX_QUERIES_IN_A_CALL) {
    throw malformed(`has more than ${MAX_QUERIES_IN_A_CALL} queries`);
  }
  return value as Envelope;
}

function checkRuns({ runs }: Fields): void {
  expect(isListOf(runs, isText), 'runs to be a list of names');
  expectAtMost(runs.length, MAX_SERIES, 'runs');
}

function checkSpans({ runs }: Fields): void {
  expect(Array.isArray(runs), 'runs to be a list');
  expectAtMost(runs.length, MAX_SERIES, 'runs');
}

/** How many lines there are. */
function checkLines({ lines, options }: Fields): number {
  expect(isListOf(lines, isFields), 'lines to be a list of { run, tag } or { runs, tag }');
  expect(isAbsentOr(options, isFields), 'options to be an object');
  const uses = new Map<string, number>();
  let series = 0;
  for (const line of lines as Fields[]) {
    const runs = 'runs' in line ? line.runs : [line.run];
    const isDerived = line.expression !== undefined;
    expect(Array.isArray(runs), "a line's runs to be a list");
    series += Math.max(1, runs.length);
    expectAtMost(series, MAX_SERIES, 'series');
    for (const run of runs) {
      const [name, repeat] = isFields(run) ? [run.run, run.repeat] : [run];
      expect(isText(name) && isText(line.expression ?? line.tag), 'each run and tag to be a name');
      const key = JSON.stringify([name, isDerived ? null : line.tag, isCount(repeat) ? repeat : null]);
      const count = (uses.get(key) ?? 0) + 1;
      if (isDerived) expectAtMost(count, MAX_EXPRESSIONS_OF_A_RUN, 'expressions of one run');
      else expectAtMost(count, MAX_USES_OF_A_SERIES, 'uses of one series');
      uses.set(key, count);
    }
  }
  return lines.length;
}

function isPicture(picture: unknown): boolean {
  if (!isFields(picture)) return false;
  const isSize = (size: unknown) => isCount(size) && Number(size) > 0 && Number(size) <= MAX_PICTURE_PIXELS;
  const isLimit = (limit: unknown) => isAbsentOr(limit, Number.isFinite);
  return isSize(picture.columns) && isSize(picture.rows) && isLimit(picture.yMin) && isLimit(picture.yMax);
}

function checkCurves(request: Fields): void {
  const lines = checkLines(request);
  const { pixels, range, band } = (request.options ?? {}) as Fields;
  expect(isAbsentOr(range, Array.isArray), 'range to be two numbers');
  expect(isAbsentOr(request.sketch, isPicture), 'sketch to be the size and the limits of a plot');
  const isOnePlace = Array.isArray(range) && range[0] === range[1];
  const most = band === 'bootstrap' ? MAX_BOOTSTRAP_COLUMNS : MAX_COLUMNS;
  if (typeof pixels === 'number') expectAtMost(lines * pixels, most, 'lines times pixels');
  else if (!isOnePlace) expectAtMost(lines, MAX_WHOLE_LINES, 'lines, unless it gives pixels');
}

function checkMedia({ kind, step }: Fields): void {
  expect(kind === 'image' || kind === 'audio', 'kind to be image or audio');
  expect(step === undefined || typeof step === 'number', 'step to be a number');
}

/** A sample is its bytes, or the query that gives them. */
function checkPackSeries({ series }: Fields): void {
  const isRepeat = (repeat: unknown) => isFields(repeat) && isCount(repeat.index) && isText(repeat.name);
  const isSample = (sample: unknown) => sample instanceof Uint8Array || (isFields(sample) && sample.type === 'media');
  const isStep = (samples: unknown) => samples === undefined || isListOf(samples, isSample);
  const isSeries = (one: unknown) =>
    isFields(one) &&
    isText(one.run) &&
    isText(one.tag) &&
    KINDS.includes(one.kind) &&
    isAbsentOr(one.repeat, isRepeat) &&
    isListOf(one.media, isStep);
  expect(isListOf(series, isSeries), 'series to be a list of { run, tag, kind, media }');
  expectAtMost(series.length, MAX_PACKED_SERIES, 'series to pack');
  const samples = (series as { media: unknown[][] }[]).flatMap(({ media }) => media.flat());
  expectAtMost(samples.length, MAX_PACKED_SAMPLES, 'samples to pack');
  for (const sample of samples) if (isFields(sample)) checkMedia(sample);
}

function checkTask({ panel, name, args }: Fields): void {
  expect(isText(panel) && isText(name) && Array.isArray(args), "a panel's id, a task's name and its arguments");
}

/** For a query whose arguments the backend checks in full, and whose work is that of one series at most. */
const checkedThere = () => undefined;

const CHECKS: Record<QueryType, (request: Fields) => unknown> = {
  catalog: checkedThere,
  facts: checkRuns,
  problems: checkedThere,
  sources: checkedThere,
  attachments: checkedThere,
  memory: checkedThere,
  scalars: checkedThere,
  histograms: checkedThere,
  text: checkedThere,
  images: checkedThere,
  audio: checkedThere,
  prCurves: checkedThere,
  distribution: checkedThere,
  media: checkMedia,
  attachment: ({ path }) => expect(isText(path), 'path to be text'),
  curves: checkCurves,
  summarize: checkLines,
  scores: checkLines,
  importance: checkLines,
  derive: checkedThere,
  explain: checkedThere,
  spans: checkSpans,
  packStart: checkRuns,
  packSeries: checkPackSeries,
  packEnd: ({ note }) => expect(isText(note), 'note to be text'),
  task: checkTask,
};

export function checkRequest(request: Request): void {
  const type: unknown = request.type;
  if (!isText(type) || !Object.hasOwn(CHECKS, type)) {
    throw failure('ValueError', 'UNKNOWN_QUERY', `there is no query of type "${isText(type) ? type : typeof type}"`);
  }
  CHECKS[request.type](request as Fields);
}
