/** An SQLite file, with its WAL. Its tables say whose it is. */
import { groupBy } from '../../base/collections.js';
import { failure } from '../../base/errors.js';
import type { Entry } from '../../sources/origin.js';
import type { Tools } from '../paging/tools.js';
import { Connection } from './connection.js';
import { mlflowSchema } from './mlflow-database.js';
import { artifactImages } from './mlflow-run.js';
import { lastPart } from './paths.js';
import type { Schema, SchemaFollower, Tables } from './schema.js';
import type { DatabaseFiles } from './sqlite/snapshot.js';
import type { Claim, Follower, StoreFiles, StoreFormat, StoreReading } from './store-format.js';
import { trackioSchema } from './trackio-database.js';
import { trackioMedia } from './trackio-run.js';

const SCHEMAS = [mlflowSchema, trackioSchema];
const SIGNATURE = 'SQLite format 3\0';
const NAME = /\.(db|sqlite3?)$/;
const SIDE_FILE = /-(wal|shm|journal)$/;

const COLUMNS = `SELECT tables.name, columns.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
  WHERE tables.type = 'table' AND tables.rootpage > 0 AND tables.name IN
    ('alembic_version', 'experiments', 'runs', 'params', 'tags', 'metrics', 'configs', 'system_metrics')`;

async function isDatabase({ location, size }: Entry, { readRange }: Tools): Promise<boolean> {
  const [read] = await Promise.allSettled([readRange(location, 0, Math.min(size, SIGNATURE.length))]);
  // The survey meets a file that cannot be read again, and reports it.
  return read.status === 'fulfilled' && String.fromCharCode(...read.value) === SIGNATURE;
}

async function claim(entries: readonly Entry[], tools: Tools): Promise<Claim> {
  const wals = new Map(entries.filter(({ path }) => path.endsWith('-wal')).map((file) => [file.path, file]));
  const stores: StoreFiles[] = [];
  for (const file of entries.filter(({ path }) => NAME.test(path) || wals.has(`${path}-wal`))) {
    if (!(await isDatabase(file, tools))) continue;
    const wal = wals.get(`${file.path}-wal`);
    const media = [
      ...[...artifactImages(entries).values()].flat(),
      ...trackioMedia(entries, file.path.replace(NAME, '')),
    ];
    stores.push({ path: file.path, parts: wal ? [file, wal] : [file], media });
  }
  const paths = new Set(stores.map(({ path }) => path));
  return {
    stores,
    owns: (path) => paths.has(path.replace(SIDE_FILE, '')) || paths.has(path.replace(/\.lock$/, '.db')),
  };
}

/** On disk a WAL may have come since the listing, and lies beside the file that a link leads to. */
function filesOf([{ location, size }, wal]: readonly Entry[]): DatabaseFiles {
  const main = { location, size };
  if (location.type === 'disk')
    return { main, wal: { location: { ...location, path: `${location.path}-wal` }, size: 0 } };
  return { main, wal: wal && { location: wal.location, size: wal.size } };
}

async function tablesOf(database: Connection): Promise<Tables> {
  const byTable = groupBy(await database.select(COLUMNS), ([table]) => String(table));
  return new Map(Array.from(byTable, ([table, rows]) => [table, new Set(rows.map(([, column]) => String(column)))]));
}

/** Each release of a tracker may bring a new version, which seldom touches what is read here. */
async function remarkOnVersion(schema: Schema, tables: Tables, database: Connection): Promise<string | undefined> {
  const { version, isKnown } = await schema.versionOf(database);
  const name = `${schema.tracker}'s schema has version ${version.slice(0, 40)}`;
  for (const [table, columns] of Object.entries(schema.needs)) {
    const missing = columns.find((column) => !tables.get(table)?.has(column));
    if (missing === undefined) continue;
    throw failure('ValueError', 'NEWER_FORMAT', `${name}, which is not read: it has no column ${table}.${missing}`);
  }
  return isKnown ? undefined : `${name}, which is not known; its tables are read as those of the known versions`;
}

class Database implements Follower {
  private known: { tables: string; follower: SchemaFollower } | undefined;

  read(files: StoreFiles, reading: StoreReading): Promise<void> {
    return Connection.during(filesOf(files.parts), reading, (database) => this.readTables(database, files, reading));
  }

  private async readTables(database: Connection, files: StoreFiles, reading: StoreReading): Promise<void> {
    const [{ direct, location }, wal] = files.parts;
    const remark = (message: string) => reading.report({ kind: 'skipped', file: files.path, message });
    if (direct && database.usesWal && !wal && location.type !== 'disk') {
      remark(`its latest rows may be in ${lastPart(files.path)}-wal; open its folder to read those too`);
    }
    const tables = await tablesOf(database);
    const outline = JSON.stringify(Array.from(tables, ([table, columns]) => [table, ...columns]));
    if (this.known?.tables !== outline) this.known = undefined;
    if (!this.known) await reading.runs.dropAll();

    const schema = SCHEMAS.find((one) => one.owns(tables));
    if (!schema) {
      const [[version]] = await database.select('PRAGMA user_version');
      const message = `an SQLite database, but not MLflow's or Trackio's; its schema has version ${version}`;
      return reading.report({ kind: direct ? 'error' : 'skipped', file: files.path, message });
    }
    const message = await remarkOnVersion(schema, tables, database);
    if (message !== undefined) remark(message);

    if (await this.known?.follower.read(database, files, reading)) return;
    await reading.runs.dropAll();
    this.known = { tables: outline, follower: schema.follow(tables) };
    await this.known.follower.read(database, files, reading);
  }
}

export const store: StoreFormat = { claim, follow: () => new Database() };
