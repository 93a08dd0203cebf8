/** The part that each column plays. The core says what names mean, as it does for CSV. */
import { isStored } from './cells.js';
import type { Column, Footer } from './footer.js';
import { type Partition, placingOf } from './partitions.js';
import type { Core } from './rows.js';

export interface Shape {
  /** The path of the table that the file is, or is a part of. */
  table: string;
  folders: Partition[];
  run?: Column;
  /** Only a long table has these three, and it has the first two. */
  tag?: Column;
  value?: Column;
  superseded?: Column;
  time?: Column;
  epoch?: Column;
  /** Their words may tell kinds of rows apart. */
  kinds: Column[];
  /** Those that may be the step column: the user's, or else any with such a name. */
  counters: Column[];
  isChosen: boolean;
  /** Those of the file's own that have numbers and none of the parts above, epochs and counters apart. */
  numbers: Column[];
}

const PANDAS_INDEX = /^(__index_level_\d+__|__null_dask_index__)$/;
const NAMING_ROLES = ['run', 'tag', 'metricName'];

function columnOf({ key, value }: Partition): Column {
  const isNumber = value !== null && value.trim() !== '' && Number.isFinite(Number(value));
  return { name: key, type: isNumber ? 'number' : 'text', source: { constant: value } };
}

export function shapeOf(core: Core, footer: Footer, path: string, stepColumn: string | undefined): Shape {
  const { table, folders } = placingOf(path, (key) => NAMING_ROLES.includes(core.roleOfColumn(key)));
  const own = footer.columns.filter(({ name, type }) => type !== 'other' && !PANDAS_INDEX.test(name));
  // Polars writes a partition's column into the file too.
  const partitions = folders.filter(({ key }) => key !== '' && !own.some(({ name }) => name === key)).map(columnOf);
  const columns = [...own, ...partitions];
  const roles = new Map(columns.map((column) => [column, core.roleOfColumn(column.name)]));
  const all = (role: string, ...types: Column['type'][]) =>
    columns.filter((column) => roles.get(column) === role && types.includes(column.type));

  const [value] = all('value', 'number', 'text');
  const isTagged = (column: Column) => column.type === 'text' || !isStored(column.source);
  const standIns = [...all('metricName', 'text', 'number').filter(isTagged), ...all('name', 'text')];
  const tag = value && [...all('tag', 'text', 'number'), ...standIns].at(0);
  const time = all('time', 'number', 'timestamp').at(0) ?? columns.find(({ type }) => type === 'timestamp');
  const run = all('run', 'text', 'number').at(0);
  const superseded = tag && all('superseded', 'flag', 'number').at(0);

  const free = columns.filter((column) => column !== run && column !== tag && column !== superseded);
  const counting = free.filter(({ type }) => type === 'number' || type === 'text');
  const wanted = stepColumn?.toLowerCase();
  const numeric = free.filter(({ type }) => type === 'number' || type === 'timestamp');
  const chosen =
    numeric.find(({ name }) => name === stepColumn) ?? numeric.find(({ name }) => name.toLowerCase() === wanted);
  const isDrawn = (column: Column) =>
    column.type === 'number' && column !== time && !(tag && column === value) && roles.get(column) !== 'unnamed';
  return {
    table,
    folders,
    run,
    ...(tag && { tag, value, superseded }),
    time,
    epoch: all('epoch', 'number').at(0),
    kinds: all('kind', 'text').filter(
      (column) => own.includes(column) && !folders.some(({ key }) => key === column.name),
    ),
    counters: chosen ? [chosen] : counting.filter(({ name }) => core.isTrustedStep(name) !== undefined),
    isChosen: chosen !== undefined,
    numbers: free.filter((column) => isDrawn(column) && !partitions.includes(column)),
  };
}
