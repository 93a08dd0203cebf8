/** What a file's path says: which table it is a part of, and what all its rows have in common. */

export interface Partition {
  key: string;
  value: string | null;
}

export interface Placing {
  /** The table's folder, or the file's own path. */
  table: string;
  /** For each folder between the table's and the file. One that is no partition has only a value. */
  folders: Partition[];
}

/** As Spark, Dask and pyarrow; DuckDB; Polars and Hive; pandas; and Hugging Face name the files of a table. */
const PART_NAMES = [
  /^part[-._]\d/,
  /^data_[\da-f-]+\./,
  /^\d{8}\.|^0\.|^\d{6}_\d+/,
  /^[\da-f]{32}(-\d+)?\./,
  /-\d+-of-\d+\./,
];
/** Partitions that cut runs into pieces. Any other tells runs apart. */
const CUTS = /^(date|day|dt|ds|year|month|week|hour|shard|bucket|chunk|part|partition)$|[_-](date|bucket)$/i;
const NULLS = ['__HIVE_DEFAULT_PARTITION__', 'NULL', ''];

/** Spark escapes only ASCII, and DuckDB each byte of UTF-8. A percent sign that escapes nothing stays. */
function unescaped(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (escapes) => {
    const bytes = Uint8Array.from(escapes.slice(1).split('%'), (digits) => parseInt(digits, 16));
    return new TextDecoder().decode(bytes);
  });
}

function partitionOf(folder: string): Partition {
  const at = folder.indexOf('=');
  if (at < 1) return { key: '', value: folder };
  const value = folder.slice(at + 1);
  return { key: unescaped(folder.slice(0, at)), value: NULLS.includes(value) ? null : unescaped(value) };
}

/** Sweeps name folders `lr=0.1` too, so that alone makes no table. `namesSeries` tells the keys of runs and tags. */
export function placingOf(path: string, namesSeries: (key: string) => boolean): Placing {
  const folders = path.split('/');
  const name = folders.pop() ?? '';
  const partitions = folders.map(partitionOf);
  const isPart = PART_NAMES.some((pattern) => pattern.test(name)) || partitions.some(({ key }) => namesSeries(key));
  if (!isPart) return { table: path, folders: [] };
  const first = partitions.findIndex(({ key }) => key !== '');
  const depth = first < 0 ? folders.length : first;
  return { table: folders.slice(0, depth).join('/'), folders: partitions.slice(depth) };
}

/** What goes before the names of the file's runs, given the partitions that have no other part to play. */
export function qualifierOf(folders: readonly Partition[]): string[] {
  const telling = folders.filter(({ key }) => !CUTS.test(key));
  return telling.map(({ key, value }) => (key === '' ? String(value) : `${key}=${value ?? 'null'}`));
}
