/** Reads a log that may be on a host, where it can be replaced between any two requests. */
import { expectEmpty, isSeekable, pinned } from '../sources/bytes.js';
import type { Found } from './found.js';
import { SEGMENT } from './reading.js';
import type { Fingerprint } from './unchanged.js';

export interface HostedRead {
  found: Found;
  /** Of the part that was read earlier, if the read goes on from there. */
  fingerprint: Fingerprint | undefined;
  /** Resolves to whether the file was read to its end. */
  read(found: Found): Promise<boolean>;
  /** Drops all that was read, so that the next read starts afresh. */
  discard(): Promise<void>;
}

const isReplaced = (error: unknown): boolean => (error as { code?: string }).code === 'FILE_REPLACED';

/** Ties the requests of all workers to one state of the file. A single request needs no tie. */
async function tied({ found, fingerprint }: HostedRead): Promise<Found> {
  const { location, size } = found;
  if (location.type !== 'url') return found;
  if (location.listedSize === 0) await expectEmpty(location);
  const wary = { ...location, pin: location.pin ?? (fingerprint && { anchors: fingerprint.anchors }), isWary: true };
  return { ...found, location: size > SEGMENT && isSeekable(wary) ? await pinned(wary, size) : wary };
}

/** A replaced log is read again, to whatever end it now has, in one request that nothing can come between. */
export async function readUnspliced(hosted: HostedRead): Promise<boolean> {
  const { found } = hosted;
  const { location } = found;
  const read = async (file: Found) => {
    try {
      return await hosted.read(file);
    } catch (error) {
      if (isReplaced(error)) await hosted.discard();
      throw error;
    }
  };
  try {
    return await read(await tied(hosted));
  } catch (error) {
    if (!isReplaced(error) || location.type !== 'url') throw error;
    const whole = { ...location, ranges: false, pin: undefined, listedSize: undefined };
    return read({ ...found, location: whole, size: Infinity });
  }
}
