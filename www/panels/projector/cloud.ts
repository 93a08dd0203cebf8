/** One embedding at one step, with all that is known of its points. Only its vectors are needed; the rest may fail. */
import { messageOf } from '../../base/errors.js';
import { count } from '../../base/format.js';
import type { Column, Size } from '../../lib/projector.js';
import type { Backend } from '../../protocol/backend.js';
import type { TaskRunner } from '../shared/task-runner.js';
import { cellOf, doubtsAboutHeader, namesAmong } from './columns.js';
import type { Located } from './series.js';
import { readSprite, type Sprite } from './sprite.js';
import type { Source } from './tasks.js';

export interface CloudFiles {
  source: Source;
  metadata: Located[];
  sprite: Located | undefined;
  cell: number[];
}

export interface Cloud extends Size {
  columns: Column[];
  /** The column that names the points best. */
  names: Column | undefined;
  sprite: Sprite | undefined;
  notes: string[];
}

export function labelOf({ names }: Cloud, point: number): string {
  return names ? cellOf(names, point) : `#${point}`;
}

function sizeNotes({ points, dimensions, finite }: Size, { shape }: Source): string[] {
  const notes = [];
  if (finite < points) notes.push(`Left out for a NaN or an infinity: ${count(points - finite, 'point')}.`);
  if (shape.length > 0 && (shape[0] !== points || shape[1] !== dimensions)) {
    notes.push(`The configuration expects ${shape.join(' × ')} values, but the file has ${points} × ${dimensions}.`);
  }
  return notes;
}

export async function loadCloud(
  backend: Backend,
  run: TaskRunner<typeof import('./tasks.js')>,
  files: CloudFiles,
  signal: AbortSignal,
): Promise<Cloud> {
  const size = await run(signal, 'size', files.source);
  const notes = sizeNotes(size, files.source);
  async function optional<Value>(what: string, { file, fault }: Located, read: (path: string) => Promise<Value>) {
    try {
      if (!file) throw new Error(fault);
      return await read(file.path);
    } catch (error) {
      notes.push(`${what} are not shown. ${messageOf(error)}`);
      return undefined;
    }
  }
  async function spriteAt(path: string): Promise<Sprite> {
    const bytes = await backend.query({ type: 'attachment', path }, signal);
    return readSprite(bytes, files.cell, size.points).catch((error: unknown) => {
      throw new Error(`${path}: ${messageOf(error).replace(/\.$/, '')}.`);
    });
  }
  const columns = [];
  for (const file of files.metadata) {
    columns.push(...((await optional('Labels', file, (path) => run(signal, 'columns', path, size.points))) ?? []));
  }
  if (files.metadata[0]?.file?.kind !== 'npy') notes.push(...doubtsAboutHeader(columns));
  const sprite = files.sprite && (await optional('Pictures', files.sprite, spriteAt));
  return { ...size, columns, names: namesAmong(columns), sprite, notes };
}
