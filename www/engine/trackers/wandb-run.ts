/** What a W&B run's records say of it. Later ones count for more. */
import type { JsonValue, XAxis } from '../../protocol/data.js';
import { parsed } from './logged-objects.js';
import { type Note, notesWith, type RunNote } from './notes.js';
import { joined } from './paths.js';
import { settingsFrom, SYSTEM_AXIS } from './run-settings.js';
import type { RunDescription } from './store-format.js';

/** The client's own keys, which are no tags here. */
const OWN_AXES = new Map<string, XAxis>([
  ['_step', 'step'],
  ['_runtime', 'relative'],
  ['_timestamp', 'wall'],
]);
/** What the client calls a project that was not named. */
const NO_PROJECT = 'uncategorized';

type Settings = Record<string, JsonValue>;

const isMap = (value: unknown): value is Settings => value instanceof Object && !Array.isArray(value);

/** A copy with the value at this path of keys, or without one there. */
function withValue(settings: Settings, [key, ...rest]: string[], value: JsonValue | undefined): Settings {
  const inner = Object.hasOwn(settings, key) ? settings[key] : undefined;
  const next = rest.length > 0 ? withValue(isMap(inner) ? inner : {}, rest, value) : value;
  if (next !== undefined) return { ...settings, [key]: next };
  return Object.fromEntries(Object.entries(settings).filter(([other]) => other !== key));
}

function configOf(notes: readonly Note[]): Settings {
  const config = new Map<string, JsonValue>();
  for (const note of notes) {
    if (note.type !== 'config') continue;
    const [key] = note.path;
    const value = note.json === null ? undefined : (settingsFrom(parsed(note.json)) ?? null);
    const next = withValue({ [key]: config.get(key) ?? null }, note.path.slice(0, 64), value);
    if (Object.hasOwn(next, key)) config.set(key, next[key]);
    else config.delete(key);
  }
  return Object.fromEntries(config);
}

export function describeRun(
  place: { key: string; folder: string; id: string; began: string },
  notes: readonly Note[],
): RunDescription {
  const records = notes.filter((note) => note.type === 'run');
  // A script that resumes a run seldom says all again.
  const latest = <Field extends keyof RunNote>(field: Field) =>
    records.findLast((record) => record[field].length > 0)?.[field];
  const project = latest('project');
  const defined = notes.filter((note) => note.type === 'axis');
  const axes = defined.map(({ tags, metric }) => ({ tags, x: OWN_AXES.get(metric) ?? { tag: metric } }));
  return {
    ...place,
    folder: joined(place.folder, project === NO_PROJECT ? '' : project, latest('group')),
    name: latest('name') ?? place.id,
    hparams: configOf(notes),
    notes: notesWith(latest('notes'), { 'Job type': [latest('jobType') ?? ''], Tags: latest('tags') ?? [] }),
    facts: { axes: [SYSTEM_AXIS, ...new Map(axes.map((axis) => [axis.tags, axis])).values()] },
  };
}
