/** The runs table's rows and columns, which parallel coordinates share. */
import type { Backend } from '../../../protocol/backend.js';
import type { Center, LineSummary, Score } from '../../../protocol/data.js';
import type { RunRef } from '../../../protocol/queries.js';
import { STATISTICS } from '../../model/brushes.js';
import { alone, type Subject } from '../../model/groups.js';
import { compareValues, type Hparam } from '../../model/hparams.js';
import { type Run, specOf } from '../../model/runs.js';
import type { Tags } from '../../model/tags.js';

/** A run's value with its step, or a group's score. */
type Result = Score | NonNullable<LineSummary['last']>;
type Results = Partial<Record<(typeof STATISTICS)[number], Result>>;

export interface Row extends Subject {
  /** A group's selected runs, as in the charts, or all of them if none is. */
  combined: readonly Run[];
  /** One for each metric. */
  results: Results[];
  members: Row[];
}

export interface Column {
  /** As the view stores it: `name`, `hparam:KEY`, or `last:`, `min:` or `max:` and a tag. */
  id: string;
  name: string;
  value(row: Row): Hparam | undefined;
  /** For a number that is not shown as one. */
  text?(value: number): string;
  /** Only a metric has these. */
  tag?: string;
  result?(row: Row): Result | undefined;
}

export const NAME_COLUMN: Column = { id: 'name', name: 'Run', value: ({ fullName }) => fullName };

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
      value: (row: Row) => row.results[i][name]?.value,
      result: (row: Row) => row.results[i][name],
    })),
  );
}

interface WantedRows {
  subjects: readonly Subject[];
  metrics: readonly string[];
  selected: ReadonlySet<Run> | undefined;
  center: Center | 'iqm';
  tags: Tags;
}

type Locator = (run: Run) => RunRef;

async function addSummaries(backend: Backend, rows: Row[], tag: string, locate: Locator, signal: AbortSignal) {
  const lines = rows.map(({ runs }) => ({ run: locate(runs[0]), tag }));
  const summaries = await backend.query({ type: 'summarize', lines }, signal);
  for (const [i, summary] of summaries.entries()) rows[i].results.push(summary);
}

/** A group's last value is that of its runs, and not that of its line, which may end with one run. */
async function addScores(
  backend: Backend,
  groups: Row[],
  tag: string,
  locate: Locator,
  center: Center | 'iqm',
  signal: AbortSignal,
) {
  const lines = groups.map(({ combined }) => ({ runs: combined.map(locate), tag }));
  const results = groups.map((): Results => ({}));
  for (const of of STATISTICS) {
    const scores = await backend.query({ type: 'scores', lines, options: { of, center } }, signal);
    for (const [i, score] of scores.entries()) results[i][of] = score.runs.length > 0 ? score : undefined;
  }
  for (const [i, group] of groups.entries()) group.results.push(results[i]);
}

export async function loadRows(
  backend: Backend,
  { subjects, metrics, selected, center, tags }: WantedRows,
  signal: AbortSignal,
): Promise<Row[]> {
  const row = (subject: Subject): Row => ({
    ...subject,
    combined: subject.runs.some((run) => selected?.has(run))
      ? subject.runs.filter((run) => selected?.has(run))
      : subject.runs,
    results: [],
    members: subject.isGroup ? subject.runs.map((run) => row(alone(run, subject.color))) : [],
  });
  const rows = subjects.map(row);
  const groups = rows.filter(({ isGroup }) => isGroup);
  const singles = rows.flatMap((row) => (row.isGroup ? row.members : row));
  for (const tag of metrics) {
    const locate = (run: Run) => specOf(run, tags.indexOf('scalar', tag));
    await addSummaries(backend, singles, tag, locate, signal);
    if (groups.length > 0) await addScores(backend, groups, tag, locate, center, signal);
  }
  return rows;
}

/** Each group is followed by its runs, if those are wanted. Missing values and NaN come last, in either direction. */
export function sortRows(rows: Row[], column: Column | undefined, descending: boolean, withMembers: boolean): Row[] {
  const known = (row: Row) => (Number.isNaN(column?.value(row)) ? undefined : column?.value(row));
  const compare = (first: Row, second: Row) => {
    const a = known(first);
    const b = known(second);
    return a === undefined || b === undefined
      ? Number(a === undefined) - Number(b === undefined)
      : compareValues(a, b) * (descending ? -1 : 1);
  };
  const sorted = rows.toSorted(compare);
  return withMembers ? sorted.flatMap((row) => [row, ...row.members.toSorted(compare)]) : sorted;
}
