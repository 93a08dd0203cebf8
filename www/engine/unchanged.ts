/** Whether the part of a log that has been read is still what the file starts with. */
import { unlessAborted } from '../base/collections.js';
import type { Location } from '../sources/bytes.js';
import type { PartChecksum } from './archives/checksum.js';
import { fetchChecksum } from './parsed.js';
import type { Anchor } from './workers/parse.js';
import type { Pool } from './workers/pool.js';

/** A host that gives no checksums would have to send the whole table on every refresh. */
const MAX_DOWNLOADED_AGAIN = 4 << 20;

export interface Fingerprint {
  /** The first and last bytes read. */
  anchors: Anchor[];
  /** Of all whole records, unless the format is only ever appended to. */
  checksum: PartChecksum | undefined;
}

export async function isUnchanged(
  location: Location,
  { anchors, checksum }: Fingerprint,
  pool: Pool,
  signal: AbortSignal,
): Promise<boolean> {
  if (!(await pool.lane().call('hasAnchors', location, anchors))) return false;
  if (!checksum) return true;
  const isPlainHost = location.type === 'url' && location.parser === undefined;
  if (isPlainHost && checksum.end > MAX_DOWNLOADED_AGAIN) return true;
  const fetched = await fetchChecksum(location, checksum.end, signal);
  const now = fetched ?? (await unlessAborted(pool.lane().call('checksumOf', location, 0, checksum.end), signal));
  return now.end === checksum.end && now.crc === checksum.crc;
}
