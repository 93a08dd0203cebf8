/** Lists a zip archive by ranged reads, so that its members can be read in place, one at a time. */
import type { ZipDirectory } from '../../../build/archives/glue.js';
import { concat } from '../../base/streams.js';
import { type Location, readRange } from '../../sources/bytes.js';
import { isMarked } from '../formats/registry.js';

/** As `src/wasm/archives.rs` gives it. */
interface ZipFile {
  name: string;
  deflated: boolean;
  crc: number;
  size: number;
  packedSize: number;
  headerStart: number;
  headerEnd: number;
}

export interface ZipEntry extends ZipFile {
  /** Its memory is freed when its last entry is collected. */
  directory: ZipDirectory;
  index: number;
}

const MAX_HELD_BYTES = 8 << 20;
/** Deflate expands at most about this many times. */
const MAX_DEFLATE_RATIO = 1000;

export async function listZip(location: Location, size: number): Promise<ZipEntry[]> {
  const { archivesCore } = await import('../../core/archives.js');
  const core = archivesCore();
  const tailStart = core.zipTailStart(size);
  const tail = await readRange(location, tailStart, size);
  const start = Math.min(tailStart, core.zipDirectoryStart(tail, tailStart, size));
  const directory = new core.ZipDirectory(concat([await readRange(location, start, tailStart), tail]), start, size);
  return (directory.files() as ZipFile[]).map((file, index) => ({ ...file, directory, index }));
}

/** Where an entry's own bytes are, which takes a look at its local header. */
export async function locateInZip(archive: Location, entry: ZipEntry): Promise<Location> {
  const { name, crc, size, packedSize } = entry;
  const header = await readRange(archive, entry.headerStart, entry.headerEnd);
  const packed: Location = { type: 'slice', of: archive, start: entry.directory.locate(entry.index, header) };
  // Either size may be damaged too.
  const small = Math.min(size, MAX_DEFLATE_RATIO * packedSize) <= MAX_HELD_BYTES;
  // Event files, which are the marked ones, have a checksum for each record. Other damage would show as wrong numbers.
  const member = { crc, size, held: small && !isMarked(name) };
  if (entry.deflated) return { type: 'inflate', of: packed, size: packedSize, member };
  return { type: 'stored', of: packed, member };
}
