/** A tracker's images and sounds are files of their own. The store of points has their paths. */
import { failure, messageOf } from '../../base/errors.js';
import type { Entry } from '../../sources/origin.js';
import type { Tools } from '../paging/tools.js';
import { REFERENCE } from './runs.js';

const MAX_BYTES = 256 << 20;
/** Of PNG, JPEG, GIF, BMP, WebP and WAV, MP3, Ogg and FLAC. */
const SIGNATURE = /^(\x89PNG|\xff\xd8\xff|GIF8|BM|RIFF|ID3|\xff[\xf2\xf3\xfb]|OggS|fLaC)/;

const indexes = new WeakMap<readonly Entry[], Map<string, Entry>>();

export function mediaByPath(media: readonly Entry[]): Map<string, Entry> {
  const index = indexes.get(media) ?? new Map(media.map((file) => [file.path, file]));
  indexes.set(media, index);
  return index;
}

async function readMedia({ location, size, linkedTo }: Entry, { readRange }: Tools): Promise<Uint8Array> {
  if (size > MAX_BYTES) throw failure('ValueError', 'LIMIT', 'it is over the limit of 256 MiB');
  const bytes = await readRange(location, 0, size);
  // A link may lead to any file, and these bytes may leave the machine.
  if (linkedTo !== undefined && !SIGNATURE.test(String.fromCharCode(...bytes.subarray(0, 4)))) {
    throw failure('ValueError', 'NOT_A_LOG', 'it links to a file that is no image or sound');
  }
  return bytes;
}

/** The bytes that a sample stands for. Only the listed media of the stores that have its run can be reached. */
export async function readReferred(
  sample: Uint8Array,
  stores: readonly { media: readonly Entry[]; prefix: string }[],
  tools: Tools,
): Promise<Uint8Array> {
  const decoder = new TextDecoder();
  if (stores.length === 0 || decoder.decode(sample.subarray(0, REFERENCE.length)) !== REFERENCE) return sample;
  const path = decoder.decode(sample.subarray(REFERENCE.length));
  const shown = stores[0].prefix + path;
  const [file] = stores.flatMap(({ media }) => mediaByPath(media).get(path) ?? []);
  if (!file) throw failure('KeyError', 'NOT_FOUND', `${shown}: it is no longer there`);
  try {
    return await readMedia(file, tools);
  } catch (error) {
    throw failure('Error', (error as { code?: string }).code ?? 'UNREADABLE', `${shown}: ${messageOf(error)}`, error);
  }
}

/** Width and height, or zeros unless it is a PNG. Few trackers write any other kind, or say. */
export async function sizeOfImage({ location, path }: Entry, { readRange }: Tools): Promise<[number, number]> {
  if (!/\.png$/i.test(path)) return [0, 0];
  const head = await readRange(location, 0, 24);
  if (head.length < 24 || String.fromCharCode(...head.subarray(12, 16)) !== 'IHDR') return [0, 0];
  const view = new DataView(head.buffer, head.byteOffset);
  return [view.getUint32(16), view.getUint32(20)];
}
