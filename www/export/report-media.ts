/** Chooses the series of a report, and as many images, sounds and attachments as fit. */
import { messageOf } from '../base/errors.js';
import type { Backend } from '../protocol/backend.js';
import type { TagInfo } from '../protocol/data.js';
import type { SeriesToPack } from '../protocol/pack.js';
import { RECORDS_QUERY } from '../protocol/queries.js';
import type { Attachment, Catalog } from '../protocol/state.js';
import { type ReportRun, specOf } from './report-runs.js';

export interface Item extends Pick<SeriesToPack, 'tag' | 'kind' | 'media'> {
  of: ReportRun;
  /** Into the tags of the logs' catalog. */
  index: number;
  /** For images and audio: how many samples each step has. */
  counts: number[];
}

/** The catalog has a run's tags, but not a repeat's. Of a tag that is not drawn, nothing tells whose it is. */
async function isLogged(
  backend: Backend,
  of: ReportRun,
  { tag, kind }: TagInfo,
  signal: AbortSignal,
): Promise<boolean> {
  if (of.repeat === undefined) return true;
  if (kind === 'other') return false;
  const { steps } = await backend.query({ type: RECORDS_QUERY[kind], run: specOf(of), tag }, signal);
  return steps.length > 0;
}

export async function listItems(
  backend: Backend,
  catalog: Catalog,
  runs: readonly ReportRun[],
  tags: ReadonlySet<string> | undefined,
  signal: AbortSignal,
): Promise<Item[]> {
  const items: Item[] = [];
  for (const of of runs) {
    for (const index of of.entry.tags.toSorted((a, b) => a - b)) {
      const { tag, kind } = catalog.tags[index];
      if (tags?.has(tag) === false || !(await isLogged(backend, of, catalog.tags[index], signal))) continue;
      const item: Item = { of, index, tag, kind, counts: [], media: [] };
      if (kind === 'image' || kind === 'audio') {
        const { values } = await backend.query({ type: RECORDS_QUERY[kind], run: specOf(of), tag }, signal);
        item.counts = values.map((value) => value.count);
      }
      items.push(item);
    }
  }
  return items;
}

function readStep(backend: Backend, item: Item, index: number, signal: AbortSignal): Promise<Uint8Array[]> {
  const kind = item.kind as 'image' | 'audio';
  const step = { type: 'media', kind, run: specOf(item.of), tag: item.tag, index } as const;
  const read = (_: unknown, sample: number) => backend.query({ ...step, sample }, signal);
  return Promise.all(Array.from({ length: item.counts[index] }, read));
}

export interface Filled {
  /** The bytes that are left. */
  room: number;
  /** Why the first step or file that could not be read failed. It is left out, and so are a series' earlier steps. */
  unreadable?: string;
}

/** Takes the latest step of every series, then the one before, and so on, into the items' `media`. */
export async function fillMedia(backend: Backend, items: Item[], limit: number, signal: AbortSignal): Promise<Filled> {
  const filled: Filled = { room: limit };
  let going = items;
  for (let back = 1; going.length > 0 && filled.room > 0; back++) {
    const continuing = [];
    for (const item of going.filter(({ counts }) => counts.length >= back)) {
      const index = item.counts.length - back;
      let samples: Uint8Array[];
      try {
        samples = await readStep(backend, item, index, signal);
      } catch (error) {
        signal.throwIfAborted();
        filled.unreadable ??= messageOf(error);
        continue;
      }
      const size = samples.reduce((sum, bytes) => sum + bytes.length, 0);
      if (size > filled.room) continue;
      filled.room -= size;
      item.media[index] = samples;
      continuing.push(item);
    }
    going = continuing;
  }
  return filled;
}

/** Reads those that fit into the room that is left. */
export async function fillAttachments(
  backend: Backend,
  attachments: readonly Attachment[],
  filled: Filled,
  signal: AbortSignal,
): Promise<Map<Attachment, Uint8Array>> {
  const kept = new Map<Attachment, Uint8Array>();
  for (const file of attachments) {
    const { path, size } = file;
    if (size > filled.room) continue;
    try {
      kept.set(file, await backend.query({ type: 'attachment', path }, signal));
      filled.room -= size;
    } catch (error) {
      signal.throwIfAborted();
      filled.unreadable ??= messageOf(error);
    }
  }
  return kept;
}
