/** A report: the standalone page with the logs and the view inside it. */
import { toBase64 } from '../base/base64.js';
import { count, formatBytes } from '../base/format.js';
import type { Problem } from '../base/problem.js';
import { concat, through } from '../base/streams.js';
import { internalsOf } from '../lib/logs/internals.js';
import type { Logs } from '../lib/logs/types.js';
import type { TagInfo } from '../protocol/data.js';
import type { PackNote } from '../protocol/pack.js';
import { configurePage, dataElement } from './document.js';
import type { Selection } from './points.js';

export const DEFAULT_MEDIA_MIB = 25;

export interface ReportOptions extends Selection {
  /** Bytes of images, audio, arrays and snapshots to include. */
  mediaLimit: number;
  title: string;
  view?: unknown;
  /** What the report that these logs came from left out. */
  notice?: string;
  /** Told what the report says it leaves out. */
  onNotice?: (notice: string) => void;
}

interface Item extends TagInfo {
  run: string;
  /** For images and audio: how many samples each step has, and those of the steps that are included. */
  counts: number[];
  media: Uint8Array[][];
}

/** Takes the latest step of every series, then the one before, and so on. Returns the bytes that are left. */
async function fillMedia(logs: Logs, items: Item[], room: number): Promise<number> {
  for (let back = 1; items.length > 0 && room > 0; back++) {
    const continuing = [];
    for (const item of items.filter(({ counts }) => counts.length >= back)) {
      const index = item.counts.length - back;
      const read = (_: unknown, sample: number) =>
        logs[item.kind === 'image' ? 'image' : 'audioClip'](item.run, item.tag, index, sample);
      // What cannot be read is counted with what is left out.
      const samples = await Promise.all(Array.from({ length: item.counts[index] }, read)).catch(() => undefined);
      const size = samples?.reduce((sum, bytes) => sum + bytes.length, 0) ?? Infinity;
      if (!samples || size > room) continue;
      room -= size;
      item.media[index] = samples;
      continuing.push(item);
    }
    items = continuing;
  }
  return room;
}

async function listItems(logs: Logs, { runs, tags }: Selection): Promise<Item[]> {
  const items: Item[] = [];
  for (const run of runs) {
    for (const info of (await logs.tags(run)).filter(({ tag }) => tags?.has(tag) !== false)) {
      const { kind, tag } = info;
      const series =
        kind === 'image' ? await logs.images(run, tag) : kind === 'audio' ? await logs.audio(run, tag) : undefined;
      items.push({ ...info, run, counts: series?.values.map((value) => value.count) ?? [], media: [] });
    }
  }
  return items;
}

/** A browser's strings are limited in length, so data goes in elements of about this many bytes. */
const ELEMENT_BYTES = 3 << 20;

async function* embed(path: string, chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncGenerator<string> {
  let [held, size]: [Uint8Array[], number] = [[], 0];
  for await (const chunk of chunks) {
    held.push(chunk);
    if ((size += chunk.length) < ELEMENT_BYTES) continue;
    yield dataElement(path, toBase64(concat(held)));
    [held, size] = [[], 0];
  }
  if (size > 0) yield dataElement(path, toBase64(concat(held)));
}

export async function* reportHtml(logs: Logs, template: string, options: ReportOptions): AsyncGenerator<string> {
  const internals = internalsOf(logs);
  const items = await listItems(logs, options);
  let room = await fillMedia(logs, items, options.mediaLimit);
  const attachments = internals.attachments().filter(({ size }) => size <= room && (room -= size) >= 0);

  const steps = items.reduce((sum, { counts, media }) => sum + counts.length - Object.keys(media).length, 0);
  const files = internals.attachments().length - attachments.length;
  const omitted = [
    steps && `${count(steps, 'step')} of images or audio`,
    files && count(files, 'array or snapshot file'),
  ].filter(Boolean);
  const why =
    options.mediaLimit > 0
      ? `its media is limited to ${formatBytes(options.mediaLimit)}`
      : 'it was saved without media';
  const notice = omitted.length > 0 ? `This report leaves out ${omitted.join(' and ')}: ${why}.` : options.notice;
  if (notice) options.onNotice?.(notice);

  const facts = await internals.facts([...options.runs]);
  const inRuns = ({ file }: Problem) =>
    options.runs.some((run) => run === '.' || file === run || file.startsWith(`${run}/`));
  const problems = (await logs.problems()).filter((problem) => problem.kind !== 'skipped' && inRuns(problem));
  const note: PackNote = { runs: options.runs.map((name, i) => ({ name, ...facts[i] })), problems };
  async function* pack(): AsyncGenerator<Uint8Array> {
    const packer = internals.packer();
    for (const run of options.runs) yield await packer.run(run);
    for (const { run, tag, kind, media } of items) yield await packer.series(run, tag, kind, media);
    yield await packer.finish(JSON.stringify(note));
  }

  const [head, rest] = configurePage(template, { version: 1, title: options.title, view: options.view, notice });
  yield head;
  yield* embed('report.tensorpane', through(pack(), new CompressionStream('gzip')));
  for (const { path } of attachments) yield* embed(path, [await internals.readAttachment(path)]);
  yield rest;
}
