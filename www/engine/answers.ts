/** How the local backend answers each type of query. */
import { failure, messageOf } from '../base/errors.js';
import type { Kind, Series } from '../protocol/data.js';
import type { Queries, QueryType, Request, RunRef } from '../protocol/queries.js';
import type { Holdings } from './holdings.js';
import { sourceNames } from './mount.js';
import { toAudio, toImage, toPrCurve, toText } from './payloads.js';
import { problemsOf } from './problems.js';
import { expectWhole, type Member, toMember, toQuery, toScoreQuery } from './query.js';
import { inFile, withPayloads } from './rereading.js';
import { factsOf } from './run-facts.js';
import type { Payload } from './workers/service.js';

const DEFAULT_BINS = 30;
const MAX_ATTACHMENT_BYTES = 2 ** 31 - 1;

export function expectNames(run: unknown, tag: unknown): void {
  if (typeof run === 'string' && typeof tag === 'string') return;
  const message = `a run and a tag are named by strings; got ${typeof run} and ${typeof tag}`;
  throw failure('TypeError', 'NOT_STRINGS', message);
}

function memberOf({ run, tag }: { run: RunRef; tag: string }): Member {
  expectNames(typeof run === 'object' && run !== null ? run.run : run, tag);
  return toMember(run, tag);
}

async function scalars(holdings: Holdings, request: Request<'scalars'>): Promise<Series<Float64Array>> {
  return holdings.store().call('scalars', memberOf(request));
}

async function records<Value>(
  holdings: Holdings,
  request: { run: RunRef; tag: string },
  kind: Kind,
  convert: (payload: Payload) => Value,
): Promise<Series<Value[]>> {
  const member = memberOf(request);
  const series = await withPayloads(holdings, { ...member, kind }, (need) =>
    holdings.store().call('records', need, member),
  );
  return { ...series, values: series.values.map(convert) };
}

/** The store keeps only where a sample is, unless it came from a report. */
async function media(holdings: Holdings, request: Request<'media'>): Promise<Uint8Array> {
  const { kind, index, sample, step } = request;
  const member = memberOf(request);
  const { run, tag } = member;
  expectWhole('index', index, 0, 2 ** 31);
  expectWhole('sample', sample, 0, 2 ** 31);
  const place = await holdings.store().call('media', member, kind, index, sample, step);
  if (place instanceof Uint8Array) return place;
  if (!place) {
    throw failure('KeyError', 'UNKNOWN_SAMPLE', `"${tag}" of run "${run}" has no sample ${sample} at index ${index}`);
  }
  return inFile(holdings, place.file, ({ location }) =>
    holdings.pool.lane().call('readMedia', location, place, kind === 'image', sample),
  );
}

/** A worker reads it, since joining a large file's pieces would hold up a page. */
async function attachment(holdings: Holdings, { path }: Request<'attachment'>): Promise<Uint8Array> {
  const file = holdings.attachments.find(path);
  if (!file) throw failure('KeyError', 'NOT_FOUND', `${path} is no longer there`);
  if (file.size > MAX_ATTACHMENT_BYTES && file.size < Infinity) {
    throw failure('ValueError', 'LIMIT', `${path} is over the limit of 2 GiB`);
  }
  if (file.bytes) return file.bytes();
  try {
    return await holdings.pool.lane().call('readRange', file.location, 0, Math.min(file.size, MAX_ATTACHMENT_BYTES));
  } catch (error) {
    if ((error as { code?: string }).code !== 'DAMAGED_ARCHIVE') throw error;
    throw failure('Error', 'DAMAGED_ARCHIVE', `${path}: ${messageOf(error)}`);
  }
}

/** The others are answered in `analysis`. */
type StoreQuery = Exclude<QueryType, 'derive' | 'explain' | 'importance' | 'spans'>;

type Answers = {
  [Type in StoreQuery]: (
    holdings: Holdings,
    request: Request<Type>,
  ) => Queries[Type]['gives'] | Promise<Queries[Type]['gives']>;
};

const ANSWERS: Answers = {
  catalog: (holdings) => holdings.catalog(),
  facts(holdings, { runs }) {
    for (const run of runs) expectNames(run, '');
    return factsOf(holdings, runs);
  },
  problems: problemsOf,
  sources: (holdings) => sourceNames(holdings.loader.mounts),
  attachments: (holdings) => holdings.attachments.all(),
  memory: (holdings) => holdings.store().call('memoryBytes'),

  scalars,
  histograms: (holdings, request) => records(holdings, request, 'histogram', ({ numbers }) => numbers),
  text: (holdings, request) => records(holdings, request, 'text', toText),
  images: (holdings, request) => records(holdings, request, 'image', toImage),
  audio: (holdings, request) => records(holdings, request, 'audio', toAudio),
  prCurves: (holdings, request) => records(holdings, request, 'prCurve', toPrCurve),
  media,
  attachment,

  curves: (holdings, { lines, options }) => holdings.store().call('curves', toQuery(lines, options)),
  summarize: (holdings, { lines, options }) => holdings.store().call('summarize', toQuery(lines, options)),
  scores: (holdings, { lines, options }) => holdings.store().call('scores', toScoreQuery(lines, options)),
  distribution(holdings, { bins = DEFAULT_BINS, everyPoint, ...ofTag }) {
    const member = memberOf(ofTag);
    expectWhole('bins', bins, 1, 1000);
    return withPayloads(holdings, { ...member, kind: 'histogram' }, (need) =>
      holdings.store().call('distribution', need, member, bins, Boolean(everyPoint)),
    );
  },

  packStart: (holdings, { runs }) => holdings.store().call('packStart', runs),
  packSeries(holdings, { series }) {
    if (series.length === 0) return { bytes: new Uint8Array(), count: 0 };
    return withPayloads(holdings, series[0], (need) => holdings.store().call('packSeries', need, series));
  },
  packEnd: (holdings, { note }) => holdings.store().call('packEnd', note),

  task(_, { panel, name }) {
    throw failure('KeyError', 'UNKNOWN_TASK', `there is no task "${name}" of a panel "${panel}"`);
  },
};

export async function answer<Type extends QueryType>(
  holdings: Holdings,
  request: Request<Type> & { type: Type },
): Promise<Queries[Type]['gives']> {
  if (!Object.hasOwn(ANSWERS, request.type)) {
    throw failure('ValueError', 'UNKNOWN_QUERY', `there is no query of type "${request.type}"`);
  }
  return await ANSWERS[request.type as StoreQuery](holdings, request as never);
}
