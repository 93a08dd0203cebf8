/** A site of manifest version 2: its index, and each of its series when that is asked for. */
import { inParallel } from '../../base/collections.js';
import { encodeNote } from '../../protocol/pack.js';
import type { Outline, SiteIndex, SiteSeries, Stored } from '../../protocol/site.js';
import type { Found } from '../found.js';
import { open as openParquet } from '../parquet/open.js';
import { joined } from '../paging/order.js';
import type { Columns, ColumnSource, Contents, OpenContext, ReadRequest, SeriesInFile } from '../paging/source.js';
import type { Tools } from '../paging/tools.js';
import { parseIndex } from './contents.js';
import { damagedSite, isStored, type SiteFile, SiteFiles, sizeOf } from './files.js';
import { parseOverview } from './overview.js';

const REQUESTS_AT_ONCE = 6;
/** A record of any other kind takes about as much memory as this many points. */
const RECORD_WEIGHT = 50;

interface Listed extends SeriesInFile {
  run: string;
  /** Among the catalog's tags. */
  tagIndex: number;
  stored: SiteSeries;
}

/** By tag, so that neighbours share their files. */
function listSeries({ catalog, series }: SiteIndex): Listed[] {
  const { runs, tags, about = [] } = catalog;
  const descriptions = new Map(about.flatMap((one) => one.runs.map((run) => [`${run} ${one.tag}`, one])));
  const listed = runs.flatMap(({ name, tags: own }, run) =>
    own.map((tagIndex, i): Listed => {
      const { tag, kind, plugin } = tags[tagIndex];
      const { displayName, description } = descriptions.get(`${run} ${tagIndex}`) ?? {};
      const stored = series[run][i];
      const count = stored.count * (kind === 'scalar' ? 1 : RECORD_WEIGHT);
      return { run: name, tag, kind, plugin, displayName, description, count, tagIndex, stored };
    }),
  );
  return listed.sort((a, b) => a.tagIndex - b.tagIndex);
}

function tablesOf({ stored: { tables } }: Listed): number[] {
  return tables ? Array.from({ length: tables[1] - tables[0] + 1 }, (_, i) => tables[0] + i) : [];
}

export class Site {
  private readonly series: Listed[];
  /** By the place of their tag. */
  private readonly overviews = new Map<number, Promise<Map<string, Outline>>>();

  private constructor(
    readonly files: SiteFiles,
    private readonly index: SiteIndex,
    /** Differs between two publications that differ. */
    readonly version: number,
    private readonly tools: Tools,
  ) {
    this.series = listSeries(index);
  }

  static async open(listed: readonly SiteFile[], place: unknown, tools: Tools): Promise<Site> {
    if (!isStored(place)) throw damagedSite('its manifest does not say where its index is');
    const files = new SiteFiles(listed, tools);
    const index = parseIndex(new TextDecoder().decode(await files.unpack(place)));
    return new Site(files, index, place[0], tools);
  }

  /** The site as one log in the place of its manifest, and its attachments. */
  found(manifest: Omit<Found, 'format'>): Found[] {
    const columns = { open: (_: unknown, context: OpenContext) => Promise.resolve(this.source(context)) };
    const log: Found = {
      ...manifest,
      modified: this.version,
      format: { name: 'site', role: 'log', runs: 'own', columns },
    };
    const attachments = this.index.attachments.map(({ path, kind, arrays, shape, bytes }): Found => ({
      ...manifest,
      path,
      size: sizeOf(bytes),
      modified: bytes[0],
      format: { name: kind, role: 'attachment' },
      arrays,
      shape,
      bytes: () => this.files.read(bytes),
    }));
    return [log, ...attachments];
  }

  private source(context: OpenContext): ColumnSource {
    const { catalog, facts, problems } = this.index;
    return {
      // Without what only this needs, since the store's worker gets a copy.
      series: this.series.map(({ run, tag, kind, plugin, displayName, description, count }) => {
        return { run, tag, kind, plugin, displayName, description, count };
      }),
      runs: catalog.runs,
      note: encodeNote({ runs: catalog.runs.map(({ name }, i) => ({ ...facts[i], name })), problems }),
      read: (indices, request) => this.read(indices, request, context),
      sample: (reference) => this.sample(reference),
      outline: (index) => this.outline(this.series[index]),
    };
  }

  private async read(indices: readonly number[], request: ReadRequest, context: OpenContext): Promise<Contents[]> {
    const wanted = indices.map((index) => this.series[index]);
    const pieces = new Map(wanted.map((series) => [series, [] as Columns[]]));
    await inParallel([...new Set(wanted.flatMap(tablesOf))], REQUESTS_AT_ONCE, async (table) => {
      const inTable = wanted.filter((series) => tablesOf(series).includes(table));
      for (const [series, columns] of await this.readTable(table, inTable, request, context)) {
        (pieces.get(series) ?? [])[tablesOf(series).indexOf(table)] = columns;
      }
    });
    const contents: Contents[] = [];
    await inParallel([...wanted.entries()], REQUESTS_AT_ONCE, async ([i, series]) => {
      const { pack, verdicts } = series.stored;
      const points = pack ? { pack: await this.files.unpack(pack) } : joined(pieces.get(series) ?? []);
      contents[i] = { ...points, verdicts };
    });
    return contents;
  }

  private async readTable(table: number, wanted: Listed[], { times, signal }: ReadRequest, context: OpenContext) {
    const blob = new Blob([await this.files.read(this.index.tables[table])]);
    const entry = { path: 'table', location: { type: 'blob', blob } as const, size: blob.size, modified: 0 };
    const source = await openParquet(entry, { ...context, stepColumn: 'step', onProgress: () => {} }, this.tools);
    const keyOf = ({ run, tag }: SeriesInFile) => JSON.stringify([run, tag]);
    const places = new Map(source.series.map((series, place) => [keyOf(series), place]));
    const placed = wanted.map((series) => {
      const place = places.get(keyOf(series));
      if (place === undefined) throw damagedSite(`its tables lack "${series.tag}" of run "${series.run}"`);
      return { series, place };
    });
    placed.sort((a, b) => a.place - b.place);
    const indices = placed.map(({ place }) => place);
    const read = await source.read(indices, { times, signal });
    return new Map(placed.map(({ series }, i) => [series, read[i] as Columns]));
  }

  private sample(reference: Uint8Array): Promise<Uint8Array> {
    const stored: Stored = Array.from(new TextDecoder().decode(reference).match(/\d+/g) ?? [], Number);
    if (!isStored(stored)) throw damagedSite('this sample could not be read when it was written');
    return this.files.read(stored);
  }

  private async outline({ run, tagIndex, kind }: Listed): Promise<Outline | undefined> {
    const stored = this.index.overviews[tagIndex] as Stored | undefined;
    if (!stored || kind !== 'scalar') return undefined;
    const overview = this.overviews.get(tagIndex) ?? this.files.unpack(stored).then(parseOverview);
    this.overviews.set(tagIndex, overview);
    try {
      return (await overview).get(run);
    } catch (error) {
      this.overviews.delete(tagIndex);
      throw error;
    }
  }
}
