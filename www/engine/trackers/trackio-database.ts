/** A Trackio project's database. Each row of `metrics` has a step's values in JSON. */
import type { Connection } from './connection.js';
import { parsed } from './logged-objects.js';
import type { Schema, SchemaFollower, Tables } from './schema.js';
import type { StoreFiles, StoreReading } from './store-format.js';
import { TableCursor } from './table-cursor.js';
import { TrackioProject } from './trackio-run.js';
import type { Shape } from './worker/row-packer.js';

const LATEST_VERSION = 2;

class TrackioDatabase implements SchemaFollower {
  private readonly metrics: { table: TableCursor; shape: Shape }[];
  private project: TrackioProject | undefined;
  /** By the run's id, the rowid of its configuration. A changed one is written as a new row. */
  private readonly configured = new Map<string, number>();
  private readonly faults = new Set<string>();

  constructor(private readonly tables: Tables) {
    const cursor = (table: string, step: string, shape: Shape) => {
      const columns = `${this.idIn(table)} || char(10) || run_name, ${step}, timestamp, metrics`;
      return tables.get(table)?.has('metrics') ? [{ table: new TableCursor(table, columns), shape }] : [];
    };
    this.metrics = [...cursor('metrics', 'step', 'object'), ...cursor('system_metrics', 'rowid', 'system')];
  }

  async read(database: Connection, files: StoreFiles, reading: StoreReading): Promise<boolean> {
    const project = (this.project ??= new TrackioProject(files.path.replace(/\.db$/, '')));
    const ends = [];
    for (const { table } of this.metrics) {
      if (await table.isRewritten(database)) return false;
      ends.push(await table.end(database));
    }
    if (!(await this.readConfigs(project, database, files, reading))) return false;
    for (const [i, { table, shape }] of this.metrics.entries()) {
      await table.newPoints(database, shape, ends[i], async (points, share) => {
        await project.add(points, reading);
        if (i === 0) reading.onProgress(share);
      });
      for (const message of table.damage) reading.report({ kind: 'damage', file: files.path, message });
    }
    await project.showObjects(files, reading);
    return true;
  }

  /** Before version 2, a run's name was its id. */
  private idIn(table: string): string {
    return this.tables.get(table)?.has('run_id') ? 'ifnull(run_id, run_name)' : 'run_name';
  }

  /** Resolves to false if a run has been renamed, moved or deleted, which changes its earlier rows. */
  private async readConfigs(
    project: TrackioProject,
    database: Connection,
    { path }: StoreFiles,
    reading: StoreReading,
  ): Promise<boolean> {
    if (!this.tables.has('configs')) return true;
    const known = [...this.configured.values()].reduce((a, b) => Math.max(a, b), 0);
    const table = new TableCursor('configs', `${this.idIn('configs')}, run_name, iif(rowid > ${known}, config, NULL)`);
    const rows = await table.newRows(database);
    const names = new Map(rows.map(([, id, name]) => [String(id), String(name)]));
    const isChanged = (id: string) =>
      (names.get(id) ?? (table.damage.length > 0 && project.nameOf(id))) !== project.nameOf(id);
    if ([...this.configured.keys()].some(isChanged)) return false;
    for (const [rowid, id, name, json] of rows.filter(([, , , json]) => json !== null)) {
      this.configured.set(String(id), Number(rowid));
      const config = parsed(String(json));
      if (config === undefined) this.faults.add(`the configuration of "${name}" is not valid JSON`);
      await project.describe(String(id), String(name), config, reading);
    }
    for (const message of [...table.damage, ...this.faults]) reading.report({ kind: 'damage', file: path, message });
    return true;
  }
}

export const trackioSchema: Schema = {
  tracker: 'Trackio',
  owns: (tables) => tables.get('metrics')?.has('run_name') === true || tables.get('configs')?.has('run_name') === true,
  needs: { metrics: ['run_name', 'step', 'timestamp', 'metrics'] },
  async versionOf(database) {
    const [[version]] = await database.select('PRAGMA user_version');
    return { version: String(version), isKnown: Number(version) <= LATEST_VERSION };
  },
  follow: (tables) => new TrackioDatabase(tables),
};
