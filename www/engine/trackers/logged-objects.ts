/** The objects in W&B's and Trackio's rows, each of which says its `_type`. */
import { parseJson } from '../hparams/json.js';
import type { ObjectNote } from './notes.js';
import type { Content, LoggedObject } from './objects.js';
import { IMAGE_NAME, joined } from './paths.js';
import { tableText } from './tables.js';

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
const isSize = (value: unknown): value is number =>
  Number.isInteger(value) && Number(value) >= 0 && Number(value) < 2 ** 32;

function contentOf(fields: Fields, folder: string): Content | undefined {
  const inFiles = (type: 'image' | 'audio' | 'tableFile', given: unknown): Content | undefined => {
    if (!Array.isArray(given) || given.length === 0 || !given.every((path) => typeof path === 'string'))
      return undefined;
    // A client on Windows writes its own separator.
    const paths = given.map((path) => joined(folder, path.replaceAll('\\', '/')));
    if (type !== 'image') return { type, paths };
    const { width, height } = fields;
    const size: [number, number] | undefined = isSize(width) && isSize(height) ? [width, height] : undefined;
    return paths.every((path) => IMAGE_NAME.test(path)) ? { type, paths, size } : undefined;
  };
  const { _type: type, _value: value, path, file_path: filePath, filenames, audio } = fields;
  switch (type) {
    case 'image-file':
      return inFiles('image', [path]);
    case 'images/separated':
      return inFiles('image', filenames);
    case 'trackio.image':
      return inFiles('image', [filePath]);
    case 'audio-file':
      return inFiles('audio', [path]);
    case 'audio':
      return inFiles('audio', Array.isArray(audio) && audio.filter(isFields).map((clip) => clip.path));
    case 'trackio.audio':
      return inFiles('audio', [filePath]);
    case 'table-file':
    case 'incremental-table-file':
      return inFiles('tableFile', [path]);
    case 'trackio.table': {
      if (!Array.isArray(value) || !value.every(isFields)) return undefined;
      const columns = [...new Set(value.flatMap((row) => Object.keys(row)))];
      const rows = value.map((row) => columns.map((column) => row[column]));
      return { type: 'text', ...tableText(columns, rows) };
    }
    case 'trackio.markdown':
      return typeof value === 'string' ? { type: 'text', shape: [], strings: [value] } : undefined;
    default:
      return undefined;
  }
}

/** Nothing if it is not JSON. */
export function parsed(json: string): unknown {
  try {
    return parseJson(json);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Its files' paths are below `folder`. */
export function objectOf({ tag, step, time, json }: ObjectNote, folder: string): LoggedObject {
  const fields = { ...(parsed(json) as Fields) };
  const plugin = typeof fields._type === 'string' ? fields._type : 'damaged values';
  return { tag, step, time: time ?? NaN, content: contentOf(fields, folder) ?? { type: 'other', plugin } };
}
