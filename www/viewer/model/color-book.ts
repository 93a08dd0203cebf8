/**
 * Which colour each run and group has. A view stores them as entries joined by dots: five characters that stand for a
 * name, and then the colour's number, both in base 36. That keeps links short.
 */
import type { View } from './view.js';

const CODE_LENGTH = 5;
/** So many colours are stored, those on screen first. */
const MAX_STORED = 100;

type Entry = [code: string, color: number];

/** FNV-1a. Stored views depend on it. */
function codeOf(name: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x01000193);
  return ((hash >>> 0) % 36 ** CODE_LENGTH).toString(36).padStart(CODE_LENGTH, '0');
}

function entriesIn(stored: string): Entry[] {
  const entries = stored.split('.').filter((entry) => /^[0-9a-z]{6,9}$/.test(entry));
  return entries.map((entry) => [entry.slice(0, CODE_LENGTH), parseInt(entry.slice(CODE_LENGTH), 36)]);
}

function toText(entries: Entry[], limit: number): string {
  const kept = new Map<string, number>();
  for (const [code, color] of entries) if (kept.size < limit && !kept.has(code)) kept.set(code, color);
  return Array.from(kept, ([code, color]) => code + color.toString(36)).join('.');
}

/** A group is known by its members, since its own name depends on which other runs there are. */
export const memberName = ({ groupBy, groupKey }: Pick<View, 'groupBy' | 'groupKey'>, id: string): string =>
  JSON.stringify([groupBy, groupKey, id]);

/** Hands out colours. It remembers more than a view stores, for as long as the logs are open. */
export class ColorBook {
  private readonly remembered = new Map<string, number>();
  private latest: number[] = [];
  private settled = false;

  /**
   * A different colour for each item, which is given by the names that it is known by. New items take the first free
   * ones. Until the first load ends nothing is remembered, so those follow the items' order, and not their arrival.
   */
  assign(items: readonly (readonly string[])[], stored: string, partial: boolean): number[] {
    const codes = items.map((names) => names.map(codeOf));
    const itemOf = new Map(codes.flatMap((own, item) => own.map((code) => [code, item])));
    const given = new Map<number, number>();
    const taken = new Set<number>();
    for (const [code, color] of [...entriesIn(stored), ...this.remembered]) {
      const item = itemOf.get(code);
      if (item === undefined || given.has(item) || taken.has(color)) continue;
      given.set(item, color);
      taken.add(color);
    }
    let next = 0;
    const takeFree = () => {
      while (taken.has(next)) next++;
      return next++;
    };
    const colors = items.map((_, item) => given.get(item) ?? takeFree());

    this.settled ||= !partial && items.length > 0;
    if (this.settled) for (const [code, item] of itemOf) this.remembered.set(code, colors[item]);
    // An equal answer is the same array, so that nothing is drawn again.
    if (colors.join() !== this.latest.join()) this.latest = colors;
    return this.latest;
  }
}

interface ColoredRun {
  id: string;
  color: number;
}

interface ColoredLine {
  color: number;
  runs: readonly ColoredRun[];
}

function entriesOf(view: Pick<View, 'groupBy' | 'groupKey'>, lines: readonly ColoredLine[]): Entry[] {
  const own = lines.flatMap(({ runs }) => runs).map(({ id, color }): Entry => [codeOf(id), color]);
  if (view.groupBy === 'none') return own;
  return [...lines.map(({ runs, color }): Entry => [codeOf(memberName(view, runs[0].id)), color]), ...own];
}

/** The colours of just these runs and groups, for a view that goes with them. */
export function colorsOf(view: Pick<View, 'groupBy' | 'groupKey'>, drawn: readonly ColoredLine[]): string {
  // Without its fellows a run may be in no group, and then it keeps the group's colour.
  const lone = drawn
    .filter(({ runs }) => runs.length === 1)
    .map(({ runs, color }): Entry => [codeOf(runs[0].id), color]);
  return toText([...lone, ...entriesOf(view, drawn)], Infinity);
}

/** What a view should store now. Runs that are away, such as those of a source yet to be reopened, come last. */
export function colorsToStore(
  view: Pick<View, 'groupBy' | 'groupKey' | 'colors'>,
  drawn: readonly ColoredLine[],
  runs: readonly ColoredRun[],
): string {
  const others = runs.slice(0, MAX_STORED).map(({ id, color }): Entry => [codeOf(id), color]);
  const entries = [...entriesOf(view, drawn.slice(0, MAX_STORED)), ...others, ...entriesIn(view.colors)];
  return toText(entries, MAX_STORED);
}
