/**
 * Lists a zip archive from its central directory, so that entries can be read in place, one at a time.
 * The layout is that of PKWARE's APPNOTE.TXT, with ZIP64.
 */
import { failure } from '../base/errors.js';
import { type Location, readRange } from './bytes.js';

export interface ZipEntry {
  name: string;
  /** Where its local header starts. */
  offset: number;
  method: number;
  encrypted: boolean;
  crc: number;
  packedSize: number;
  size: number;
}

const MAX_DIRECTORY_BYTES = 64 << 20;
const MAX_HELD_BYTES = 8 << 20;
const WIDE = 0xffffffff;

const damaged = () => failure('Error', 'DAMAGED_ARCHIVE', 'the zip archive is damaged or cut short');
const viewOf = async (location: Location, start: number, end: number) =>
  new DataView((await readRange(location, start, end)).buffer);
const u64 = (view: DataView, at: number) => Number(view.getBigUint64(at, true));

/** Its start, its length and its number of entries. */
async function findDirectory(location: Location, size: number): Promise<number[]> {
  const tail = await viewOf(location, Math.max(0, size - 65_600), size);
  let end = tail.byteLength - 22;
  while (end >= 0 && tail.getUint32(end, true) !== 0x06054b50) end--;
  if (end < 0) throw damaged();
  if (end < 20 || tail.getUint32(end - 20, true) !== 0x07064b50) {
    return [tail.getUint32(end + 16, true), tail.getUint32(end + 12, true), tail.getUint16(end + 10, true)];
  }
  if (u64(tail, end - 12) > size) throw damaged();
  const wide = await viewOf(location, u64(tail, end - 12), u64(tail, end - 12) + 56);
  return [u64(wide, 48), u64(wide, 40), u64(wide, 32)];
}

function parseDirectory(view: DataView, count: number): ZipEntry[] {
  const entries = [];
  for (let at = 0; at < view.byteLength;) {
    if (view.getUint32(at, true) !== 0x02014b50) throw damaged();
    const [flags, method, nameLength, extraLength, commentLength] = [8, 10, 28, 30, 32].map((field) =>
      view.getUint16(at + field, true),
    );
    const numbers = [24, 20, 42].map((field) => view.getUint32(at + field, true));
    const extraStart = at + 46 + nameLength;
    for (let extra = extraStart; extra + 4 <= extraStart + extraLength; extra += 4 + view.getUint16(extra + 2, true)) {
      if (view.getUint16(extra, true) !== 1) continue;
      for (let i = 0, field = extra + 4; i < 3; i++) {
        if (numbers[i] === WIDE) numbers[i] = u64(view, (field += 8) - 8);
      }
    }
    const [size, packedSize, offset] = numbers;
    const name = new TextDecoder().decode(new Uint8Array(view.buffer, at + 46, nameLength)).replaceAll('\\', '/');
    entries.push({
      name,
      offset,
      method,
      encrypted: (flags & 1) === 1,
      crc: view.getUint32(at + 16, true),
      packedSize,
      size,
    });
    at = extraStart + extraLength + commentLength;
  }
  // Old writers let the count wrap around.
  if (entries.length % 2 ** 16 !== count % 2 ** 16) throw damaged();
  const isEmpty = ({ name, size }: ZipEntry) => size === 0 || name.endsWith('/');
  if (entries.some((entry) => isEmpty(entry) && entry.crc !== 0)) throw damaged();
  // Adding a file again leaves both in the archive, and the later counts.
  return [...new Map(entries.map((entry) => [entry.name, entry])).values()].filter(({ name }) => !name.endsWith('/'));
}

export async function listZip(location: Location, size: number): Promise<ZipEntry[]> {
  try {
    const [start, length, count] = await findDirectory(location, size);
    if (length > MAX_DIRECTORY_BYTES)
      throw failure('Error', 'LIMIT', "the archive's directory is over the limit of 64 MiB");
    if (start + length > size) throw damaged();
    const entries = parseDirectory(await viewOf(location, start, start + length), count);
    // Entries that share their bytes are a way to expand without limit.
    if (entries.reduce((sum, entry) => sum + entry.packedSize, 0) > size) throw damaged();
    if (entries.some(({ offset }) => offset > size)) throw damaged();
    return entries;
  } catch (error) {
    throw error instanceof RangeError ? damaged() : error;
  }
}

/** Where an entry's own bytes are, which takes a look at its local header. */
export async function locateInZip(archive: Location, entry: ZipEntry): Promise<Location> {
  if (entry.encrypted || (entry.method !== 0 && entry.method !== 8)) {
    const how = entry.encrypted ? 'is encrypted' : `uses compression method ${entry.method}`;
    throw failure('Error', 'UNSUPPORTED_ARCHIVE', `this zip entry ${how}; unpack the archive first`);
  }
  const header = await viewOf(archive, entry.offset, entry.offset + 30);
  if (header.byteLength < 30 || header.getUint32(0, true) !== 0x04034b50) throw damaged();
  const start = entry.offset + 30 + header.getUint16(26, true) + header.getUint16(28, true);
  const stored: Location = { type: 'slice', of: archive, start };
  if (entry.method === 0 && entry.size !== entry.packedSize) throw damaged();
  if (entry.method === 0) return stored;
  const { name, crc, size, packedSize } = entry;
  // Either size may be damaged too. Deflate expands at most about a thousand times.
  const small = Math.min(size, 1000 * packedSize) <= MAX_HELD_BYTES;
  // Events have checksums of their own. Damage to anything else would show as wrong numbers, so it is verified
  // before it is read, or if it is large, before its end is.
  const trusted = name.includes('tfevents') ? size : small ? 0 : size - 1;
  return { type: 'inflate', of: stored, size: packedSize, zip: { crc, size, trusted } };
}
