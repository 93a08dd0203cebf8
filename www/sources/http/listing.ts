/** Lists what is at an address: the files of a manifest, or one file. */
import { inParallel } from '../../base/collections.js';
import type { Location } from '../bytes.js';
import {
  badManifest,
  isManifest,
  MAX_MANIFEST_BYTES,
  parseManifest,
  resemblesManifest,
  SITE_PAGE,
} from '../manifest.js';
import { baseName, type Entry, type Listing, MANIFEST_FILE } from '../origin.js';
import { type Base, basesOf, findBase, hintFor, resolve } from './bases.js';
import { answersRanges, type Download, download } from './download.js';
import { ANCHOR_BYTES, withTail, wrongSize } from './read.js';
import { isCancelled, isRefusal } from './requests.js';
import type { Target, UrlLocation } from './types.js';
import { validatorsOf } from './validators.js';

const HEAD = 64 << 10;
/** Smaller files are fetched in one request, whatever the host does with ranges. */
const LARGE = 4 << 20;
/** These are read in many places, and a host that ignores Range would send the whole for each. */
const READ_IN_PARTS = /\.(zip|npz|parquet)$/i;

const isWhole = ({ blob, size }: Download) => blob.size === size;

function fileNameOf(url: string): string {
  const name = baseName(new URL(url).pathname);
  try {
    return decodeURIComponent(name);
  } catch (error) {
    // A stray percent sign is part of the name.
    if (error instanceof URIError) return name;
    throw error;
  }
}

/** FNV-1a. */
function numberFrom(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

async function listFile(target: Target, start: Download): Promise<Listing> {
  const { blob, size, response } = start;
  const validators = validatorsOf(response);
  const bytesOf = async (part: Blob) => new Uint8Array(await part.arrayBuffer());
  const head = await bytesOf(blob.slice(0, ANCHOR_BYTES));
  const pin = isWhole(start)
    ? undefined
    : await withTail(target, { ...validators, anchors: [{ offset: 0, bytes: head }] }, size);
  const tail = pin ? pin.anchors.at(-1)?.bytes : await bytesOf(blob.slice(-ANCHOR_BYTES));
  const location: Location = pin ? { type: 'url', ...target, ranges: true, pin } : { type: 'blob', blob };
  const modified = numberFrom([validators.tag, validators.date, head, tail].join());
  return {
    entries: [{ path: fileNameOf(target.url), location, size, modified, direct: true, loose: true }],
    problems: [],
  };
}

/** Where the manifest is, if this is the address of a site's page or folder. */
function manifestOfSite(url: string): string | undefined {
  const address = new URL(url);
  const name = baseName(address.pathname);
  if (name === '' || name === SITE_PAGE) address.pathname = address.pathname.replace(/[^/]*$/, MANIFEST_FILE);
  else if (!/\.[a-z]/i.test(name)) address.pathname += `/${MANIFEST_FILE}`;
  return address.href === url ? undefined : address.href;
}

class Lister {
  private isManifest = false;
  private ranges: boolean | undefined;
  /** Among those of `basesOf`. */
  private baseIndex: number | undefined;
  private latest: Download | undefined;
  /** The files that were downloaded whole, by their path, size and time. */
  private held = new Map<string, Blob>();

  constructor(private target: Target) {}

  async list(): Promise<Listing> {
    if (this.isManifest) return this.listManifest(await download(this.target));
    const { target } = this;
    try {
      this.latest = await download(target, HEAD, { earlier: this.latest });
    } catch (error) {
      const site = !this.latest && isRefusal(error) ? await this.listSite(target.url) : undefined;
      if (site) return site;
      throw error;
    }
    const head = await this.latest.blob.slice(0, HEAD).text();
    if (resemblesManifest(head)) {
      if (this.latest.size > MAX_MANIFEST_BYTES && isManifest(head)) throw badManifest('is over the limit of 64 MiB');
      if (this.latest.size <= MAX_MANIFEST_BYTES) {
        if (!isWhole(this.latest)) this.latest = await download(target);
        if (isManifest(await this.latest.blob.text())) return this.listManifest(this.latest);
      }
    }
    const site = /^\s*<(!doctype )?html/i.test(head) && (await this.listSite(this.latest.response.url || target.url));
    return site || listFile(target, this.latest);
  }

  /** Nothing unless there is a manifest in that folder. */
  private async listSite(url: string): Promise<Listing | undefined> {
    const manifestUrl = manifestOfSite(url);
    if (!manifestUrl) return undefined;
    const target = { ...this.target, url: manifestUrl };
    const [result] = await Promise.allSettled([download(target)]);
    if (result.status === 'rejected' && !isRefusal(result.reason)) throw result.reason;
    if (result.status === 'rejected' || !isManifest(await result.value.blob.text())) return undefined;
    this.target = target;
    return this.listManifest(result.value);
  }

  private async listManifest({ blob, response }: Download): Promise<Listing> {
    this.isManifest = true;
    this.latest = undefined;
    const { url, client } = this.target;
    const bases = basesOf(url, response.url || url);
    const text = await blob.text();
    const { files, parser, name, index, ...rest } = parseManifest(text, bases[0].url);
    const references = files.map(({ url }) => url);
    if (bases.length > 1) this.baseIndex ??= await findBase(bases, references, client);
    const base: Base = bases[this.baseIndex ?? 0] ?? bases[0];
    const hint = this.baseIndex === undefined ? hintFor(bases) : undefined;
    // The files of a live manifest grow between its listing and their reading.
    const isLive = rest.interval !== undefined || parser !== undefined;
    const entries = files.map(({ url: reference, sequential, ...file }) => {
      const location: UrlLocation = {
        type: 'url',
        url: resolve(reference, base),
        client,
        ranges: !sequential,
        parser,
        listedSize: isLive ? undefined : file.size,
        hint: URL.canParse(reference) ? undefined : hint,
      };
      return { ...file, location };
    });
    const listing = { ...rest, folder: name ?? new URL(base.url).host, entries };
    if (index) {
      // As the site's folder would be listed. Its files are small, and are read when they are needed.
      const manifest = { path: MANIFEST_FILE, size: blob.size, modified: numberFrom(text) };
      return { ...listing, entries: [{ ...manifest, location: { type: 'blob', blob } }, ...entries] };
    }
    await this.fitToHost(listing, entries);
    return listing;
  }

  /** For a host that ignores Range, has each file read in one request. */
  private async fitToHost({ problems }: Listing, entries: (Entry & { location: UrlLocation })[]): Promise<void> {
    const before = this.held;
    this.held = new Map();
    const hold = async (entry: Entry, location: UrlLocation) => {
      const key = JSON.stringify([entry.path, entry.size, entry.modified]);
      const blob = before.get(key) ?? (await this.wholeUnlessRanged(location, entry.size));
      if (!blob) return;
      this.held.set(key, blob);
      if (location.listedSize !== undefined && blob.size !== entry.size) {
        problems.push({ kind: 'error', file: entry.path, message: wrongSize(entry.size, blob.size).message });
      }
      Object.assign(entry, { location: { type: 'blob', blob }, size: blob.size });
    };
    const [first, ...others] = entries.filter(({ path }) => READ_IN_PARTS.test(path));
    if (first) await hold(first, first.location);
    await inParallel(others, 6, (entry) => hold(entry, entry.location));

    const onHost = entries.filter(({ location }) => location.type === 'url');
    const large = onHost.find(({ size }) => size > LARGE);
    if (large) this.ranges ??= await answersRanges(large.location);
    if (this.ranges === false) for (const { location } of onHost) location.ranges = false;
  }

  /** Nothing either if the file is out of reach, which is reported when it is read. */
  private async wholeUnlessRanged(location: UrlLocation, knownSize: number): Promise<Blob | undefined> {
    if (this.ranges) return undefined;
    const [result] = await Promise.allSettled([download(location, 1, { knownSize })]);
    if (result.status === 'rejected' && isCancelled(result.reason)) throw result.reason;
    if (result.status === 'rejected') return undefined;
    this.ranges = result.value.response.status === 206;
    return this.ranges ? undefined : result.value.blob;
  }
}

/** Gives a function that lists the address, and remembers what it learns of the host. */
export function listerOf(target: Target): () => Promise<Listing> {
  const lister = new Lister(target);
  return () => lister.list();
}
