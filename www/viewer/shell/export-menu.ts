/** Everything selected, as a report or as a table. */
import { html, type LitElement, nothing, type TemplateResult } from 'lit';
import { count } from '../../base/format.js';
import { type ExportFormat, exportPoints } from '../../export/points.js';
import { DEFAULT_MEDIA_MIB, reportHtml } from '../../export/report.js';
import { withResults } from '../model/runs.js';
import { SEARCH_TAB, type Tab } from '../model/tabs.js';
import { compactView } from '../model/view.js';
import type { Context } from '../ui/context.js';
import { choicesOf, select } from '../ui/controls.js';
import { downloadStream } from '../ui/download.js';
import { item } from '../ui/menu.js';
import type { PageHooks } from './page-hooks.js';

const FORMATS: Record<ExportFormat, string> = { csv: 'CSV', jsonl: 'JSON Lines', parquet: 'Parquet' };
const MEDIA = [0, DEFAULT_MEDIA_MIB, 250].map((size): [string, string] => [
  String(size),
  size ? `Up to ${size} MiB` : 'Leave out',
]);

export class ExportMenu {
  private mediaMib = String(DEFAULT_MEDIA_MIB);

  constructor(private readonly host: LitElement) {}

  /** A search narrows the tables to the tags that it found. */
  render(context: Context, tab: Tab | undefined, title: string, page: PageHooks | undefined): TemplateResult {
    const { backend, view, drawnRuns, attempt } = context;
    const drawn = drawnRuns.map(({ runs }) => runs[0]);
    const runs = [...new Set(drawn.map(({ name }) => name))];
    const found =
      tab?.id === SEARCH_TAB
        ? tab.cards
            ?.filter(({ definition }) => definition.kind === 'scalar')
            .flatMap(({ tags }) => tags.map(({ tag }) => tag))
        : undefined;
    const selection = { runs: withResults(drawn), tags: found && new Set(found) };
    const table = (format: ExportFormat) =>
      attempt('The export', () => downloadStream(title, format, exportPoints(backend, format, selection)));
    const options = {
      runs,
      title,
      view: compactView(view),
      notice: page?.notice,
      mediaLimit: Number(this.mediaMib) * 2 ** 20,
    };
    const report = (template: string) =>
      attempt('The report', () => downloadStream(`${title}-report`, 'html', reportHtml(backend, template, options)));
    const setMedia = (size: string) => {
      this.mediaMib = size;
      this.host.requestUpdate();
    };
    return html`${
        page
          ? html`${item('Save report', () => report(page.template()), 'one HTML file')}
              <div class="field">
                <span class="muted">Images and audio</span
                >${select('Images and audio in the report', this.mediaMib, MEDIA, setMedia)}
              </div>
              <hr />`
          : nothing
      }
      <p>
        Every point of
        ${count(drawnRuns.length, 'selected run')}${selection.tags ? `, for the ${count(selection.tags.size, 'tag')} found` : ''}
      </p>
      ${choicesOf(FORMATS).map(([format, name]) => item(name, () => table(format)))}`;
  }
}
