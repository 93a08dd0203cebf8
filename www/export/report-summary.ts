/** What a report holds and lacks, in words for whoever is about to send it. */
import { count, formatBytes } from '../base/format.js';
import type { Kind } from '../protocol/data.js';
import type { ReportPlan } from './report-plan.js';

export interface SummaryLine {
  /** Such as "2 runs". */
  what: string;
  names: string[];
}

export interface ReportSummary {
  included: SummaryLine[];
  leftOut: SummaryLine[];
}

const line = (names: string[], noun: string): SummaryLine[] =>
  names.length > 0 ? [{ what: count(names.length, noun), names }] : [];

const stepsLine = (steps: number, detail = ''): SummaryLine[] =>
  steps > 0 ? [{ what: `${count(steps, 'step')} of images or audio${detail}`, names: [] }] : [];

export function summarizeReport({ runs, catalog, items, files, problems, leftOut }: ReportPlan): ReportSummary {
  const unique = (names: string[]) => [...new Set(names)];
  const tagsWhere = (wanted: (kind: Kind) => boolean) =>
    unique(catalog.tags.filter(({ kind }) => wanted(kind)).map(({ tag }) => tag));
  const hparams = runs.flatMap(({ facts }) => [facts.hparams, ...(facts.repeatHparams ?? [])].flatMap(Object.keys));
  const steps = items.flatMap(({ media }) => media.filter((samples) => samples !== undefined));
  const mediaBytes = steps.flat().reduce((sum, { length }) => sum + length, 0);
  const shown = runs.filter(({ facts }) => facts.partOf === undefined).map(({ name }) => name);
  const paths = Array.from(files.keys(), ({ path }) => path);
  // Text has a line of its own, since it often holds configurations and samples of the data.
  const texts = tagsWhere((kind) => kind === 'text');
  const others = tagsWhere((kind) => kind !== 'text');
  return {
    included: [
      ...line(shown, 'run'),
      ...line(others, 'tag'),
      ...line(texts, 'logged text'),
      ...line(unique(hparams), 'hyperparameter'),
      ...stepsLine(steps.length, ` (${formatBytes(mediaBytes)})`),
      ...line(paths, 'array, snapshot, graph or embedding file'),
      ...line(
        problems.map(({ file }) => file),
        'problem',
      ),
    ],
    leftOut: [
      ...line(leftOut.runs, 'run'),
      ...line(leftOut.tags, 'tag'),
      ...stepsLine(leftOut.mediaSteps),
      ...line(leftOut.files, 'array, snapshot, graph or embedding file'),
    ],
  };
}

/** "a, b, c and 7 more". */
export function firstNames(names: readonly string[], most: number): string {
  const more = names.length > most ? ` and ${(names.length - most).toLocaleString('en-US')} more` : '';
  return names.slice(0, most).join(', ') + more;
}
