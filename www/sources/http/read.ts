/** Reads a file on a host, and makes sure that the bytes are all of one file, and of the one that was listed. */
import { failure } from '../../base/errors.js';
import { collect, concat } from '../../base/streams.js';
import { isCancelled } from './requests.js';
import { transfer } from './transfer.js';
import type { Anchor, Pin, Target, UrlLocation, Validators } from './types.js';
import { areSurelySame, differ } from './validators.js';

export const ANCHOR_BYTES = 1024;

const replaced = () => failure('Error', 'FILE_REPLACED', 'it was replaced on its host while it was read');

export function wrongSize(listed: number, found: number | 'more' | 'fewer'): Error {
  return failure('Error', 'WRONG_SIZE', `the manifest gives its size as ${listed} bytes, but the host has ${found}`);
}

/** Adds the file's last bytes. If they are out of reach, the read of the file says why. */
export async function withTail(target: Target, pin: Pin, size: number): Promise<Pin> {
  const offset = Math.max(0, size - ANCHOR_BYTES);
  const [tail] = await Promise.allSettled([collect(transfer(target, offset, size))]);
  if (tail.status === 'fulfilled') return { ...pin, anchors: [...pin.anchors, { offset, bytes: tail.value }] };
  if (isCancelled(tail.reason)) throw tail.reason;
  return pin;
}

/** The file as it is now. */
export async function pinOf(target: Target, size: number): Promise<Pin> {
  let validators: Validators | undefined;
  const onResponse = (seen: Validators) => (validators ??= seen);
  const bytes = await collect(transfer(target, 0, Math.min(size, ANCHOR_BYTES), { onResponse }));
  return withTail(target, { ...validators, anchors: [{ offset: 0, bytes }] }, size);
}

/**
 * Follows one read. A log that is being written has new validators all the time, and some hosts show none, so unless they
 * vouch for every response, the anchors are read again at the end.
 */
class Witness {
  /** What the latest response gave as the file's size. */
  size: number | undefined;
  private pin: Pin | undefined;
  private inDoubt = false;
  /** Without a pin, the ends of what the first response brought become the anchors. */
  private head: Uint8Array = new Uint8Array();
  private tail: Uint8Array = new Uint8Array();
  private count = 0;
  private first: Validators | undefined;

  constructor(
    private readonly location: UrlLocation,
    private readonly start: number,
  ) {
    this.pin = location.pin;
  }

  meet(now: Validators): void {
    this.size = now.size;
    if (!this.pin && this.count > 0) {
      const head = { offset: this.start, bytes: this.head };
      const tail = { offset: this.start + this.count - this.tail.length, bytes: this.tail };
      this.pin = { ...this.first, anchors: [head, tail] };
    }
    const { pin } = this;
    if (!pin) this.first = now;
    if (!pin || areSurelySame(pin, now)) return;
    const growth = (now.size ?? NaN) - (pin.size ?? NaN);
    if (growth < 0 || (growth === 0 && this.location.isWary && differ(pin, now))) throw replaced();
    this.inDoubt = true;
  }

  see(chunk: Uint8Array): void {
    if (this.pin) return;
    if (this.count < ANCHOR_BYTES) this.head = concat([this.head, chunk.subarray(0, ANCHOR_BYTES - this.count)]);
    this.tail = concat([this.tail, chunk.subarray(-ANCHOR_BYTES)]).subarray(-ANCHOR_BYTES);
    this.count += chunk.length;
  }

  /** Only after the response has ended: one that is held open takes up a connection that this may need. */
  async confirm(): Promise<void> {
    if (!this.inDoubt) return;
    const isThere = async ({ offset, bytes }: Anchor) => {
      const now = await collect(transfer(this.location, offset, offset + bytes.length));
      return now.length === bytes.length && now.every((byte, i) => byte === bytes[i]);
    };
    const found = await Promise.allSettled(this.pin?.anchors.map(isThere) ?? []);
    if (found.some((one) => one.status === 'fulfilled' && !one.value)) throw replaced();
    for (const one of found) if (one.status === 'rejected') throw one.reason;
  }
}

/** After `FILE_REPLACED`, what it gave is not to be used. */
export async function* readUrl(
  location: UrlLocation,
  start: number,
  end: number,
  lend = false,
): AsyncGenerator<Uint8Array> {
  const { listedSize, pin } = location;
  const witness = new Witness(location, start);
  const onResponse = (validators: Validators) => witness.meet(validators);
  // One byte more shows a longer file, also where the host does not tell its size.
  const asked = end === listedSize ? end + 1 : end;
  let at = start;
  try {
    for await (const chunk of transfer(location, start, asked, { lend, wanted: pin, onResponse, enough: end })) {
      const wanted = chunk.subarray(0, end - at);
      at += chunk.length;
      witness.see(wanted);
      if (wanted.length > 0) yield wanted;
    }
  } catch (error) {
    if ((error as { code?: string }).code !== 'FILE_REPLACED' && !isCancelled(error)) await witness.confirm();
    throw error;
  }
  await witness.confirm();
  if (listedSize === undefined || end > listedSize || at === end) return;
  throw wrongSize(listedSize, witness.size ?? (at > end ? 'more' : 'fewer'));
}
