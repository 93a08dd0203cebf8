/** Everything that the Projector works out. The latest vectors are kept, and the latest runs of UMAP. */
import { messageOf } from '../../base/errors.js';
import { fromPlainError, toPlainError } from '../../base/messages.js';
import {
  arrayColumn,
  type Column,
  type Components,
  metadataColumns,
  type Metric,
  type Neighbour,
  readVectors,
  type Size,
  type Vectors,
} from '../../lib/projector.js';
import { decodeList } from '../../protocol/embeddings.js';
import type { TaskContext } from '../../protocol/task.js';
import { type List, nameOf } from './series.js';
import { type UmapProgress, UmapRun, type UmapSettings } from './umap.js';

/** Several tabs may share one worker. */
const KEPT_RUNS = 4;
const SLICE_MS = 150;

export interface Source {
  path: string;
  shape: number[];
}

let kept: { key: string; vectors: Vectors } | undefined;
const runs = new Map<string, UmapRun>();

function blaming<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    const plain = toPlainError(error);
    throw fromPlainError({ ...plain, message: `${path}: ${plain.message}.` });
  }
}

/** Another task may replace the vectors whenever this one waits, so they are only lent. */
async function withVectors<Result>(
  context: TaskContext,
  { path, shape }: Source,
  use: (vectors: Vectors, key: string) => Result,
): Promise<Result> {
  const key = JSON.stringify([path, context.version(path), shape]);
  const bytes = kept?.key === key ? undefined : await context.read(path);
  if (bytes && kept?.key !== key) {
    kept?.vectors.free();
    kept = undefined;
    kept = { key, vectors: blaming(path, () => readVectors(bytes, shape)) };
  }
  return use((kept as NonNullable<typeof kept>).vectors, key);
}

export function lists(context: TaskContext, paths: string[]): Promise<List[]> {
  const read = async (path: string) => ({ path, embeddings: decodeList(await context.read(path)) });
  const failed = (path: string, error: unknown) => ({ path, embeddings: [], error: `${path}: ${messageOf(error)}.` });
  return Promise.all(paths.map((path) => read(path).catch((error: unknown) => failed(path, error))));
}

export function size(context: TaskContext, source: Source): Promise<Size> {
  return withVectors(context, source, (vectors) => vectors.size());
}

export async function columns(context: TaskContext, path: string, points: number): Promise<Column[]> {
  const [bytes, name] = [await context.read(path), nameOf(path)];
  return blaming(path, () =>
    name.endsWith('.npy') ? [arrayColumn(name.slice(0, -4), bytes, points)] : metadataColumns(bytes, points),
  );
}

export function components(context: TaskContext, source: Source, count: number): Promise<Components> {
  return withVectors(context, source, (vectors) => vectors.components(count));
}

export function nearest(
  context: TaskContext,
  source: Source,
  point: number,
  metric: Metric,
  count: number,
): Promise<Neighbour[]> {
  return withVectors(context, source, (vectors) => vectors.nearest(Uint32Array.of(point), metric, count)[0]);
}

/** Works for a moment, and says how far it is. It goes on only when it is asked again. */
export function umap(context: TaskContext, source: Source, settings: UmapSettings): Promise<UmapProgress> {
  return withVectors(context, source, (vectors, of) => {
    const key = JSON.stringify([of, settings]);
    const run = runs.get(key) ?? new UmapRun(vectors, settings);
    runs.delete(key);
    runs.set(key, run);
    for (const old of [...runs.keys()].slice(0, -KEPT_RUNS)) runs.delete(old);
    return run.advance(vectors, SLICE_MS);
  });
}
