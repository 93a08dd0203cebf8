import { formatDuration, formatNumber } from '../../base/format.js';
import type { OutlineRow } from './tasks.js';

/** As the verdict and the advice name a node. */
export const label = (row: OutlineRow): string => `${row.name} #${row.id}`;

export const formatTime = (nanoseconds: number): string => formatDuration(nanoseconds / 1e9);

/** As precise as the verdict: these are estimates. */
export const formatEstimate = (value: number): string =>
  value < 10 ? formatNumber(value, 2) : formatNumber(Math.round(value));

export function formatShare(share: number): string {
  return share > 0 && share < 0.005 ? '<1%' : `${Math.round(100 * share)}%`;
}
