/** A report while the user decides on it. It is made in full, so its size is known and saving it takes no time. */
import { messageOf } from '../../../base/errors.js';
import { reportData, reportPage } from '../../../export/report.js';
import { chooseFiles } from '../../../export/report-files.js';
import {
  DEFAULT_MEDIA_MIB,
  planReport,
  readHoldings,
  type ReportPlan,
  titleOfRuns,
} from '../../../export/report-plan.js';
import { chooseRuns, type Holdings } from '../../../export/report-runs.js';
import { type ReportSummary, summarizeReport } from '../../../export/report-summary.js';
import type { Backend } from '../../../protocol/backend.js';
import type { Attachment } from '../../../protocol/state.js';
import type { Model } from '../../model/model.js';
import { isOnlyEmbeddings } from '../../model/run-sources.js';
import type { Run } from '../../model/runs.js';
import type { View } from '../../model/view.js';
import { blobOf } from '../../ui/download.js';
import { reportView, type Seen } from './view.js';

/** The page as it was when the user asked for a report. */
export interface ReportRequest extends Seen {
  backend: Backend;
  /** Of the joined runs. A report has the jobs, and joins them again. */
  jobs: ReadonlyMap<string, string[]>;
  template: string;
  /** Of all that is open. */
  title: string;
  notice: string | undefined;
}

/** Nobody can select a folder that has only embeddings. It goes with the runs in it, or else with all the runs. */
function embeddingFolders({ catalog, runs }: Model, chosen: ReadonlySet<Run>): string[] {
  const trainings = runs.filter(({ secondary }) => !secondary);
  const goes = (folder: string) => {
    const inside = trainings.filter(({ name }) => name.startsWith(`${folder}/`));
    return (inside.length > 0 ? inside : trainings).every((run) => chosen.has(run));
  };
  const folders = catalog.runs.filter((entry) => isOnlyEmbeddings(entry, catalog)).map(({ name }) => name);
  return folders.filter((folder) => runs.every(({ name }) => name !== folder) && goes(folder));
}

export class Draft {
  title = '';
  mediaMib = DEFAULT_MEDIA_MIB;
  /** The files that are no run's own, and the paths of those that go in. */
  loose: readonly Attachment[] = [];
  chosen: ReadonlySet<string> = new Set();
  /** Whether the limit on media could change anything. */
  hasMedia = false;
  summary: ReportSummary | undefined;
  error: string | undefined;
  private readonly runs: Run[];
  private readonly chosenRuns: (Run | string)[];
  private holdings: Holdings | undefined;
  private made: { plan: ReportPlan; view: Partial<View>; data: Blob } | undefined;
  private making = new AbortController();

  constructor(
    private readonly request: ReportRequest,
    private readonly changed: () => void,
  ) {
    this.runs = request.model.drawnRuns.map(({ runs }) => runs[0]);
    const logged = this.runs.flatMap((run): (Run | string)[] => request.jobs.get(run.id) ?? [run]);
    this.chosenRuns = [...logged, ...embeddingFolders(request.model, new Set(this.runs))];
    void this.make();
  }

  /** Nothing until it is made. */
  get file(): Blob | undefined {
    if (!this.made) return undefined;
    const { plan, view, data } = this.made;
    const [head, rest] = reportPage(this.request.template, plan, this.title.trim() || 'Report', view);
    return new Blob([head, data, rest], { type: 'application/octet-stream' });
  }

  change(choices: Partial<Pick<Draft, 'mediaMib' | 'chosen'>>): void {
    Object.assign(this, choices);
    void this.make();
    this.changed();
  }

  abandon(): void {
    this.making.abort();
  }

  private suggest(holdings: Holdings): Holdings {
    const runs = chooseRuns(holdings, this.chosenRuns);
    const { loose, suggested } = chooseFiles(holdings, runs);
    this.loose = loose;
    this.chosen = new Set(suggested);
    this.title ||= runs.isEverything ? this.request.title : titleOfRuns(this.runs.map(({ id }) => id));
    return holdings;
  }

  private async make(): Promise<void> {
    this.abandon();
    this.making = new AbortController();
    this.made = undefined;
    this.error = undefined;
    const { signal } = this.making;
    const { backend, notice } = this.request;
    try {
      this.holdings ??= this.suggest(await readHoldings(backend, signal));
      const choice = { runs: this.chosenRuns, looseFiles: this.chosen, mediaLimit: this.mediaMib * 2 ** 20, notice };
      const plan = await planReport(backend, this.holdings, choice, signal);
      signal.throwIfAborted();
      this.summary = summarizeReport(plan);
      this.hasMedia ||= this.holdings.attachments.length > 0 || plan.items.some(({ counts }) => counts.length > 0);
      if (plan.runs.length + plan.files.size === 0) throw new Error('It would be empty. Select a run first.');
      this.changed();
      const data = await blobOf(reportData(backend, plan, signal));
      signal.throwIfAborted();
      this.made = { plan, view: reportView(this.request, plan), data };
    } catch (error) {
      if (signal.aborted) return;
      this.error = messageOf(error);
    }
    this.changed();
  }
}
