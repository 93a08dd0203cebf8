/** The manifest: a list of the files at an address. */
import { failure, messageOf } from '../base/errors.js';
import type { Problem } from '../base/problem.js';

export { MANIFEST_FILE } from './origin.js';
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

/** Sites keep theirs, so every version stays readable. The files of version 1 are logs. */
export interface Manifest {
  format: typeof MANIFEST_FORMAT;
  version: 1 | 2;
  name?: string;
  /** In version 2: where in its files the index is, which says what the rest are. See `protocol/site.ts`. */
  index?: number[];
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

export const SITE_PAGE = 'index.html';
export const SITE_FOLDERS = ['data', 'logs', 'scalars'];

/** Whether `tensorpane site` gives such a path to a file, in either version. */
export const isSiteFile = (path: string): boolean =>
  /^(index\.html|manifest\.json|(data|logs)\/[\da-f]{20}\.bin|scalars\/[\da-f]{20}\.parquet)$/.test(path);

export const encodePath = (path: string): string => path.split('/').map(encodeURIComponent).join('/');

export const MAX_MANIFEST_BYTES = 64 << 20;

export const badManifest = (fault: string): Error => failure('ValueError', 'BAD_MANIFEST', `the manifest ${fault}`);

export const isManifest = (text: string): boolean => new RegExp(`"format"\\s*:\\s*"${MANIFEST_FORMAT}"`).test(text);

/** By its start. Keys come in any order, and `format` may follow a list of any length. */
export const resemblesManifest = (head: string): boolean =>
  isManifest(head) || (/^\s*\{/.test(head) && /"(files|settings|problems)"\s*:\s*\[/.test(head));

const textOr = (value: unknown) => (typeof value === 'string' ? value : undefined);

/** A manifest that has been checked, with its defaults filled in. */
export interface Listed extends Pick<Manifest, 'name' | 'index' | 'interval' | 'stepColumn' | 'parser'> {
  files: Required<ManifestFile>[];
  problems: Problem[];
}

const isProblem = (problem: Problem) =>
  ['damage', 'unfinished', 'skipped', 'error'].includes(problem?.kind) && [problem.file, problem.message].every(textOr);

function parseJson(text: string): Partial<Manifest> {
  try {
    return { ...(JSON.parse(text) as object) };
  } catch (error) {
    // The engine's message may quote the text, and so a signed address.
    const place = /position \d+/.exec(messageOf(error));
    throw badManifest(`is not valid JSON${place ? `, at ${place[0]}` : ''}`);
  }
}

/** `base` is the address that it came from. Optional fields of the wrong type are ignored. */
export function parseManifest(text: string, base: string): Listed {
  const { version, name, index, files, settings, problems, stepColumn, interval, parser } = parseJson(text);
  if (typeof version === 'number' && version > 2) {
    throw failure('ValueError', 'NEWER_FORMAT', `the manifest has version ${version}; update tensorpane to open it`);
  }
  if (!Array.isArray(files)) throw badManifest('needs a list of files');
  if (version === 2 && !Array.isArray(index)) throw badManifest('needs an index');
  const all = [...files, ...(Array.isArray(settings) ? settings : [])].map((file, i) => {
    const { path, url: given, size, modified, direct, loose, sequential } = { ...file };
    if (!textOr(path) || !Number.isSafeInteger(size) || size < 0)
      throw badManifest(`needs a path and a size for file ${i + 1}`);
    const url = textOr(given) ?? (/\p{Surrogate}/u.test(path) ? undefined : `./${encodePath(path)}`);
    if (url === undefined || !URL.canParse(url, base)) throw badManifest(`has no valid URL for "${path}"`);
    return {
      path,
      url,
      size,
      modified: typeof modified === 'number' ? modified : 0,
      direct: direct === true,
      loose: loose === true,
      sequential: sequential === true,
    };
  });
  return {
    name: textOr(name),
    index: version === 2 ? index : undefined,
    // An index names files by their places, and two places may have the same file.
    files: version === 2 ? all : [...new Map(all.map((file) => [file.path, file])).values()],
    problems: Array.isArray(problems) ? problems.filter(isProblem) : [],
    stepColumn: textOr(stepColumn),
    interval: typeof interval === 'number' && interval > 0 ? interval : undefined,
    parser: textOr(parser),
  };
}
