/**
 * What the server's manifest and a site of copies give out in place of trackers' stores: a report's data, with what the
 * viewer shows of their runs. The stores themselves also hold code, console output and credentials.
 */
import { neverAborted } from '../base/signals.js';
import { collect, through } from '../base/streams.js';
import { packOfPlan } from '../export/report.js';
import { planReport, readHoldings } from '../export/report-plan.js';
import type { Backend } from '../protocol/backend.js';
import { unusedName } from '../sources/origin.js';
import type { Published, PublishedFile } from './published.js';
import { stampOfBytes } from './cleaned-settings.js';

/** It is made in memory. */
const MEDIA_LIMIT = 512 << 20;

/** The published files and the copy. `backend` has read the stores. */
export async function withTrackerCopy(published: Published, backend: Backend): Promise<Published> {
  if (published.withheld.length === 0) return published;
  const signal = neverAborted();
  const holdings = await readHoldings(backend, signal);
  const runs = holdings.catalog.runs.filter((_, i) => holdings.facts[i].tracker?.isWithheld).map(({ name }) => name);
  // Arrays and snapshots are published as the files that they are.
  const choice = { runs, looseFiles: new Set<string>(), mediaLimit: MEDIA_LIMIT };
  const plan = await planReport(backend, { ...holdings, attachments: [] }, choice, signal);
  const path = unusedName('trackers.tensorpane', (name) => published.files.has(name));
  if (plan.notice) plan.problems.push({ kind: 'skipped', file: path, message: plan.notice });
  const bytes = await collect(through(packOfPlan(backend, plan, signal), new CompressionStream('gzip')));
  const copy: PublishedFile = {
    path,
    location: { type: 'blob', blob: new Blob([bytes]) },
    size: bytes.length,
    modified: stampOfBytes(bytes),
    onDisk: '',
  };
  return { ...published, files: new Map([...published.files, [path, copy]]) };
}
