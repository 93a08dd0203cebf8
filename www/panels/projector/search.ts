import type { Cloud } from './cloud.js';

const [NONE, PART, OTHER_CASE, EXACT] = [0, 1, 2, 3];

/**
 * The points that have the text in some column, in any letter case, the closest matches first. A number has to be a
 * whole cell, if it is one anywhere. `#7` is the point in row 7, counted from 0.
 */
export function search({ columns, points }: Cloud, text: string): number[] {
  const wanted = text.toLowerCase();
  function matchOf(value: string): number {
    const lower = value.toLowerCase();
    if (lower === wanted) return value === text ? EXACT : OTHER_CASE;
    return lower.includes(wanted) ? PART : NONE;
  }
  const matches = new Uint8Array(points);
  for (const { values, codes } of columns) {
    const ofValues = values.map(matchOf);
    codes.forEach((code, point) => (matches[point] = Math.max(matches[point], ofValues[code])));
  }
  const row = (columns.length > 0 ? /^#(\d+)$/ : /^#?(\d+)$/).exec(text)?.[1];
  if (row !== undefined) matches[Number(row)] = EXACT;
  const found: number[][] = [[], [], [], []];
  matches.forEach((match, point) => match !== NONE && found[match].push(point));
  if (/^#?\d+$/.test(text) && found[EXACT].length > 0) return found[EXACT];
  return found[EXACT].concat(found[OTHER_CASE], found[PART]);
}
