/** Every run and group with its hyperparameters and results. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { query } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { CENTER_NAMES } from '../../charts/scalar-notes.js';
import { axisName, STATISTICS } from '../../model/brushes.js';
import { byFacet } from '../../model/facets.js';
import type { HparamColumn } from '../../model/hparams.js';
import { memo, unlessEqual } from '../../model/memo.js';
import { noDataYet } from '../../model/runs.js';
import { centerOf, toggled } from '../../model/view.js';
import { Part } from '../../ui/context.js';
import { checkbox, select } from '../../ui/controls.js';
import { define } from '../../ui/define.js';
import { icon } from '../../ui/icons.js';
import { Latest } from '../../ui/latest.js';
import '../../ui/menu.js';
import { NameTip } from '../../ui/name-tip.js';
import { picker } from '../../ui/picker.js';
import { base } from '../../ui/styles.js';
import { Viewport } from '../../ui/viewport.js';
import { brushListStyles, renderBrushes } from '../brush-list.js';
import { breakable } from '../name-lines.js';
import { selectBox, selectBoxStyles } from '../select-box.js';
import { renderCell } from './cells.js';
import { type Column, hparamColumn, loadRows, metricColumns, NAME_COLUMN, type Row, sortRows } from './columns.js';
import { axisKeys } from './parallel.js';
import { timingColumns } from './timing.js';
import { merit, usualMetrics, withNamed } from './usual-metrics.js';

/** Rows are all as high, and a group's cells have two lines. */
const ROW = 30;
const TALL_ROW = 38;
/** The two rows of headings, the border, and a scroll bar. */
const HEADINGS = 64;

/** A rule stands before the first hyperparameter, and before each metric. */
function classOf(column: Column, settings: Column[]): string {
  const isMetric = column.tag !== undefined;
  const startsPart = isMetric ? column.name === STATISTICS[0] : column === settings[0];
  return `${isMetric ? 'number' : 'clip'} ${startsPart ? 'first' : ''}`;
}

@define('tensorpane-runs-table')
export class RunsTable extends Part {
  static override styles = [
    base,
    selectBoxStyles,
    brushListStyles,
    NameTip.styles,
    css`
      :host {
        display: flex;
        flex-direction: column;
        gap: 10px;
        padding: 10px 12px 12px;
        overflow: auto;
      }
      .table {
        flex: 0 1 auto;
        padding: 0;
        overflow-anchor: none;
      }
      table {
        min-width: 100%;
        border-spacing: 0;
        border-collapse: separate;
      }
      thead {
        position: sticky;
        top: 0;
        z-index: 2;
        background: var(--surface);
      }
      thead tr > :first-child {
        position: sticky;
        left: 0;
        background: var(--surface);
      }
      th button {
        color: inherit;
      }
      tbody :is(td, th) {
        max-width: 320px;
        height: var(--row);
        padding-block: 0;
        font-weight: inherit;
        color: inherit;
      }
      tbody th {
        position: sticky;
        left: 0;
        background: var(--surface);
      }
      tbody th label {
        display: flex;
      }
      .name {
        display: -webkit-box;
        flex: none;
        width: max-content;
        max-width: calc(min(320px, 46cqw) - var(--beside, 42px));
        overflow: hidden;
        line-height: 14px;
        white-space: normal;
        overflow-wrap: anywhere;
        -webkit-box-orient: vertical;
        -webkit-line-clamp: 2;
      }
      tbody tr.lit > * {
        background: color-mix(in srgb, var(--text) 6%, var(--surface));
      }
      tr.group {
        font-weight: 600;
      }
      tr.member th {
        --beside: 58px;
        padding-inline-start: 26px;
      }
      .first {
        border-inline-start: 1px solid var(--border);
      }
      .tag.clip {
        max-width: 0;
      }
      .tag {
        padding-bottom: 0;
        color: var(--text);
        direction: rtl;
        text-align: center;
        border-bottom: 0;
      }
      .tag.first {
        border-inline-start: 0;
        border-inline-end: 1px solid var(--border);
      }
      small {
        margin-inline-start: 4px;
        font-weight: 400;
      }
      .detail {
        line-height: 13px;
      }
      .detail small {
        margin: 0;
      }
      .few {
        color: var(--warn);
      }
      .parallel {
        flex: none;
        padding-bottom: 6px;
      }
      /* Its height is fixed, since nothing may move the axes while one is dragged along. */
      .brushes {
        height: 38px;
        overflow: auto hidden;
        line-height: 1.2;
      }
      .brushes > :not(.muted) {
        flex: none;
      }
    `,
  ];

  @query('.table') private scroller?: HTMLElement;
  private readonly viewport = new Viewport(this, () => this.scroller);
  private readonly data = new Latest<{ rows: Row[]; metrics: string[]; columns: Column[] }>(this);
  private readonly timing = new Latest<Column[]>(this);
  private readonly names = new NameTip(this);
  private metrics: string[] = [];
  private readonly usual = memo(usualMetrics);
  private readonly hparamColumns = memo((all: HparamColumn[], differencesOnly: boolean) => {
    // One run differs from none, and would have no columns.
    const comparable = this.context.runs.filter(({ hparams }) => hparams.size > 0).length > 1;
    const shown = differencesOnly && comparable ? all.filter(({ differs }) => differs) : all;
    return shown.map(({ key }) => hparamColumn(key));
  });
  private readonly subjects = memo(byFacet);
  private readonly sorted = memo(sortRows);

  private get hasGroups(): boolean {
    return this.context.unbrushed.some(({ isGroup }) => isGroup);
  }

  private get method(): string {
    if (!this.hasGroups) return 'Values are unsmoothed, each with the step where it was reached.';
    return `Values are unsmoothed. A group has the ${CENTER_NAMES[centerOf(this.context.view)]} of its runs' values, with a 95% bootstrap interval.`;
  }

  protected override onHighlight(): void {
    this.requestUpdate();
  }

  protected override willUpdate(): void {
    const { backend, view, tags, runs, hparams } = this.context;
    const listed = this.subjects(this.context.listed, hparams, view.facetBy);
    const wanted = view.metrics ?? withNamed(this.usual(tags, runs), tags, view.sortBy, view.target);
    this.metrics = unlessEqual(this.metrics, wanted);
    const { metrics } = this;
    const center = centerOf(view);
    if (view.timing) this.askTiming();
    const selected = view.groupBy === 'none' ? undefined : this.context.selected;
    const revision = this.context.revisionOf(listed, metrics);
    this.data.ask([backend, revision, listed, metrics, selected, center], async (signal) => ({
      rows: await loadRows(backend, { subjects: listed, metrics, selected, center, tags }, signal),
      metrics,
      columns: metricColumns(metrics),
    }));
  }

  private askTiming(): void {
    const { backend, revision, runs, isLive } = this.context;
    this.timing.ask([backend, revision, runs, isLive], async (signal) => {
      const spans = await backend.query({ type: 'spans', runs: runs.map(({ spec }) => spec) }, signal);
      return timingColumns(new Map(runs.map((run, i) => [run, spans[i]])), isLive);
    });
  }

  protected override render(): TemplateResult {
    const { context, metrics } = this;
    const { view, tags, hparams, change } = context;
    const { rows = [], columns: results = [] } = this.data.value ?? {};
    const settings = this.hparamColumns(hparams, view.differencesOnly);
    const error = this.data.error ?? this.timing.error;
    const choose = () =>
      picker('Find a metric', tags.scalars, metrics, (tag) => change({ metrics: toggled(metrics, tag) }));
    return html`<div class="controls">
        <tensorpane-menu .face=${html`Metrics${icon('chevron')}`} .content=${choose}></tensorpane-menu>
        ${hparams.length > 0 ? checkbox('Differences only', view.differencesOnly, (differencesOnly) => change({ differencesOnly })) : nothing}
        ${this.hasGroups ? checkbox('Groups only', view.groupsOnly, (groupsOnly) => change({ groupsOnly })) : nothing}
        ${checkbox('Start and duration', view.timing, (timing) => change({ timing }))}
        ${this.hasGroups && metrics.length > 0 ? html`<button class="offer" @click=${() => context.show({ name: 'scores', tag: metrics[0] })}>Table of scores…</button>` : nothing}
        <span class="muted">${noDataYet(context.runs) ?? this.method}</span>
      </div>
      ${error ? html`<p class="notice error">${error}</p>` : nothing} ${this.renderTable(rows, settings, results)}
      ${this.renderParallel()} ${this.names.render()}`;
  }

  private renderHeading(column: Column, classes: string): TemplateResult {
    const { view, change } = this.context;
    const isSorted = column.id === view.sortBy;
    const sort = () =>
      change({ sortBy: column.id, descending: isSorted ? !view.descending : column.id.startsWith('max:') });
    const direction = view.descending ? 'descending' : 'ascending';
    return html`<th scope="col" class=${classes} aria-sort=${isSorted ? direction : nothing}>
      <button aria-label=${column.tag === undefined ? nothing : `${column.name} of ${column.tag}`} @click=${sort}>
        ${column.name}
      </button>
    </th>`;
  }

  private renderTable(unsorted: Row[], settings: Column[], results: Column[]): TemplateResult {
    const { view, link } = this.context;
    const timing = (view.timing && this.timing.value) || [];
    const columns = [...timing, ...settings, ...results];
    const sortedBy = [NAME_COLUMN, ...columns].find(({ id }) => id === view.sortBy);
    const rows = this.sorted(unsorted, sortedBy, view.descending, !view.groupsOnly);
    const height = this.hasGroups ? TALL_ROW : ROW;
    const [from, to] = this.viewport.rows(rows.length, height);
    // Keys keep the keyboard's focus on its column or run when others arrive.
    const headings = repeat(
      [NAME_COLUMN, ...columns],
      ({ id }) => id,
      (column) => this.renderHeading(column, classOf(column, settings)),
    );
    const grouped = new Set(unsorted.filter(({ isGroup }) => isGroup).flatMap(({ members }) => members));
    const line = (row: Row, i: number) =>
      html`<tr
        aria-rowindex=${from + i + 3}
        class="${row.isGroup ? 'group' : grouped.has(row) ? 'member' : ''} ${row.runs.every(({ id }) => link.runs.has(id)) ? 'lit' : ''}"
        @pointerenter=${() => link.highlight(row.runs)}
      >
        <th scope="row">
          <label
            title=${[row.fullName, !row.isGroup && row.runs[0].note].filter(Boolean).join('\n')}
            data-full-name=${row.fullName}
            >${selectBox(this.context, row.runs, row.fullName, row.color)}<span class="name" aria-hidden="true"
              >${breakable(row.label)}</span
            ></label
          >
        </th>
        ${columns.map((column) => renderCell(row, column, classOf(column, settings)))}
      </tr>`;
    const lines = repeat(rows.slice(from, to), ({ isGroup, fullName }) => `${isGroup} ${fullName}`, line);
    const spacer = (count: number) =>
      count > 0 ? html`<tr aria-hidden="true" .style=${`height:${count * height}px`}></tr>` : nothing;
    const tag = (tag: string) =>
      html`<th scope="colgroup" class="tag first clip" colspan=${STATISTICS.length} title=${tag}>
        <bdi>${tag}</bdi>
      </th>`;
    return html`<div class="table card scroll" .style=${this.tableStyle(height)}>
      <table aria-label="Runs" aria-rowcount=${rows.length + 2}>
        <thead>
          <tr>
            <td class="tag"></td>
            ${timing.length > 0 ? html`<td class="tag" colspan=${timing.length}></td>` : nothing}
            ${settings.length > 0 ? html`<th class="tag first" colspan=${settings.length}>Hyperparameters</th>` : nothing}${this.data.value?.metrics.map(tag)}
          </tr>
          <tr>
            ${headings}
          </tr>
        </thead>
        <tbody @pointerleave=${() => link.highlight()}>
          ${spacer(from)}${lines}${spacer(rows.length - to)}
        </tbody>
      </table>
      ${this.data.value && rows.length === 0 ? html`<p class="empty">No run passes the filters.</p>` : nothing}
    </div>`;
  }

  /** The table is as high as it would be without brushes, so that brushing does not move the axes below it. */
  private tableStyle(rowHeight: number): string {
    const { view, hparams } = this.context;
    const unbrushed = byFacet(this.context.unbrushed, hparams, view.facetBy);
    const members = view.groupsOnly ? [] : unbrushed.filter(({ isGroup }) => isGroup).flatMap(({ runs }) => runs);
    const count = unbrushed.length + members.length;
    const heightOf = (rows: number) => `${rows * rowHeight + HEADINGS}px`;
    const height = count > 0 && axisKeys(this.context.hparams).length > 0 ? heightOf(count) : 'auto';
    return `--row:${rowHeight}px;height:${height};min-height:${heightOf(Math.min(count, 8))}`;
  }

  private renderParallel(): unknown {
    const { context, metrics } = this;
    const { view, hparams, change } = context;
    if (metrics.length === 0 || axisKeys(hparams).length === 0) return nothing;
    const ids = metricColumns(metrics).map(({ id }) => id);
    const best = view.metrics?.toSorted((a, b) => merit(b) - merit(a))[0] ?? metrics[0];
    const target = ids.includes(view.target) ? view.target : `last:${best}`;
    const choices = ids.map((id): [string, string] => [id, axisName(id)]);
    const isOpen = view.scatterOf !== '';
    const hint = html`<span class="muted">Drag along an axis to filter the runs.</span>`;
    return html`<div class="parallel card">
      <div class="controls">
        <h3>Hyperparameters against</h3>
        ${select('Metric of the parallel coordinates', target, choices, (target) => change({ target }))}
        <span class="grow"></span>
        <button class="offer" aria-expanded=${isOpen} @click=${() => change({ scatterOf: isOpen ? '' : '*' })}>
          Which matters most?
        </button>
      </div>
      ${isOpen ? html`<tensorpane-importance .context=${context} .target=${target}></tensorpane-importance>` : nothing}
      <tensorpane-parallel .context=${context} .target=${target}></tensorpane-parallel>
      <div class="brushes row">${view.brushes.length > 0 ? renderBrushes(context) : hint}</div>
    </div>`;
  }
}
