/** What a card says about points that are superseded, or that came out of order. */
import { count } from '../../base/format.js';
import type { Counts } from '../../protocol/data.js';

export interface Counted {
  label: string;
  counts: Counts;
}

/** An ordinary resume loses less than this share of a line. */
const MUCH = 0.3;

const shareOf = ({ counts: { kept, superseded } }: Counted) => superseded / Math.max(1, kept + superseded);

export const anySuperseded = (lines: readonly Counted[]): boolean => lines.some(({ counts }) => counts.superseded > 0);
export const muchSuperseded = (lines: readonly Counted[]): boolean => lines.some((line) => shareOf(line) > MUCH);

/** It names the line that lost most. */
export function supersededNote(lines: readonly Counted[], everyPoint: boolean): string | undefined {
  if (!anySuperseded(lines)) return undefined;
  if (everyPoint) return 'superseded points are included';
  const worst = lines.reduce((a, b) => (shareOf(b) > shareOf(a) ? b : a));
  const { kept, superseded } = worst.counts;
  const part = `${superseded.toLocaleString('en-US')} of ${count(kept + superseded, 'point')} superseded`;
  if (lines.length === 1) return `${part} by a restart`;
  const others = lines.filter((line) => line !== worst && shareOf(line) > MUCH).length;
  return `${part} in ${worst.label}${others > 0 ? `, and many in ${others} more` : ''}`;
}

export function outOfOrderNote(lines: readonly Counted[]): string | undefined {
  const total = lines.reduce((sum, { counts }) => sum + counts.outOfOrder, 0);
  return total > 0 ? `${count(total, 'point')} came out of order; shown by step` : undefined;
}
