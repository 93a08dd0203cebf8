/** Every format: those of `list.ts`, and then those that the core lists. */
import { failure } from '../../base/errors.js';
import { logsCore } from '../../core/logs.js';
import type { FileFormat, FileName } from './file-format.js';
import * as list from './list.js';

type CoreFormat = FileFormat & { extension?: string };

/** A file of such a name may be packed or exported from a log, and have kept that log's name. */
const DERIVED = /\.(gz|zip|csv|jsonl?)$/i;

function fromCore({ extension, ...format }: CoreFormat): FileFormat {
  const { nameMark } = format;
  if (nameMark === undefined && extension === undefined) return format;
  const isNamed = ({ name, direct, gunzipped }: FileName) => {
    if (nameMark !== undefined && name.includes(nameMark) && (gunzipped || !DERIVED.test(name))) return true;
    return extension !== undefined && !direct && name.toLowerCase().endsWith(extension);
  };
  return { ...format, isNamed };
}

let all: FileFormat[] | undefined;

export function fileFormats(): readonly FileFormat[] {
  all ??= [...Object.values(list), ...(logsCore().fileFormats() as CoreFormat[]).map(fromCore)];
  return all;
}

export function formatCalled(name: string): FileFormat {
  const format = fileFormats().find((format) => format.name === name);
  if (!format) throw failure('Error', 'INTERNAL', `there is no format "${name}"`);
  return format;
}

/** The format that a file's name alone settles, if any. */
export function formatByName(file: FileName): FileFormat | undefined {
  return fileFormats().find((format) => format.isNamed?.(file));
}

/** Whether a name holds the mark of some format's writer. */
export function isMarked(name: string): boolean {
  return fileFormats().some(({ nameMark }) => nameMark !== undefined && name.includes(nameMark));
}
