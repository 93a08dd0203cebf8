/** Everything that the user has chosen, as one JSON value. It is a stored format: links and reports hold it. */
import type { Band, Center, Kind, ScoreOptions, XAxis } from '../../protocol/data.js';

/** What one chart does differently from the rest. */
export interface ChartSettings {
  /** The id of the card's definition and the tag, as in `scalar:train/loss`. */
  id: string;
  expanded?: boolean;
  smoothing?: number | 'auto';
  logY?: boolean;
  yMin?: number;
  yMax?: number;
  /** More tags on the same axes. */
  overlay?: string[];
  /** Histograms: percentile bands instead of ridgelines. */
  bands?: boolean;
  /** Images, audio and precision-recall curves. Without it, they follow the latest step. */
  step?: number;
  /** Superseded points count like the others. */
  everyPoint?: boolean;
  /** x is the step, whatever a tracker's runs ask for. */
  bySteps?: boolean;
  /** The tags of `overlay` have a y axis of their own. */
  rightAxis?: boolean;
}

/** A scalar that the user has defined. */
export interface Derived {
  tag: string;
  expression: string;
}

export interface RunSettings {
  id: string;
  /** Shown in place of the id. */
  name?: string;
  /** An index into the palette. */
  color?: number;
  note?: string;
}

/** A step that the user has pinned, on one run's line. */
export interface Moment {
  tag: string;
  run: string;
  step: number;
  /** The tag that counts the steps, if the chart went by one. */
  counter?: string;
}

export interface Condition {
  key: string;
  op: '=' | '≠' | '≤' | '≥';
  value: string;
}

/** A filter along an axis of the parallel coordinates. */
export interface Brush {
  /** A column of the runs table: `hparam:KEY`, or `last:`, `min:` or `max:` and a tag. */
  id: string;
  /** An end that is left out is open. */
  min?: number;
  max?: number;
  /** Only these, in place of a range. */
  values?: (string | number | boolean)[];
  /** Runs without a value, or with one that is not finite, pass too. */
  missing?: boolean;
}

export interface View {
  version: 1;
  /** `tag:` and a first path segment, or a panel's id. Empty lets the viewer choose. */
  tab: string;
  search: string;
  /** Only the cards of this definition. */
  kind: Exclude<Kind, 'other'> | 'all';
  pins: string[];
  /** Paths whose tags move to `model_metrics`. */
  promoted: string[];
  /** How the scalars that the search finds are shown. */
  searchAs: 'apart' | 'together' | 'heat';
  derived: Derived[];
  /** Each is the jobs of one training, earliest first. */
  joins: string[][];
  runSettings: RunSettings[];
  /** Notes on steps. */
  marks: { step: number; text: string }[];
  moment: Moment | null;
  /** The hyperparameter for each value of which a scalar has a chart. */
  facetBy: string;

  runFilter: string;
  /** On hyperparameters. */
  conditions: Condition[];
  brushes: Brush[];
  shown: string[];
  hidden: string[];
  /** Whether the runs in neither list are shown, as new ones then are. */
  others: boolean;
  /** Shown alone for the moment; the selection waits underneath. */
  solo: string[];
  splitRepeats: boolean;
  /** End to end, unless they are split. */
  joinRepeats: boolean;
  groupBy: 'none' | 'seed' | 'folder' | 'regex' | 'hparam';
  /** The regular expression, or the hyperparameter's name. */
  groupKey: string;
  /** A report's seed groups, since its runs alone might be grouped otherwise. An empty name is no group. */
  seedGroups: [run: string, group: string][];
  /** `each` colours runs by group without combining them. */
  center: Center | 'each';
  band: Band;
  /** These take the place of `center` and `band`, whose choices programs may have spelled out. */
  iqm: boolean;
  bootstrap: boolean;
  /** The colours that runs and groups were given. The viewer writes it, in a form of its own. */
  colors: string;

  x: XAxis;
  zoom: [number, number] | null;
  /** Empty, unless the zoom is only for charts with an x axis of their own. It then says which. */
  zoomScale: string;
  smoothing: number | 'auto';
  logX: boolean;
  logY: boolean;
  clipOutliers: boolean;
  superseded: boolean;
  size: 'small' | 'medium' | 'large';
  /** In pixels. `null` is the usual width. */
  sidebarWidth: number | null;
  charts: ChartSettings[];
  /** For tables. Empty means the usual ones. */
  stepColumn: string;

  /** The runs table's metrics. `null` lets the viewer choose. */
  metrics: string[] | null;
  sortBy: string;
  descending: boolean;
  differencesOnly: boolean;
  /** The table leaves out the runs that are in a group. */
  groupsOnly: boolean;
  /** The column that parallel coordinates end in. */
  target: string;
  /** The hyperparameter that `target` is plotted against, or `*` for the most important. Empty hides that part. */
  scatterOf: string;
  /** Whether the table has each run's start, duration and last step. */
  timing: boolean;
  /** What the table of scores takes of each run. */
  scoreOf: ScoreOptions['of'];
  /** Each panel's settings, by its id. */
  panels: Record<string, Record<string, string | number | boolean | undefined>>;
}

type Check = (value: unknown) => boolean;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const text: Check = (value) => typeof value === 'string';
const flag: Check = (value) => typeof value === 'boolean';
const number: Check = Number.isFinite;
const oneOf =
  (...choices: unknown[]): Check =>
  (value) =>
    choices.includes(value);
const either =
  (...checks: Check[]): Check =>
  (value) =>
    checks.some((check) => check(value));
const optional = (check: Check) => either(oneOf(undefined), check);
const list =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) && [...(value as unknown[])].every(check);
const pair =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) && value.length === 2 && list(check)(value);
const record =
  (check: Check): Check =>
  (value) =>
    isObject(value) && Object.values(value).every(check);
const shape =
  <Shape>(checks: Record<keyof Shape, Check>): Check =>
  (value) =>
    isObject(value) && Object.entries<Check>(checks).every(([key, check]) => check(value[key]));
const weight: Check = (value) => value === 'auto' || (typeof value === 'number' && value >= 0 && value < 1);
const interval: Check = (value) =>
  Array.isArray(value) && value.length === 2 && list(number)(value) && value[0] < value[1];

const chart = shape<ChartSettings>({
  id: text,
  expanded: optional(flag),
  smoothing: optional(weight),
  logY: optional(flag),
  yMin: optional(number),
  yMax: optional(number),
  overlay: optional(list(text)),
  bands: optional(flag),
  step: optional(number),
  everyPoint: optional(flag),
  bySteps: optional(flag),
  rightAxis: optional(flag),
});

const paletteIndex: Check = (value) => Number.isInteger(value) && Number(value) >= 0;
const run = shape<RunSettings>({ id: text, name: optional(text), color: optional(paletteIndex), note: optional(text) });
const moment = shape<Moment>({ tag: text, run: text, step: number, counter: optional(text) });

const brush = shape<Brush>({
  id: text,
  min: optional(number),
  max: optional(number),
  values: optional(list(either(text, number, flag))),
  missing: optional(flag),
});

/** Each field's default, and what it may hold. Stored views leave defaults out, so changing one needs a new version. */
const FIELDS: { [Key in keyof View]: { initial: View[Key]; check: Check } } = {
  version: { initial: 1, check: oneOf(1) },
  tab: { initial: '', check: text },
  search: { initial: '', check: text },
  kind: { initial: 'all', check: text },
  pins: { initial: [], check: list(text) },
  promoted: { initial: [], check: list(text) },
  searchAs: { initial: 'apart', check: oneOf('apart', 'together', 'heat') },
  derived: { initial: [], check: list(shape<Derived>({ tag: text, expression: text })) },
  joins: { initial: [], check: list(list(text)) },
  runSettings: { initial: [], check: list(run) },
  marks: { initial: [], check: list(shape({ step: number, text })) },
  moment: { initial: null, check: either(oneOf(null), moment) },
  facetBy: { initial: '', check: text },
  runFilter: { initial: '', check: text },
  conditions: { initial: [], check: list(shape<Condition>({ key: text, op: oneOf('=', '≠', '≤', '≥'), value: text })) },
  brushes: { initial: [], check: list(brush) },
  shown: { initial: [], check: list(text) },
  hidden: { initial: [], check: list(text) },
  others: { initial: true, check: flag },
  solo: { initial: [], check: list(text) },
  splitRepeats: { initial: false, check: flag },
  joinRepeats: { initial: false, check: flag },
  groupBy: { initial: 'none', check: oneOf('none', 'seed', 'folder', 'regex', 'hparam') },
  groupKey: { initial: '', check: text },
  seedGroups: { initial: [], check: list(pair(text)) },
  center: { initial: 'mean', check: oneOf('mean', 'median', 'each') },
  band: { initial: 'std', check: oneOf('std', 'stderr', 'minmax', 'quartiles', 'none') },
  iqm: { initial: false, check: flag },
  bootstrap: { initial: false, check: flag },
  colors: { initial: '', check: text },
  x: { initial: 'step', check: either(oneOf('step', 'relative', 'wall', 'index'), shape({ tag: text })) },
  zoom: { initial: null, check: either(oneOf(null), interval) },
  zoomScale: { initial: '', check: text },
  smoothing: { initial: 'auto', check: weight },
  logX: { initial: false, check: flag },
  logY: { initial: false, check: flag },
  clipOutliers: { initial: false, check: flag },
  superseded: { initial: true, check: flag },
  size: { initial: 'medium', check: oneOf('small', 'medium', 'large') },
  sidebarWidth: { initial: null, check: either(oneOf(null), number) },
  charts: { initial: [], check: list(chart) },
  stepColumn: { initial: '', check: text },
  metrics: { initial: null, check: either(oneOf(null), list(text)) },
  sortBy: { initial: '', check: text },
  descending: { initial: false, check: flag },
  differencesOnly: { initial: true, check: flag },
  groupsOnly: { initial: false, check: flag },
  target: { initial: '', check: text },
  scatterOf: { initial: '', check: text },
  timing: { initial: false, check: flag },
  scoreOf: { initial: 'tail', check: oneOf('tail', 'last', 'min', 'max') },
  panels: { initial: {}, check: record(record(optional(either(text, number, flag)))) },
};

const KEYS = Object.keys(FIELDS) as (keyof View)[];

export const defaultView = (): View =>
  structuredClone(Object.fromEntries(KEYS.map((key) => [key, FIELDS[key].initial]))) as never;

export interface ParsedView {
  view: View;
  /** Why some or all of it was set aside. */
  notice?: string;
}

export const DAMAGED_VIEW = 'The saved view is damaged, so this is the default one.';

/** Never throws. A field that is missing or wrong takes its default. Given the cards' ids, it also checks `kind`. */
export function parseView(value: unknown, cardIds?: readonly string[]): ParsedView {
  const view = defaultView();
  if (value === undefined || value === null) return { view };
  if (!isObject(value)) return { view, notice: DAMAGED_VIEW };
  if (typeof value.version === 'number' && value.version > view.version) {
    return { view, notice: 'The saved view is from a newer tensorpane, so this is the default one.' };
  }
  const given = KEYS.filter((key) => value[key] !== undefined);
  const checkOf = (key: keyof View) => (key === 'kind' && cardIds ? oneOf('all', ...cardIds) : FIELDS[key].check);
  const wrong = given.filter((key) => !checkOf(key)(value[key]));
  for (const key of given) if (!wrong.includes(key)) Object.assign(view, { [key]: value[key] });
  return {
    view,
    notice: wrong.length > 0 ? `Part of the saved view is damaged, and was reset: ${wrong.join(', ')}.` : undefined,
  };
}

/** Unlike a link, a file that is not wholly a view is refused. */
export function viewOfFile(name: string, json: string): View {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw new Error(`${name} is not a saved view: it is not JSON`, { cause: error });
  }
  if (!isObject(value) || typeof value.version !== 'number')
    throw new Error(`${name} is not a saved view: it has no version`);
  if (value.version > FIELDS.version.initial) throw new Error(`${name} is from a newer tensorpane; update this one`);
  const wrong = KEYS.filter((key) => value[key] !== undefined && !FIELDS[key].check(value[key]));
  if (wrong.length > 0) throw new Error(`${name} is a damaged view: see ${wrong.join(', ')}`);
  return parseView(value).view;
}

/** The version, and what differs from the default. */
export function compactView(view: View): Partial<View> {
  const differs = (key: keyof View) => JSON.stringify(view[key]) !== JSON.stringify(FIELDS[key].initial);
  return Object.fromEntries(KEYS.filter((key) => key === 'version' || differs(key)).map((key) => [key, view[key]]));
}

export function settingsOf(view: View, id: string): ChartSettings {
  return view.charts.find((chart) => chart.id === id) ?? { id };
}

/** `undefined` removes a setting. */
export function withSettings(view: View, id: string, changes: Omit<ChartSettings, 'id'>): Partial<View> {
  const entries = Object.entries({ ...settingsOf(view, id), ...changes }).filter(([, value]) => value !== undefined);
  const own = entries.length > 1 ? [Object.fromEntries(entries) as unknown as ChartSettings] : [];
  return { charts: [...view.charts.filter((chart) => chart.id !== id), ...own] };
}

export function centerOf({ center, iqm }: View): Center | 'iqm' {
  if (iqm) return 'iqm';
  return center === 'median' ? 'median' : 'mean';
}

export const withCenter = (center: View['center'] | 'iqm'): Partial<View> => ({
  center: center === 'iqm' ? 'mean' : center,
  iqm: center === 'iqm',
});

export const bandOf = ({ band, bootstrap }: View): Band | 'bootstrap' => (bootstrap ? 'bootstrap' : band);

export function toggled<Item>(items: readonly Item[], item: Item): Item[] {
  return items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
}
