/**
 * Reads a table in the order of its rowids, which is that of logging.
 *
 * No lock is held, so pages may come from before and after a commit. That shows as an error or as rows that are missing,
 * and such a stretch is read again until two reads agree. What fails in a quiet file is damage, and is passed over.
 */
import { sleep } from '../../../base/sleep.js';
import type { Rows } from './cells.js';
import type { Snapshot } from './snapshot.js';

/** The names are SQL of our own. */
export interface Scan {
  table: string;
  columns: string;
  /** Rowids. */
  after: number;
  upTo: number;
}

/** The rows between two rowids cannot be read. Without `before`, none after them can. */
export interface Loss {
  after: number;
  before?: number;
  cause: string;
}

export interface Stretch<Taken> {
  rows: Taken;
  /** Where the next stretch starts. */
  after: number;
  isLast: boolean;
  loss?: Loss;
}

interface Attempt<Taken> {
  rows: Taken;
  last: number;
  count: number;
  fault: string | undefined;
}

const MOST_ATTEMPTS = 5;
/** Enough for a commit that was under way to end. */
const PAUSE_MS = 30;
const FARTHEST_LEAP = 2 ** 40;

async function attempt<Taken extends Rows>(snapshot: Snapshot, scan: Scan, rows: Taken): Promise<Attempt<Taken>> {
  const { sqlite } = snapshot.library;
  const sql = `SELECT rowid, ${scan.columns} FROM ${scan.table} WHERE rowid >= ?1 AND rowid <= ?2 ORDER BY rowid`;
  let last = scan.after;
  let count = 0;
  let disorder: string | undefined;
  function take(statement: number): boolean {
    const id = sqlite._sqlite3_column_double(statement, 0);
    if (id <= last) disorder = 'its rows are out of order';
    if (id <= last) return false;
    last = id;
    count += 1;
    rows.add(statement);
    return !rows.isFull;
  }
  const fault = await snapshot.run(sql, () => [last + 1, scan.upTo], take);
  return { rows, last, count, fault: fault ?? disorder };
}

/** The first rowid beyond a damaged page that can be read again. */
async function beyondDamage(snapshot: Snapshot, scan: Scan): Promise<number | undefined> {
  const probe = (after: number) => attempt(snapshot, { ...scan, after }, { add: () => undefined, isFull: true });
  let failing = 0;
  let leap = 1;
  let found = await probe(scan.after + leap);
  while (found.fault !== undefined) {
    if (leap >= FARTHEST_LEAP) return undefined;
    failing = leap;
    leap *= 2;
    found = await probe(scan.after + leap);
  }
  while (leap - failing > 1) {
    const middle = Math.floor((failing + leap) / 2);
    const nearer = await probe(scan.after + middle);
    if (nearer.fault === undefined) [found, leap] = [nearer, middle];
    else failing = middle;
  }
  return found.count > 0 ? found.last : undefined;
}

/** Those that have had their one pause for a commit which was under way when they were opened. */
const rested = new WeakSet<Snapshot>();

async function settled<Taken extends Rows>(
  snapshot: Snapshot,
  scan: Scan,
  newRows: () => Taken,
): Promise<Attempt<Taken>> {
  let before: Attempt<Taken> | undefined;
  for (let attempts = 1; ; attempts++) {
    const now = await attempt(snapshot, scan, newRows());
    const hasFailed = now.fault !== undefined;
    if (!hasFailed && now.count === now.last - scan.after) return now;
    const agrees = before?.last === now.last && before.count === now.count && before.fault === now.fault;
    const mayBeTorn = (hasFailed && !rested.has(snapshot)) || (await snapshot.isOutdated());
    if (agrees || !mayBeTorn || attempts >= MOST_ATTEMPTS) return now;
    if (hasFailed) {
      rested.add(snapshot);
      await sleep(PAUSE_MS);
    }
    await snapshot.renew();
    before = now;
  }
}

export async function nextStretch<Taken extends Rows>(
  snapshot: Snapshot,
  scan: Scan,
  newRows: () => Taken,
): Promise<Stretch<Taken>> {
  const { rows, last, fault: cause } = await settled(snapshot, scan, newRows);
  if (cause === undefined) return { rows, after: last, isLast: !rows.isFull };
  const before = await beyondDamage(snapshot, { ...scan, after: last });
  if (before === undefined) return { rows, after: last, isLast: true, loss: { after: last, cause } };
  return { rows, after: Math.max(last + 1, before - 1), isLast: false, loss: { after: last, before, cause } };
}
