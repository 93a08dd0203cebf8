/** The manifest: a list of the files at an address. */
import { failure, messageOf } from '../base/errors.js';
import type { Problem } from '../base/problem.js';

export { MANIFEST_FILE } from './address.js';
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

export const MAX_MANIFEST_BYTES = 64 << 20;

export const badManifest = (fault: string): Error => failure('ValueError', 'BAD_MANIFEST', `the manifest ${fault}`);

export const isManifest = (text: string): boolean => new RegExp(`"format"\\s*:\\s*"${MANIFEST_FORMAT}"`).test(text);

/** By its start. Keys come in any order, and `format` may follow a list of any length. */
export const resemblesManifest = (head: string): boolean =>
  isManifest(head) || (/^\s*\{/.test(head) && /"(files|settings|problems)"\s*:\s*\[/.test(head));

const textOr = (value: unknown) => (typeof value === 'string' ? value : undefined);

/** A manifest that has been checked, with its defaults filled in. */
export interface Listed extends Pick<Manifest, 'name' | 'interval' | 'stepColumn' | 'parser'> {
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
  const { version, name, files, settings, problems, stepColumn, interval, parser } = parseJson(text);
  if (typeof version === 'number' && version > 1) {
    throw failure('ValueError', 'NEWER_FORMAT', `the manifest has version ${version}; update tensorpane to open it`);
  }
  if (!Array.isArray(files)) throw badManifest('needs a list of files');
  const byPath = new Map<string, Required<ManifestFile>>();
  [...files, ...(Array.isArray(settings) ? settings : [])].forEach((file, i) => {
    const { path, url: given, size, modified, direct, loose, sequential } = { ...file };
    if (!textOr(path) || !Number.isSafeInteger(size) || size < 0)
      throw badManifest(`needs a path and a size for file ${i + 1}`);
    const url = textOr(given) ?? (/\p{Surrogate}/u.test(path) ? undefined : `./${encodePath(path)}`);
    if (url === undefined || !URL.canParse(url, base)) throw badManifest(`has no valid URL for "${path}"`);
    byPath.set(path, {
      path,
      url,
      size,
      modified: typeof modified === 'number' ? modified : 0,
      direct: direct === true,
      loose: loose === true,
      sequential: sequential === true,
    });
  });
  return {
    name: textOr(name),
    files: [...byPath.values()],
    problems: Array.isArray(problems) ? problems.filter(isProblem) : [],
    stepColumn: textOr(stepColumn),
    interval: typeof interval === 'number' && interval > 0 ? interval : undefined,
    parser: textOr(parser),
  };
}
