/** MLflow's SQLite store. Metrics and parameters are only ever added; experiments, runs and tags also change. */
import { groupBy } from '../../base/collections.js';
import type { Connection } from './connection.js';
import { REVISIONS } from './mlflow-revisions.js';
import { artifactImages, describeRun, keyOf, type MlflowRun, OWN_TAGS, RunImages } from './mlflow-run.js';
import type { Schema, SchemaFollower } from './schema.js';
import type { Cell } from './sqlite/cells.js';
import type { StoreFiles, StoreReading } from './store-format.js';
import { TableCursor } from './table-cursor.js';

const SECTION = '1';
const DEFAULT_EXPERIMENT = 0;
const OWN_KEYS = Object.values(OWN_TAGS).map((key) => `'${key}'`);
/** Some of MLflow's own tags are long. */
const TAG_VALUE = `iif(key GLOB 'mlflow.*' AND key NOT IN (${OWN_KEYS.join()}), NULL, value)`;

const text = (cell: Cell) => String(cell ?? '');

class MlflowDatabase implements SchemaFollower {
  private readonly metrics = new TableCursor('metrics', 'run_uuid, step, timestamp, key, value, is_nan');
  private readonly params = new TableCursor('params', 'run_uuid, key, value');
  /** These are by the run's id. */
  private readonly paramsOf = new Map<string, Map<string, string>>();
  private readonly shown = new Map<string, RunImages>();
  private readonly outlines = new Map<string, string>();
  private readonly deleted = new Set<string>();

  async read(database: Connection, files: StoreFiles, reading: StoreReading): Promise<boolean> {
    const { path: home } = files;
    if ((await this.metrics.isRewritten(database)) || (await this.params.isRewritten(database))) return false;
    const end = await this.metrics.end(database);
    const { runs, damage } = await this.readRuns(database, home);
    const isRestored = runs.some(({ id, isDeleted }) => !isDeleted && this.deleted.has(id));
    if (isRestored) return false;

    const listed = new Set(runs.map(({ id }) => id));
    const purged = damage.length > 0 ? [] : [...this.shown.keys()].filter((id) => !listed.has(id));
    for (const id of [...purged, ...runs.filter((run) => run.isDeleted).map((run) => run.id)]) {
      this.deleted.add(id);
      this.outlines.delete(id);
      if (this.shown.delete(id)) await reading.runs.drop(keyOf(home, id));
    }
    await Promise.all(runs.filter(({ isDeleted }) => !isDeleted).map((run) => this.show(run, reading)));

    await this.metrics.newPoints(database, 'scalar', end, async ({ batches }, share) => {
      const add = async ([id, batch]: [string, Uint8Array]) => {
        // Damage to the table of runs costs their names, and not their points.
        if (!this.shown.has(id)) await this.show({ home, id, ...UNKNOWN_RUN }, reading);
        await reading.runs.add(keyOf(home, id), SECTION, [batch]);
      };
      await Promise.all(batches.filter(([id]) => !this.deleted.has(id)).map(add));
      reading.onProgress(share);
    });
    const imagesOf = artifactImages(files.media);
    for (const [id, images] of this.shown) await images.show(imagesOf.get(id) ?? [], files, reading);
    for (const message of [...damage, ...this.params.damage, ...this.metrics.damage]) {
      reading.report({ kind: 'damage', file: home, message });
    }
    return true;
  }

  private async show(run: MlflowRun, { runs }: StoreReading): Promise<void> {
    if (!this.shown.has(run.id)) this.shown.set(run.id, new RunImages(keyOf(run.home, run.id)));
    const outline = JSON.stringify([run.experiment, run.name, run.startTime, run.params.size, ...run.tags]);
    if (this.outlines.get(run.id) === outline) return;
    this.outlines.set(run.id, outline);
    await runs.describe(describeRun(run));
  }

  private async readRuns(database: Connection, home: string) {
    const tables = [
      new TableCursor('runs', 'run_uuid, name, experiment_id, lifecycle_stage, start_time'),
      new TableCursor('experiments', 'experiment_id, name, lifecycle_stage', DEFAULT_EXPERIMENT),
      new TableCursor('tags', `run_uuid, key, ${TAG_VALUE}`),
    ];
    const runRows = await tables[0].newRows(database);
    const experiments = new Map(
      (await tables[1].newRows(database)).map(([, id, name, stage]) => [id, { name, stage }]),
    );
    const tags = groupBy(await tables[2].newRows(database), ([, id]) => id);
    for (const [, id, key, value] of await this.params.newRows(database)) {
      const params = this.paramsOf.get(text(id)) ?? new Map<string, string>();
      this.paramsOf.set(text(id), params.set(text(key), text(value)));
    }
    const runs = runRows.map(([, id, name, experimentId, stage, startTime]) => {
      const experiment = experiments.get(experimentId);
      return {
        home,
        id: text(id),
        experiment: text(experiment?.name ?? experimentId),
        name: text(name),
        startTime: Number(startTime) || 0,
        params: this.paramsOf.get(text(id)) ?? new Map<string, string>(),
        tags: new Map(tags.get(id)?.map(([, , key, value]) => [text(key), text(value)])),
        isDeleted: stage === 'deleted' || experiment?.stage === 'deleted',
      };
    });
    return { runs, damage: tables.flatMap((table) => table.damage) };
  }
}

const UNKNOWN_RUN = {
  experiment: '',
  startTime: 0,
  params: new Map<string, string>(),
  tags: new Map<string, string>(),
};

export const mlflowSchema: Schema = {
  tracker: 'MLflow',
  owns: (tables) => tables.has('alembic_version') && tables.has('experiments') && tables.has('runs'),
  needs: {
    experiments: ['experiment_id', 'name', 'lifecycle_stage'],
    runs: ['run_uuid', 'name', 'experiment_id', 'lifecycle_stage', 'start_time'],
    tags: ['run_uuid', 'key', 'value'],
    params: ['run_uuid', 'key', 'value'],
    metrics: ['run_uuid', 'key', 'value', 'timestamp', 'step', 'is_nan'],
  },
  async versionOf(database) {
    const rows = await database.selectIfIntact('SELECT * FROM alembic_version LIMIT 1');
    const version = text(rows?.at(0)?.[0] ?? 'none');
    return { version, isKnown: REVISIONS.includes(version) };
  },
  follow: () => new MlflowDatabase(),
};
