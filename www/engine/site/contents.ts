/** Checks a site's index. Facts and problems are checked where those of a report are. */
import { decodeNote } from '../../protocol/pack.js';
import { RECORDS_QUERY } from '../../protocol/queries.js';
import type { SiteIndex, SiteSeries, Verdict } from '../../protocol/site.js';
import type { Catalog } from '../../protocol/state.js';
import { damagedSite, isStored, isWholeNumber } from './files.js';

const MAX_REPEATS = 2 ** 31;

const isText = (value: unknown) => typeof value === 'string';
const isList = <Item>(list: readonly Item[] | undefined, isItem: (item: Item, i: number) => boolean): boolean =>
  Array.isArray(list) && list.every((item: Item, i) => item !== null && isItem(item, i));
const isPlaceIn = (list: readonly unknown[]) => (place: number) => isWholeNumber(place) && place < list.length;

function isCatalog({ runs, tags, about = [] }: Catalog): boolean {
  const isKind = (kind: string) => kind === 'other' || (isText(kind) && Object.hasOwn(RECORDS_QUERY, kind));
  return (
    isList(tags, ({ tag, kind, plugin }) => isText(tag) && isKind(kind) && isText(plugin)) &&
    isList(
      runs,
      (run) =>
        isText(run.name) &&
        isWholeNumber(run.repeats) &&
        run.repeats <= MAX_REPEATS &&
        isList(run.tags, isPlaceIn(tags)),
    ) &&
    isList(
      about,
      (one) =>
        isPlaceIn(tags)(one.tag) &&
        isList(one.runs, isPlaceIn(runs)) &&
        isText(one.displayName) &&
        isText(one.description),
    )
  );
}

const isVerdict = ({ outOfOrder, points, superseded, shifts }: Verdict) =>
  isWholeNumber(outOfOrder) &&
  isList(points, isWholeNumber) &&
  points.length === 2 &&
  isList(superseded, isWholeNumber) &&
  isList(shifts, Number.isFinite);

function isIndex({ catalog, facts, problems, attachments, series, tables, overviews }: SiteIndex): boolean {
  const isSeries = ({ count, tables: ends = [0, 0], pack = [0], verdicts = [] }: SiteSeries) =>
    isWholeNumber(count) && isList(ends, isWholeNumber) && isStored(pack) && isList(verdicts, isVerdict);
  const hasTables = ({ tables: ends }: SiteSeries) => !ends || (ends.length === 2 && ends.every(isPlaceIn(tables)));
  return (
    isCatalog({ ...catalog }) &&
    isList(tables, isStored) &&
    isList(series, (ofRun, i) => isList(ofRun, isSeries) && ofRun.length === catalog.runs[i]?.tags.length) &&
    series.length === catalog.runs.length &&
    series.every((ofRun) => ofRun.every(hasTables)) &&
    Array.isArray(facts) &&
    isList(problems, ({ kind, file, message }) => [kind, file, message].every(isText)) &&
    isList(
      attachments,
      (one) =>
        isText(one.path) &&
        isText(one.kind) &&
        isList(one.arrays, isText) &&
        isList(one.shape ?? [], isWholeNumber) &&
        isStored(one.bytes),
    ) &&
    Object.values({ ...overviews }).every(isStored)
  );
}

export function parseIndex(json: string): SiteIndex {
  let index: SiteIndex;
  try {
    index = { ...(decodeNote(json) as SiteIndex) };
  } catch (error) {
    if (error instanceof SyntaxError) throw damagedSite('its index is not valid JSON');
    throw error;
  }
  if (!isIndex(index)) throw damagedSite('its index does not describe runs and their series');
  return { ...index, overviews: { ...index.overviews } };
}
