/** Everything selected, as a report or as a table. */
import { html, type LitElement, nothing, type TemplateResult } from 'lit';
import { count } from '../../base/format.js';
import { type ExportFormat, exportPoints } from '../../export/points.js';
import { titleOfRuns } from '../../export/report-plan.js';
import { CARDS } from '../cards/registry.js';
import { withResults } from '../model/runs.js';
import { SEARCH_TAB, type Tab } from '../model/tabs.js';
import type { Context } from '../ui/context.js';
import { choicesOf } from '../ui/controls.js';
import { downloadStream } from '../ui/download.js';
import { item } from '../ui/menu.js';
import type { PageHooks } from './page-hooks.js';
import { viewerPanels } from './panels.js';
import type { ReportRequest } from './report/draft.js';

const FORMATS: Record<ExportFormat, string> = { csv: 'CSV', jsonl: 'JSON Lines', parquet: 'Parquet' };

export class ExportMenu {
  constructor(private readonly host: LitElement) {}

  /** The dialog outlasts the menu, and so is not inside it. */
  private async ask(request: ReportRequest): Promise<void> {
    const { ReportDialog } = await import('./report/element.js');
    this.host.renderRoot.append(Object.assign(new ReportDialog(), { request }));
  }

  /** A search narrows the tables to the tags that it found. */
  render(context: Context, tab: Tab | undefined, title: string, page: PageHooks | undefined): TemplateResult {
    const { backend, view, drawnRuns, attempt } = context;
    const drawn = drawnRuns.map(({ runs }) => runs[0]);
    const chosen = new Set(drawn);
    const isEverything = context.runs.every((run) => run.secondary || chosen.has(run));
    const name = isEverything ? title : titleOfRuns(drawn.map(({ id }) => id));
    const found =
      tab?.id === SEARCH_TAB
        ? tab.cards
            ?.filter(({ definition }) => definition.kind === 'scalar')
            .flatMap(({ tags }) => tags.map(({ tag }) => tag))
        : undefined;
    const selection = { runs: withResults(drawn), tags: found && new Set(found) };
    const table = (format: ExportFormat) =>
      attempt('The export', () => downloadStream(name, format, exportPoints(backend, format, selection)));
    const report = (hooks: PageHooks) => {
      const seen = { model: context, view, tab: tab?.id ?? '', cards: CARDS, panels: viewerPanels() };
      const request = {
        ...seen,
        backend: context.loggedBackend,
        jobs: context.additions.jobs,
        title,
        notice: hooks.notice,
        template: hooks.template(),
      };
      // The menu closes first, so that the dialog will hand the focus back to its button.
      setTimeout(() => attempt('The report', () => this.ask(request)));
    };
    return html`${page ? item('Save report…', () => report(page), 'one HTML file') : nothing}
      ${item('Saved views…', () => context.show({ name: 'views', shelf: page?.views }))}
      <hr />
      <p>
        Every point of
        ${count(drawnRuns.length, 'selected run')}${selection.tags ? `, for the ${count(selection.tags.size, 'tag')} found` : ''}
      </p>
      ${choicesOf(FORMATS).map(([format, label]) => item(label, () => table(format)))}`;
  }
}
