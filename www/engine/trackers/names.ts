/** The names of trackers' runs, which their owners may repeat, nest and change. */
import { joined } from './paths.js';
import type { RunDescription } from './store-format.js';

const MAX_NAME_LENGTH = 500;
const MAX_NESTING = 16;
/** As in `src/store/catalog.rs`. */
const UNLISTED = '\0unlisted\0';

interface Taken {
  has(name: string): boolean;
}

/** `prefix` is that of its mount, and is part of a parent's name. */
export function nameFor(run: RunDescription, prefix: string, parentName: string | undefined, taken: Taken): string {
  const own = run.name.slice(0, MAX_NAME_LENGTH);
  const path = parentName === undefined ? prefix + joined(run.folder, own) : joined(parentName, own);
  const plain = path.replace(/\/$/, '') || '.';
  if (run.isUnlisted) return UNLISTED + plain;
  if (run.id === undefined || !taken.has(plain)) return plain;
  const withId = `${plain} (${run.id.slice(0, 8)})`;
  let name = withId;
  for (let n = 2; taken.has(name); n++) name = `${withId} (${n})`;
  return name;
}

/**
 * By key. Of several runs with one name, the earliest keeps it, so a new run renames no other. The result does not
 * depend on the order in which the runs were read.
 */
export function nameAll(
  runs: readonly RunDescription[],
  prefix: string,
  others: Iterable<string>,
): Map<string, string> {
  const byKey = new Map(runs.map((run) => [run.key, run]));
  const taken = new Set(others);
  const names = new Map<string, string>();

  function name(run: RunDescription, depth: number): string {
    const parent = run.parent === undefined || depth >= MAX_NESTING ? undefined : byKey.get(run.parent);
    const parentName = parent && (names.get(parent.key) ?? name(parent, depth + 1));
    // Runs that are each other's parents have been named by now.
    const own = names.get(run.key) ?? nameFor(run, prefix, parentName, taken);
    names.set(run.key, own);
    taken.add(own);
    return own;
  }

  const order = ({ began = '', key }: RunDescription) => `${began}\0${key}`;
  for (const run of runs.toSorted((a, b) => (order(a) < order(b) ? -1 : 1))) if (!names.has(run.key)) name(run, 0);
  return names;
}
