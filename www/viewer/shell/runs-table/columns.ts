/** The runs table's rows and columns, which parallel coordinates share. */
import type { Backend } from '../../../protocol/backend.js';
import type { Center, LineSpec, LineSummary } from '../../../protocol/data.js';
import { alone, type Subject } from '../../model/groups.js';
import { compareValues, type Hparam } from '../../model/hparams.js';
import { interest, leafOf } from '../../model/interest.js';
import type { Run } from '../../model/runs.js';

export interface Row extends Subject {
  /** A group's selected runs, as in the charts, or all of them if none is. */
  combined: readonly Run[];
  /** One for each metric. */
  summaries: LineSummary[];
  members: Row[];
}

export interface Column {
  /** As the view stores it: `name`, `hparam:KEY`, or `last:`, `min:` or `max:` and a tag. */
  id: string;
  name: string;
  value(row: Row): Hparam | undefined;
  /** A metric's tag, and where the value was reached by how many runs. */
  tag?: string;
  mark?(row: Row): LineSummary['last'];
}

export const STATISTICS = ['last', 'min', 'max'] as const;

export function usualMetrics(scalars: readonly string[]): string[] {
  const scored = scalars.map((tag) => ({ tag, score: interest(tag), leaf: leafOf(tag) }));
  const [best, ...rest] = scored.sort((a, b) => b.score - a.score);
  // A loss and an accuracy say more than two losses.
  const second =
    rest.find(({ leaf, score }) => score > 0 && /loss/i.test(leaf) !== /loss/i.test(best.leaf)) ?? rest.at(0);
  return [best, second].flatMap((metric) => metric?.tag ?? []);
}

export const NAME_COLUMN: Column = { id: 'name', name: 'Run', value: ({ label }) => label };

/** A group has a value where its runs agree. */
export function hparamColumn(key: string): Column {
  const value = ({ runs }: Row) =>
    runs.every(({ hparams }) => hparams.get(key) === runs[0].hparams.get(key)) ? runs[0].hparams.get(key) : undefined;
  return { id: `hparam:${key}`, name: key, value };
}

export function metricColumns(metrics: readonly string[]): Column[] {
  return metrics.flatMap((tag, i) =>
    STATISTICS.map((name) => ({
      id: `${name}:${tag}`,
      name,
      tag,
      value: (row: Row) => row.summaries[i][name]?.value,
      mark: (row: Row) => row.summaries[i][name],
    })),
  );
}

interface WantedRows {
  subjects: readonly Subject[];
  metrics: readonly string[];
  selected: ReadonlySet<Run> | undefined;
  center: Center;
}

export async function loadRows(
  backend: Backend,
  { subjects, metrics, selected, center }: WantedRows,
  signal: AbortSignal,
): Promise<Row[]> {
  const row = (subject: Subject): Row => ({
    ...subject,
    combined: subject.runs.some((run) => selected?.has(run))
      ? subject.runs.filter((run) => selected?.has(run))
      : subject.runs,
    summaries: [],
    members: subject.isGroup ? subject.runs.map((run) => row(alone(run, subject.color))) : [],
  });
  const rows = subjects.map(row);
  const every = rows.flatMap((row) => [row, ...row.members]);
  for (const tag of metrics) {
    const lines = every.map(({ isGroup, runs, combined }): LineSpec =>
      isGroup ? { runs: combined.map(({ spec }) => spec), tag } : { run: runs[0].spec, tag },
    );
    const summaries = await backend.query({ type: 'summarize', lines, options: { center } }, signal);
    for (const [i, summary] of summaries.entries()) every[i].summaries.push(summary);
  }
  return rows;
}

/** Each group is followed by its runs. Missing values and NaN come last, in either direction. */
export function sortRows(rows: Row[], column: Column | undefined, descending: boolean): Row[] {
  const known = (row: Row) => (Number.isNaN(column?.value(row)) ? undefined : column?.value(row));
  const compare = (first: Row, second: Row) => {
    const a = known(first);
    const b = known(second);
    return a === undefined || b === undefined
      ? Number(a === undefined) - Number(b === undefined)
      : compareValues(a, b) * (descending ? -1 : 1);
  };
  return rows.toSorted(compare).flatMap((row) => [row, ...row.members.toSorted(compare)]);
}
