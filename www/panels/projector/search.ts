import type { Cloud } from './cloud.js';

/**
 * The points that have the text in some column, in any letter case: first those where it is a whole cell. `#7` is the
 * point in row 7, counted from 0.
 */
export function search({ columns, points }: Cloud, text: string): number[] {
  const wanted = text.toLowerCase();
  const [PART, WHOLE] = [1, 2];
  const matches = new Uint8Array(points);
  const matchOf = (value: string) => (value === wanted ? WHOLE : value.includes(wanted) ? PART : 0);
  for (const { values, codes } of columns) {
    const ofValues = values.map((value) => matchOf(value.toLowerCase()));
    codes.forEach((code, point) => (matches[point] = Math.max(matches[point], ofValues[code])));
  }
  const row = (columns.length > 0 ? /^#(\d+)$/ : /^#?(\d+)$/).exec(text)?.[1];
  if (row !== undefined) matches[Number(row)] = WHOLE;
  const found: [none: number[], part: number[], whole: number[]] = [[], [], []];
  matches.forEach((match, point) => match > 0 && found[match].push(point));
  return found[WHOLE].concat(found[PART]);
}
