/** Chooses the series of a report, and as many images, sounds and attachments as fit. */
import { messageOf } from '../base/errors.js';
import type { Backend } from '../protocol/backend.js';
import { tagsIn } from '../protocol/catalog.js';
import type { SeriesToPack } from '../protocol/pack.js';
import type { Attachment } from '../protocol/state.js';
import type { Selection } from './points.js';

export interface Item extends SeriesToPack {
  /** For images and audio: how many samples each step has. */
  counts: number[];
}

export async function listItems(backend: Backend, { runs, tags }: Selection, signal: AbortSignal): Promise<Item[]> {
  const catalog = await backend.query({ type: 'catalog' }, signal);
  const items: Item[] = [];
  for (const run of runs) {
    for (const { tag, kind } of tagsIn(catalog, run)) {
      if (tags?.has(tag) === false) continue;
      const item: Item = { run, tag, kind, counts: [], media: [] };
      if (kind === 'image' || kind === 'audio') {
        const { values } = await backend.query({ type: kind === 'image' ? 'images' : 'audio', run, tag }, signal);
        item.counts = values.map((value) => value.count);
      }
      items.push(item);
    }
  }
  return items;
}

function readStep(backend: Backend, item: Item, index: number, signal: AbortSignal): Promise<Uint8Array[]> {
  const step = { type: 'media', kind: item.kind as 'image' | 'audio', run: item.run, tag: item.tag, index } as const;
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

/** Reads, by path, those that fit into the room that is left. */
export async function fillAttachments(
  backend: Backend,
  attachments: readonly Attachment[],
  filled: Filled,
  signal: AbortSignal,
): Promise<Map<string, Uint8Array>> {
  const kept = new Map<string, Uint8Array>();
  for (const { path, size } of attachments) {
    if (size > filled.room) continue;
    try {
      kept.set(path, await backend.query({ type: 'attachment', path }, signal));
      filled.room -= size;
    } catch (error) {
      signal.throwIfAborted();
      filled.unreadable ??= messageOf(error);
    }
  }
  return kept;
}
