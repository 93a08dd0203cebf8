/** A URL as an origin: a manifest that lists files, or one file. */
import { failure, messageOf } from '../base/errors.js';
import type { Problem } from '../base/problem.js';
import type { Location } from './bytes.js';
import { answersRanges, type Download, download } from './http.js';
import { baseName, type Entry, type Listing, type Origin } from './origin.js';

export const MANIFEST_FILE = 'manifest.json';
export const MANIFEST_FORMAT = 'tensorpane-manifest';

export interface ManifestFile {
  path: string;
  /** Relative to the manifest. By default, the path. */
  url?: string;
  size: number;
  modified?: number;
  direct?: boolean;
  loose?: boolean;
  /** Reading from its middle costs the host as much as reading from its start. */
  sequential?: boolean;
}

/** Version 1. Sites keep theirs, so every version stays readable. */
export interface Manifest {
  format: typeof MANIFEST_FORMAT;
  version: 1;
  name?: string;
  /** Seconds between refreshes, if the files can change. */
  interval?: number;
  stepColumn?: string;
  /** Only from the command's server: the build whose parsed segments it can send. */
  parser?: string;
  files: ManifestFile[];
  /** Files with the cleaned values of settings files. Listed apart, so that a reader that predates them sees none. */
  settings?: ManifestFile[];
  problems?: Problem[];
}

export const encodePath = (path: string): string => path.split('/').map(encodeURIComponent).join('/');

const MAX_MANIFEST_BYTES = 64 << 20;
const badManifest = (fault: string, cause?: unknown) =>
  failure('ValueError', 'BAD_MANIFEST', `the manifest ${fault}`, cause);
const textOr = (value: unknown) => (typeof value === 'string' ? value : undefined);

/** `base` is the address that it came from, after redirects. Optional fields of the wrong type are ignored. */
function parseManifest(text: string, base: string): Listing {
  let manifest: Partial<Manifest>;
  try {
    manifest = { ...(JSON.parse(text) as object) };
  } catch (error) {
    throw badManifest(`is not valid JSON: ${messageOf(error)}`);
  }
  const { version, name, files, settings, problems, stepColumn, interval } = manifest;
  if (typeof version === 'number' && version > 1) {
    throw failure('ValueError', 'NEWER_FORMAT', `the manifest has version ${version}; update tensorpane to open it`);
  }
  if (!Array.isArray(files)) throw badManifest('needs a list of files');
  const entries = new Map<string, Entry>();
  [...files, ...(Array.isArray(settings) ? settings : [])].forEach((file, i) => {
    const { path, url, size, modified, direct, loose, sequential } = { ...file };
    if (!textOr(path) || !Number.isSafeInteger(size) || size < 0)
      throw badManifest(`needs a path and a size for file ${i + 1}`);
    let address: URL;
    try {
      address = new URL(textOr(url) ?? `./${encodePath(path)}`, base);
    } catch (error) {
      throw badManifest(`has no valid URL for "${path}"`, error);
    }
    const location: Location = {
      type: 'url',
      url: address.href,
      ranges: sequential !== true,
      parser: textOr(manifest.parser),
    };
    const time = typeof modified === 'number' ? modified : 0;
    entries.set(path, { path, location, size, modified: time, direct: direct === true, loose: loose === true });
  });
  const isProblem = (problem: Problem) =>
    ['damage', 'unfinished', 'skipped', 'error'].includes(problem?.kind) &&
    [problem.file, problem.message].every(textOr);
  return {
    folder: textOr(name) ?? new URL(base).host,
    entries: [...entries.values()],
    problems: Array.isArray(problems) ? problems.filter(isProblem) : [],
    stepColumn: textOr(stepColumn),
    interval: typeof interval === 'number' && interval > 0 ? interval : undefined,
  };
}

const HEAD = 64 << 10;
/** Smaller files are fetched in one request, whatever the host does with ranges. */
const LARGE = 4 << 20;

function fileNameOf(address: URL): string {
  const name = baseName(address.pathname);
  try {
    return decodeURIComponent(name);
  } catch (error) {
    // A stray percent sign is part of the name.
    if (error instanceof URIError) return name;
    throw error;
  }
}

/** Where a source's manifest or file is. */
export function addressOf(given: string | URL): URL {
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  if (typeof given === 'string' && !base && !/^[a-z]+:/i.test(given)) {
    throw failure('TypeError', 'BAD_SOURCE', `"${given}" is not a URL; to open a path, import from "tensorpane/node"`);
  }
  let address: URL;
  try {
    address = new URL(given, base);
  } catch (error) {
    throw failure('TypeError', 'BAD_SOURCE', `"${String(given)}" is not a valid URL`, error);
  }
  if (address.pathname.endsWith('/')) address.pathname += MANIFEST_FILE;
  return address;
}

export function urlOrigin(given: string | URL): Origin {
  const address = addressOf(given);
  const url = address.href;
  let isManifest = false;
  let ranges: boolean | undefined;

  async function fromManifest(start?: Download): Promise<Listing> {
    if (start && start.size > MAX_MANIFEST_BYTES) throw badManifest('is over the limit of 64 MiB');
    const { blob, response } = start && start.size === start.blob.size ? start : await download(url);
    const listing = parseManifest(await blob.text(), response.url || url);
    const large = listing.entries.find(({ size }) => size > LARGE)?.location;
    if (large?.type === 'url') ranges ??= await answersRanges(large.url);
    if (ranges === false) for (const { location } of listing.entries) Object.assign(location, { ranges });
    return listing;
  }

  async function list(): Promise<Listing> {
    if (isManifest) return fromManifest();
    const start = await download(url, HEAD);
    const { blob, size, response } = start;
    isManifest = new RegExp(`"format"\\s*:\\s*"${MANIFEST_FORMAT}"`).test(await blob.slice(0, HEAD).text());
    if (isManifest) return fromManifest(start);
    const location: Location = size === blob.size ? { type: 'blob', blob } : { type: 'url', url, ranges: true };
    const path = fileNameOf(address);
    const modified = Date.parse(response.headers.get('Last-Modified') ?? '') || 0;
    return { entries: [{ path, location, size, modified, direct: true, loose: true }], problems: [] };
  }

  return {
    name: url,
    key: url,
    url,
    list: () =>
      list().catch((error: Error) => {
        throw failure('Error', (error as { code?: string }).code ?? 'NETWORK', `${url}: ${error.message}`, error);
      }),
  };
}
