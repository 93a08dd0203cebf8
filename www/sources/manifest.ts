/** A URL as an origin: a manifest that lists files, or one file. */
import { failure, messageOf } from '../lib/errors.js';
import type { Problem } from '../lib/logs/types.js';
import { collect, type Location } from './bytes.js';
import { bodyOf, request } from './http.js';
import { baseName, type Listing, type Origin } from './origin.js';

export const MANIFEST_FILE = 'manifest.json';
export const MANIFEST_FORMAT = 'tensorpane-manifest';

/** Version 1. Sites keep theirs, so every version stays readable. */
export interface Manifest {
  format: typeof MANIFEST_FORMAT;
  version: 1;
  name?: string;
  /** Seconds between refreshes, if the files can change. */
  interval?: number;
  stepColumn?: string;
  /** `url` is relative to the manifest, and is the path by default. */
  files: { path: string; url?: string; size: number; modified?: number; direct?: boolean; loose?: boolean }[];
  problems?: Problem[];
}

export const encodePath = (path: string): string => path.split('/').map(encodeURIComponent).join('/');

async function answersRanges(url: string): Promise<boolean> {
  const response = await request(url, [0, 1]).catch(() => undefined);
  await response?.body?.cancel();
  return response?.status !== 200;
}

function parseManifest(bytes: Uint8Array): Manifest {
  let manifest: Manifest;
  try {
    manifest = JSON.parse(new TextDecoder().decode(bytes)) as Manifest;
  } catch (error) {
    throw failure('ValueError', 'BAD_MANIFEST', `the manifest is not valid JSON: ${messageOf(error)}`);
  }
  if (manifest.version > 1) {
    throw failure(
      'ValueError',
      'NEWER_FORMAT',
      `the manifest has version ${manifest.version}; update tensorpane to open it`,
    );
  }
  const valid = (file: Manifest['files'][0]) => typeof file?.path === 'string' && Number.isSafeInteger(file.size);
  if (!Array.isArray(manifest.files) || !manifest.files.every(valid)) {
    throw failure('ValueError', 'BAD_MANIFEST', 'the manifest needs a list of files, each with a path and a size');
  }
  return manifest;
}

const HEAD = 64 << 10;
/** Smaller files are fetched in one request, whatever the host does with ranges. */
const LARGE = 4 << 20;

export function urlOrigin(given: string | URL): Origin {
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  if (typeof given === 'string' && !base && !/^[a-z]+:/i.test(given)) {
    throw failure('TypeError', 'BAD_SOURCE', `"${given}" is not a URL; to open a path, import from "tensorpane/node"`);
  }
  const address = new URL(given, base);
  if (address.pathname.endsWith('/')) address.pathname += MANIFEST_FILE;
  const url = address.href;
  let isManifest = false;
  let ranges: boolean | undefined;

  async function fromManifest(bytes: Uint8Array): Promise<Listing> {
    const { name = address.host, files, problems, stepColumn, interval } = parseManifest(bytes);
    const urlOf = (file: Manifest['files'][0]) => new URL(file.url ?? encodePath(file.path), url).href;
    const large = files.find((file) => file.size > LARGE);
    if (large) ranges ??= await answersRanges(urlOf(large));
    const entries = files.map((file) => {
      const location: Location = { type: 'url', url: urlOf(file), ranges: ranges ?? true };
      return {
        path: file.path,
        location,
        size: file.size,
        modified: file.modified ?? 0,
        direct: file.direct,
        loose: file.loose,
      };
    });
    return { folder: name, entries, problems: Array.isArray(problems) ? problems : [], stepColumn, interval };
  }

  async function list(): Promise<Listing> {
    const whole = async () => collect(bodyOf(await request(url)));
    if (isManifest) return fromManifest(await whole());
    const response = await request(url, [0, HEAD]);
    let bytes = await collect(bodyOf(response));
    const declared = Number(response.headers.get('Content-Range')?.split('/')[1]);
    const complete = response.status !== 206 || declared === bytes.length || (bytes.length < HEAD && !declared);
    isManifest = new RegExp(`"format"\\s*:\\s*"${MANIFEST_FORMAT}"`).test(
      new TextDecoder().decode(bytes.subarray(0, HEAD)),
    );
    // Another origin may hide the file's size, and then it is fetched whole.
    if (!complete && (isManifest || !declared)) bytes = await whole();
    if (isManifest) return fromManifest(bytes);
    const location: Location =
      complete || !declared ? { type: 'blob', blob: new Blob([bytes]) } : { type: 'url', url, ranges: true };
    let path = baseName(address.pathname);
    try {
      path = decodeURIComponent(path);
    } catch {
      // A stray percent sign is part of the name.
    }
    const modified = Date.parse(response.headers.get('Last-Modified') ?? '') || 0;
    const size = location.type === 'url' ? declared : bytes.length;
    return { entries: [{ path, location, size, modified, direct: true, loose: true }], problems: [] };
  }

  return {
    name: url,
    key: url,
    list: () =>
      list().catch((error: Error) => {
        throw failure('Error', (error as { code?: string }).code ?? 'NETWORK', `${url}: ${error.message}`);
      }),
  };
}
