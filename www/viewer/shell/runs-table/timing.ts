/** The columns that say when each run began, how long it took, and whether it goes on. */
import { formatDuration } from '../../../base/format.js';
import type { Span } from '../../../protocol/data.js';
import { formatOn } from '../../charts/axis.js';
import type { Run } from '../../model/runs.js';
import type { Column, Row } from './columns.js';

/** A run counts as writing for this long after its latest point. */
const QUIET_SECONDS = 300;
const CLOCK = { min: 0, max: 1, label: '', unit: 'time' } as const;

/** Only logs that are followed can show that a run goes on. */
export function timingColumns(spans: ReadonlyMap<Run, Span>, isLive: boolean): Column[] {
  const column = (name: string, read: (span: Span) => number, text: (value: number) => string): Column => {
    const value = ({ runs, isGroup }: Row) => {
      const span = isGroup ? undefined : spans.get(runs[0]);
      return span && Number.isFinite(read(span)) ? read(span) : undefined;
    };
    return { id: `timing:${name}`, name, value, text };
  };
  const state = (end: number) => {
    const quiet = Date.now() / 1000 - end;
    return isLive && quiet < QUIET_SECONDS ? 'writing' : formatOn(CLOCK, end).slice(0, 16);
  };
  return [
    column(
      'Start',
      ({ start }) => start,
      (start) => formatOn(CLOCK, start).slice(0, 16),
    ),
    column('Duration', ({ start, end }) => end - start, formatDuration),
    column(
      'Last step',
      ({ lastStep }) => lastStep,
      (step) => step.toLocaleString('en-US'),
    ),
    column('Last point', ({ end }) => end, state),
  ];
}
