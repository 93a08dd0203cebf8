/** What a tracker's run says that its tags are to be drawn against. */
import type { XAxis } from './data.js';

export interface AxisOfTags {
  /** A tag, or the start of some and a `*`. */
  tags: string;
  x: XAxis;
}

/** W&B joins nested keys by a dot, where tags have a slash. */
export const slashed = (name: string): string => name.replaceAll('.', '/');

export function isNamedBy(name: string, tag: string): boolean {
  return name.endsWith('*') ? slashed(tag).startsWith(slashed(name.slice(0, -1))) : slashed(tag) === slashed(name);
}

/** Those of a report or a site may be damaged. */
export function checkedAxes(axes: unknown): AxisOfTags[] {
  const isX = (x: unknown) =>
    x === 'step' || x === 'relative' || x === 'wall' || typeof (x as { tag?: unknown } | null)?.tag === 'string';
  const all = Array.isArray(axes) ? (axes as (AxisOfTags | null)[]) : [];
  return all.filter((axis): axis is AxisOfTags => typeof axis?.tags === 'string' && isX(axis.x));
}

/** A tag's own definition counts for more than a pattern, and a longer pattern for more than a shorter one. */
export function axisFor(axes: readonly AxisOfTags[], tag: string): XAxis {
  const weight = ({ tags }: AxisOfTags) => (tags.endsWith('*') ? tags.length : Number.MAX_VALUE);
  const matching = axes.filter(({ tags }) => isNamedBy(tags, tag));
  return matching.sort((a, b) => weight(a) - weight(b)).at(-1)?.x ?? 'step';
}
