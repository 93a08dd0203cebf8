/** Writes the data of a site of manifest version 2, from logs that have been read. */
import { gzipSync } from 'node:zlib';
import type { Problem } from '../../base/problem.js';
import { neverAborted } from '../../base/signals.js';
import { encodeNote } from '../../protocol/pack.js';
import type { SiteIndex } from '../../protocol/site.js';
import { encodeValue } from '../../protocol/codecs/wire.js';
import { type Manifest, MANIFEST_FORMAT } from '../../sources/manifest.js';
import { notingUnreadFiles } from '../incomplete.js';
import type { Opened } from '../open.js';
import { Bundler, SiteFiles } from './files.js';
import { overviewOf } from './overview.js';
import { packOf } from './records.js';
import { writeScalars } from './scalars.js';
import { type Ask, listSeries } from './series.js';
import type { Written } from './written.js';

/** What is shown together lies together. Charts and attachments come one by one, and images by the thousand. */
const FILE_BYTES = { charts: 128 << 10, media: 2 << 20 };

async function storeAttachments(
  ask: Ask,
  { attachments }: Opened,
  bundler: Bundler,
): Promise<SiteIndex['attachments']> {
  const stored = [];
  for (const { path, kind, arrays, shape } of attachments) {
    // `ask` notes a failure as a problem.
    const [read] = await Promise.allSettled([ask({ type: 'attachment', path })]);
    if (read.status === 'fulfilled') stored.push({ path, kind, arrays, shape, bytes: await bundler.add(read.value) });
  }
  return stored;
}

/** `problems` are those that the site is to show. */
export async function writePaged(
  opened: Opened,
  folder: string,
  { name, problems }: { name: string; problems: Problem[] },
): Promise<Written> {
  const { catalog } = opened;
  const noted: Problem[] = [];
  const backend = notingUnreadFiles(opened.backend, noted);
  const ask: Ask = (request) => backend.query(request, neverAborted());
  const files = new SiteFiles(folder);
  const charts = new Bundler(files, FILE_BYTES.charts);
  const media = new Bundler(files, FILE_BYTES.media);
  const { entries, byTag } = listSeries(catalog);

  const scalars = byTag.filter(([{ kind }]) => kind === 'scalar');
  const tables = await writeScalars(ask, scalars, files);
  const overviews: SiteIndex['overviews'] = {};
  for (const ofTag of scalars) {
    const overview = await overviewOf(ask, ofTag);
    if (overview) overviews[ofTag[0].tagIndex] = await charts.add(gzipSync(encodeValue(overview)));
  }
  await charts.flush();
  for (const series of byTag.flat()) {
    const pack = await packOf(ask, series, media);
    if (pack) series.entry.pack = await charts.add(gzipSync(pack));
  }
  await charts.flush();
  await media.flush();
  const attachments = await storeAttachments(ask, opened, charts);
  await charts.flush();

  const errors = [...new Map(noted.map((problem) => [problem.file, problem])).values()];
  const facts = await ask({ type: 'facts', runs: catalog.runs.map((run) => run.name) });
  const contents = { catalog, facts, attachments, series: entries, tables, overviews };
  const index = await charts.add(gzipSync(encodeNote<SiteIndex>({ ...contents, problems: [...problems, ...errors] })));
  await charts.flush();
  const manifest: Manifest = { format: MANIFEST_FORMAT, version: 2, name, index, files: files.listed };
  return { manifest: JSON.stringify(manifest), files: files.listed, errors };
}
