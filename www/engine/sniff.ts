/** Recognises a file by its first bytes. */
import { concat } from '../base/streams.js';
import { logsCore } from '../core/logs.js';
import { read } from '../sources/bytes.js';
import type { Entry } from '../sources/origin.js';
import type { FileFormat } from './formats/file-format.js';
import { fileFormats, formatCalled } from './formats/registry.js';
import type { FileOptions } from './workers/parse.js';

type Sniffed<Kind> = { type: 'file'; format: Kind } | { type: 'gzip' } | { type: 'zip' };

export type Verdict = Sniffed<FileFormat> | { type: 'refused'; reason: string; interruption?: Error };

interface Head {
  bytes: Uint8Array;
  /** Why no more came. */
  interruption?: Error;
}

const SHORT_HEAD = 64 << 10;
const LONG_HEAD = 1 << 20;
const LINE_FEED = 10;
const NOT_A_LOG_CODES = ['NOT_A_LOG', 'NO_HEADER', 'NO_STEP_COLUMN'];

async function readHead({ location, size }: Entry, length: number): Promise<Head> {
  const chunks = [];
  try {
    for await (const chunk of read(location, 0, Math.min(size, length))) chunks.push(chunk);
  } catch (error) {
    if (chunks.length === 0) throw error;
    return { bytes: concat(chunks), interruption: error as Error };
  }
  return { bytes: concat(chunks) };
}

/** What came before an interruption counts: the file's reader meets it again and reports it, keeping what came first. */
function judge({ bytes, interruption }: Head, whole: boolean, file: FileOptions): Verdict {
  const format = fileFormats().find((format) => format.startsLike?.(bytes));
  if (format) return { type: 'file', format };
  try {
    const sniffed = logsCore().sniff(bytes, whole, file) as Sniffed<string>;
    return sniffed.type === 'file' ? { type: 'file', format: formatCalled(sniffed.format) } : sniffed;
  } catch (error) {
    const { code = '', message } = error as { code?: string; message: string };
    if (!NOT_A_LOG_CODES.includes(code)) throw error;
    return { type: 'refused', reason: message, interruption };
  }
}

function hasLongRows(head: Uint8Array): boolean {
  return head.length === SHORT_HEAD && !head.includes(0) && head.filter((byte) => byte === LINE_FEED).length < 3;
}

/** Rejects only if the file cannot be read. */
export async function sniff(entry: Entry, stepColumn?: string): Promise<Verdict & { head: Uint8Array }> {
  const { path, size, direct = false } = entry;
  const file = { path, direct, stepColumn };
  const short = await readHead(entry, SHORT_HEAD);
  const verdict = judge(short, short.bytes.length < SHORT_HEAD, file);
  const deservesMore =
    verdict.type === 'refused' && !short.interruption && size > SHORT_HEAD && (direct || hasLongRows(short.bytes));
  if (!deservesMore) return { ...verdict, head: short.bytes };
  const long = await readHead(entry, LONG_HEAD);
  return { ...judge(long, long.bytes.length < LONG_HEAD, file), head: long.bytes };
}
