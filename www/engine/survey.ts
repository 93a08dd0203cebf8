/** Decides which files are logs, reading as little as it can. The command's server serves only what this accepts. */
import { inParallel } from '../base/collections.js';
import { messageOf } from '../base/errors.js';
import { dirName } from '../base/paths.js';
import type { Problem } from '../base/problem.js';
import { concat } from '../base/streams.js';
import { logsCore } from '../core/logs.js';
import { type Location, read } from '../sources/bytes.js';
import { checkExpansion } from '../sources/inflate.js';
import { baseName, type Entry, isIgnoredFolder } from '../sources/origin.js';
import { listZip, locateInZip } from '../sources/zip.js';

export type Format = 'events' | 'table' | 'pack' | 'hparams' | 'npy' | 'npz' | 'pipeline';

export interface Found extends Entry {
  format: Format;
  /** An .npz file's arrays. */
  arrays?: string[];
  /** The listed file that it is, or is inside. */
  container: string;
}

export interface Survey {
  found: Found[];
  problems: Problem[];
  /** A read failed, so the verdict is not final. */
  failed?: boolean;
}

/** Skipped by name, so that a data set of a million images costs no read. */
const NEVER_A_LOG =
  /\.(png|jpe?g|gif|webp|bmp|tiff?|svg|pdf|wav|mp[34]|flac|ogg|avi|webm|pth?|ckpt|safetensors|onnx|h5|hdf5|keras|pkl|pickle|tfrecords?|arrow|tar|tgz|py|pyc|ipynb|sh|md|html|ya?ml|toml|lock|index|meta|data-\d+-of-\d+)$/i;

const SHORT_HEAD = 64 << 10;
const LONG_HEAD = 1 << 20;
const MAX_LISTED_SKIPS = 1000;

export const isNamedLines = (path: string): boolean => /\.(jsonl|ndjson)(\.gz)?$/i.test(path);

/** What can be read before any damage counts: the reader reports that later, and keeps what came first. */
async function readHead(location: Location, length: number): Promise<Uint8Array> {
  const chunks = [];
  try {
    for await (const chunk of read(location, 0, length)) chunks.push(chunk);
  } catch (error) {
    if (chunks.length === 0) throw error;
  }
  return concat(chunks);
}

export async function sniff({ path, location, size, direct = false }: Entry, stepColumn?: string): Promise<string> {
  const attempt = async (length: number) => {
    const head = await readHead(location, Math.min(size, length));
    try {
      return logsCore().sniff(head, head.length < length, stepColumn, direct, isNamedLines(path));
    } catch (error) {
      // Rows can be longer than the short head.
      const fewLines = head.length === SHORT_HEAD && !head.includes(0) && head.filter((byte) => byte === 10).length < 3;
      if (length === SHORT_HEAD && size > length && (direct || fewLines)) return undefined;
      throw error;
    }
  };
  return (await attempt(SHORT_HEAD)) ?? (await attempt(LONG_HEAD)) ?? '';
}

const NOT_A_LOG_CODES = ['NOT_A_LOG', 'NO_HEADER', 'NO_STEP_COLUMN'];

function noteFailure(out: Survey, file: string, error: unknown): void {
  out.problems.push({ kind: 'error', file, message: messageOf(error) });
  out.failed = true;
}

/** Remembers its verdicts, so that a refresh looks only at files that changed. */
export class Surveyor {
  private verdicts = new Map<string, { stamp: string; survey: Survey }>();

  constructor(private readonly stepColumn?: string) {}

  /** `isGrowing` vouches for a known log that has merely become longer. */
  async survey(
    entries: readonly Entry[],
    signal?: AbortSignal,
    isGrowing?: (entry: Entry) => Found | undefined,
  ): Promise<Survey> {
    const verdicts: typeof this.verdicts = new Map();
    const sorted = entries.toSorted((a, b) => (a.path < b.path ? -1 : 1));
    await inParallel(sorted, 8, async (entry) => {
      signal?.throwIfAborted();
      const stamp = `${entry.size} ${entry.modified}`;
      const known = this.verdicts.get(entry.path);
      const growing = isGrowing?.(entry);
      let survey: Survey = { found: [], problems: [] };
      if (growing) survey.found.push({ ...growing, ...entry });
      else if (known?.stamp === stamp && !known.survey.failed) survey = known.survey;
      else {
        await this.look(entry, entry.path, entries.length === 1, survey);
        // A file that cannot be reached for now keeps what was loaded from it.
        const paths = new Set(survey.found.map(({ path }) => path));
        if (survey.failed && known) survey.found.push(...known.survey.found.filter(({ path }) => !paths.has(path)));
      }
      verdicts.set(entry.path, { stamp, survey });
    });
    this.verdicts = verdicts;
    const surveys = sorted.flatMap(({ path }) => verdicts.get(path)?.survey ?? []);
    return withoutCopies({
      found: surveys.flatMap(({ found }) => found),
      problems: surveys.flatMap(({ problems }) => problems),
    });
  }

  private async look(entry: Entry, container: string, alone: boolean, out: Survey, gunzipped = false): Promise<void> {
    const name = baseName(entry.path);
    const accept = (format: Format, arrays?: string[]) => void out.found.push({ ...entry, format, arrays, container });
    const refuse = (message: string) =>
      void out.problems.push({ kind: entry.direct ? 'error' : 'skipped', file: entry.path, message });
    if (name.startsWith('._') || name === '.DS_Store') return;
    const namedEvents = name.includes('tfevents');
    if (namedEvents && (gunzipped || !/\.(gz|zip|csv|jsonl?)$/i.test(name))) return accept('events');
    if (/^hparams\.ya?ml$/i.test(name)) return accept('hparams');
    if (/\.npy$/i.test(name) && !entry.direct) return accept('npy');
    if (NEVER_A_LOG.test(name) && !entry.direct) return refuse('not a log, by its name');
    try {
      const format = await sniff(entry, this.stepColumn);
      if (format === 'gzip' && !gunzipped) {
        const location: Location = { type: 'inflate', of: entry.location, size: entry.size };
        return await this.look(
          { ...entry, location, size: Infinity, packedSize: entry.size },
          container,
          alone,
          out,
          true,
        );
      }
      if (format === 'zip' && entry.path === container && !gunzipped) return await this.lookInZip(entry, alone, out);
      if (format === 'zip' && /\.npz$/i.test(name))
        return accept('npz', arraysOf(await listZip(entry.location, entry.size)));
      if (format === 'gzip' || format === 'zip') return refuse('it is an archive inside an archive; unpack it first');
      if (format === 'parquet') return refuse('Parquet is not read; write the table as CSV or JSON Lines');
      accept(format as Format);
    } catch (error) {
      if (NOT_A_LOG_CODES.includes((error as { code: string }).code)) return refuse(messageOf(error));
      noteFailure(out, entry.path, error);
    }
  }

  private async lookInZip(archive: Entry, alone: boolean, out: Survey): Promise<void> {
    const all = await listZip(archive.location, archive.size);
    const members = all.filter(({ name }) => !name.split('/').some(isIgnoredFolder));
    if (members.length > 0 && members.every(({ name }) => /^[^/]*\.npy$/.test(name))) {
      out.found.push({ ...archive, format: 'npz', arrays: arraysOf(members), container: archive.path });
      return;
    }
    const refuse = (message: string) =>
      void out.problems.push({ kind: archive.direct ? 'error' : 'skipped', file: archive.path, message });
    if (members.length === 0) return refuse('the archive is empty');
    if (members.some(({ name }) => name === 'xl/workbook.xml')) return refuse('it is a workbook; save it as CSV');
    if (!archive.direct && !members.some(({ name }) => name.includes('tfevents')))
      return refuse('an archive with no event file; open it by itself to look inside');
    const stem = archive.path.replace(/\.zip$/i, '');
    // Zipping a folder puts everything under its name, which the archive's own name already says.
    const top = `${baseName(stem)}/`;
    const strip = members.every(({ name }) => name.startsWith(top)) ? top.length : 0;
    const prefix = alone && archive.direct ? '' : `${stem}/`;
    let expanded = 0;
    await inParallel(members, 8, async (member) => {
      const path = prefix + member.name.slice(strip).replace(/^(\.?\/)+/, '');
      try {
        const skipped = NEVER_A_LOG.test(path) && !/tfevents|^hparams\.ya?ml$/i.test(baseName(path));
        if (!skipped) {
          // Together, since each entry by itself may expand a long way.
          checkExpansion(archive.size, expanded + member.size);
          expanded += member.size;
        }
        const location = skipped ? archive.location : await locateInZip(archive.location, member);
        const direct = archive.direct && members.length === 1 && !skipped;
        await this.look({ path, location, size: member.size, modified: member.crc, direct }, archive.path, false, out);
      } catch (error) {
        noteFailure(out, path, error);
      }
    });
    out.found.sort((a, b) => (a.path < b.path ? -1 : 1));
    out.problems.sort((a, b) => (a.file < b.file ? -1 : 1));
  }
}

const arraysOf = (members: { name: string }[]) => members.map(({ name }) => name.replace(/\.npy$/, ''));

/** Drops the copies of a log that trainers save with each checkpoint, and shortens a long list of skipped files. */
function withoutCopies({ found, problems }: Survey): Survey {
  const isLog = ({ format }: Found) => format === 'events' || format === 'table';
  const isCopy = (file: Found) => file.format === 'table' && /(^|\/)checkpoint-[^/]*(\/|$)/.test(dirName(file.path));
  if (found.some((file) => isLog(file) && !isCopy(file))) {
    for (const { path } of found.filter(isCopy))
      problems.push({ kind: 'skipped', file: path, message: 'a copy saved with a checkpoint' });
    found = found.filter((file) => !isCopy(file));
  }
  const skipped = problems.filter(({ kind }) => kind === 'skipped');
  if (skipped.length <= MAX_LISTED_SKIPS + 1) return { found, problems };
  const message = `this and ${skipped.length - MAX_LISTED_SKIPS - 1} more files are skipped too`;
  const listed = [...skipped.slice(0, MAX_LISTED_SKIPS), { ...skipped[MAX_LISTED_SKIPS], message }];
  return { found, problems: [...problems.filter(({ kind }) => kind !== 'skipped'), ...listed] };
}
