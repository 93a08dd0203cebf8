/** Scalars over time: a line for each run or group, and for each tag on the card. */
import { html, nothing, type TemplateResult } from 'lit';
import type { ChartOptions } from '../../../protocol/queries.js';
import type { Picture } from '../../../protocol/sketch.js';
import { type Axis, scaleOf } from '../../charts/axis.js';
import type { Figure, Frame } from '../../charts/figure.js';
import type { Mark } from '../../charts/marks.js';
import { paperSheet, PICTURE_WIDTH } from '../../charts/picture.js';
import { composeGrid } from '../../charts/picture-grid.js';
import { toPng } from '../../charts/png.js';
import { anySuperseded, muchSuperseded } from '../../charts/restart-notes.js';
import type { ScalarData, Trace } from '../../charts/scalar-data.js';
import { scalarFigure } from '../../charts/scalar-figure.js';
import { countsOf, isInSteps, methodNotes, screenNotes, statedWeight } from '../../charts/scalar-notes.js';
import { markText, MAX_ROWS, type Pointed, pointedAt, scalarTip, stepAt } from '../../charts/scalar-tip.js';
import { toSvg } from '../../charts/svg.js';
import { keyLine, type Tip } from '../../charts/tooltip.js';
import { joining } from '../../model/additions.js';
import type { CardTag } from '../../model/cards.js';
import { hex, PAPER, runColor } from '../../model/colors.js';
import { interest, leafOf } from '../../model/interest.js';
import { memo } from '../../model/memo.js';
import { type OwnAxis, ownAxis, STEPS } from '../../model/own-axis.js';
import { toggled } from '../../model/view.js';
import type { Context } from '../../ui/context.js';
import { checkbox } from '../../ui/controls.js';
import { define } from '../../ui/define.js';
import { download } from '../../ui/download.js';
import { icon } from '../../ui/icons.js';
import { Latest } from '../../ui/latest.js';
import { picker } from '../../ui/picker.js';
import { smoothingControl } from '../../ui/smoothing.js';
import { renderNote } from '../shared/card.js';
import { PlotCard, type Pointer } from '../shared/plot-card.js';
import { continuation } from './continuation.js';
import { ExactPoints, findExact, type Found, waitingTip } from './exact-points.js';
import { chartCsv, groupsCsv, hasGroups } from './csv.js';
import {
  culpritsOf,
  curveOptions,
  exactTraces,
  isGroupFault,
  loadOnTwoAxes,
  loadTraces,
  planTraces,
  withShortLabels,
} from './lines.js';
import { renderQuestions } from './questions.js';
import { withStepLines } from './step-lines.js';
import { yRangeField } from './y-range.js';
import { ScalarZoomer } from './zoomer.js';

const MAX_KEYS = 12;
/** At least this much of a card's width is not the plot's. */
const AXIS_WIDTH = 50;
/** A plot's height is rounded up to this, so that a note under it does not make it ask again. */
const ROWS_STEP = 320;

@define('tensorpane-chart')
export class ScalarCard extends PlotCard {
  protected override readonly zoomer = new ScalarZoomer(() => ({
    context: this.onOwnAxis,
    id: this.card.id,
    data: this.data.value,
  }));
  private readonly exactPoints = new ExactPoints(this, () => this.pointAgain());
  private readonly data = new Latest<ScalarData>(this);
  private readonly exactTip = new Latest<Tip>(this, () => this.pointAgain());
  /** What the mark that was last followed stands for. It is said for as long as its zoom lasts. */
  private readonly visit = new Latest<{ text: string; zoom: unknown }>(this);

  private readonly pinning = new Latest<Found | undefined>(this, () => this.onPinned());
  private readonly continuationIn = memo(continuation);
  private readonly axisOf = memo((drawn: Context['drawn'], tags: Context['tags'], names: string) =>
    ownAxis({ drawn, tags }, names.split('\0')),
  );

  private get cardTags(): CardTag[] {
    const own = this.card.tags;
    const others = (this.settings.overlay ?? []).filter((tag) => own.every((cardTag) => cardTag.tag !== tag));
    return withShortLabels([...own, ...others.map((tag) => ({ tag, label: tag }))]);
  }

  /** What the runs ask for, if the toolbar leaves x to them. */
  private get askedAxis(): OwnAxis {
    const { context } = this;
    return context.view.x === 'step'
      ? this.axisOf(context.drawn, context.tags, this.cardTags.map(({ tag }) => tag).join('\0'))
      : STEPS;
  }

  private get axis(): OwnAxis {
    return this.settings.bySteps ? STEPS : this.askedAxis;
  }

  /** The context, with this chart's x in the view, and no zoom that was made on another scale. */
  private get onOwnAxis(): Context {
    return this.withOwnAxis(this.context);
  }

  private withOwnAxis(context: Context): Context {
    const { x, scale } = this.axis;
    const { view } = context;
    return {
      ...context,
      view: { ...view, x: x === 'step' ? view.x : x, zoom: view.zoomScale === scale ? view.zoom : null },
      change: (changes) =>
        context.change('zoom' in changes ? { ...changes, zoomScale: changes.zoom ? scale : '' } : changes),
    };
  }

  private get counts() {
    return this.data.value ? countsOf(this.data.value) : [];
  }

  /** The overlaid tags, if they have a y axis of their own. */
  private get onRight(): string[] {
    return this.settings.rightAxis ? this.cardTags.slice(this.card.tags.length).map(({ tag }) => tag) : [];
  }

  private load(
    columns: number,
    signal: AbortSignal,
    changes?: ChartOptions,
    sketch?: Picture,
    of = this.context,
  ): Promise<ScalarData> {
    const context = this.withOwnAxis(of);
    const options = { ...curveOptions(context.view, this.settings), ...changes };
    const planned = planTraces(this.cardTags, context);
    if (this.onRight.length > 0) return loadOnTwoAxes(context.backend, planned, this.onRight, options, columns, signal);
    return loadTraces(context.backend, planned, options, columns, signal, sketch);
  }

  protected override willUpdate(): void {
    const { backend, drawn, view } = this.onOwnAxis;
    const tags = this.cardTags.flatMap(({ tag, margin = [] }) => [tag, ...margin]);
    const revision = this.context.revisionOf(drawn, typeof view.x === 'object' ? [...tags, view.x.tag] : tags);
    const columns = Math.ceil(((this.room.width - AXIS_WIDTH) * Math.min(devicePixelRatio, 2)) / 32) * 32;
    if (columns <= 0) return;
    const { yMin, yMax } = this.settings;
    const rows = Math.ceil((this.room.height * Math.min(devicePixelRatio, 2) + 1) / ROWS_STEP) * ROWS_STEP;
    const picture = { columns, rows, yMin, yMax };
    const wanted = JSON.stringify([this.cardTags, this.onRight, curveOptions(view, this.settings), picture]);
    this.data.ask([backend, revision, drawn, columns, wanted], (signal) => this.load(columns, signal, {}, picture));
  }

  private get axisNotes(): string[] {
    const { note } = this.axis;
    const expressions = this.cardTags.flatMap(({ tag }) => this.context.additions.expressions.get(tag) ?? []);
    const right = this.onRight.length > 0 ? `right axis: ${this.onRight.join(', ')}` : undefined;
    return [note, right, ...expressions.map((expression) => `= ${expression}`)].filter((text) => text !== undefined);
  }

  protected inputs(): unknown[] | undefined {
    const { yMin, yMax } = this.settings;
    const { link, view } = this.context;
    return (
      this.data.value && [
        this.data.value,
        link.runs,
        yMin,
        yMax,
        this.zoomer.leads && view.zoom,
        view.marks,
        view.moment,
      ]
    );
  }

  private draw(data: ScalarData, forPaper: boolean): Figure {
    const { link, view } = this.context;
    const ink = forPaper ? PAPER : this.context.ink;
    const onLeft = this.cardTags.filter(({ tag }) => !this.onRight.includes(tag));
    const leaves = new Set(onLeft.map(({ tag }) => leafOf(tag)));
    const label = leaves.size === 1 ? [...leaves][0] : 'Value';
    const limits: [number?, number?] = [this.settings.yMin, this.settings.yMax];
    const figure = scalarFigure(data, label, limits, ink, ({ runs }) => !forPaper && link.includes(runs));
    if (!isInSteps(data.options.x ?? 'step')) return figure;
    return withStepLines(figure, view.marks, forPaper ? undefined : view.moment?.step, ink);
  }

  protected figure(): Figure {
    const data = this.data.value ?? { traces: [], options: {} };
    this.dataset.lines = String(data.traces.filter(({ curve }) => curve.x.length > 0).length);
    // The chart under the hand moves at once, without waiting for the points of its new range.
    const figure = this.draw(this.zoomer.leads ? this.zoomer.inViewRange(data) : data, false);
    const toolbarWeight = this.bare ? undefined : this.context.view.smoothing;
    return { ...figure, notes: [...figure.notes, ...this.axisNotes, ...screenNotes(data, toolbarWeight)] };
  }

  /** The weight that the chart states, so that a figure is drawn with the very number in its caption. */
  private async weight(signal: AbortSignal): Promise<number> {
    const { smoothing = 0 } = curveOptions(this.context.view, this.settings);
    if (smoothing !== 'auto') return smoothing;
    const shown = this.data.value;
    return statedWeight(shown?.options.smoothing === 'auto' ? shown : await this.load(PICTURE_WIDTH, signal));
  }

  protected async exportFigure(signal: AbortSignal, of = this.context): Promise<Figure> {
    const data = await this.load(PICTURE_WIDTH, signal, { smoothing: await this.weight(signal) }, undefined, of);
    // A figure is read without the list of runs beside it.
    const traces = data.traces.map((trace) => ({ ...trace, label: trace.fullName }));
    const figure = this.draw({ ...data, traces }, true);
    return { ...figure, notes: [...methodNotes(data), ...figure.notes, ...this.axisNotes] };
  }

  private renderGridExports(): unknown {
    const { path } = this.card;
    const all = this.context.facet?.all.filter((context) => planTraces(this.cardTags, context).length > 0) ?? [];
    if (all.length < 2) return nothing;
    const picture = async (signal: AbortSignal) => {
      const cellOf = async (of: Context) => ({
        title: of.facet?.name ?? '',
        figure: await this.exportFigure(signal, of),
      });
      return composeGrid(path, await Promise.all(all.map(cellOf)), paperSheet());
    };
    const hint = `${all.length} charts`;
    return html`${this.renderDownload('Download the grid as SVG', async (signal) => download(path, 'svg', toSvg(await picture(signal))), hint)}
    ${this.renderDownload('Download the grid as PNG', async (signal) => download(path, 'png', await toPng(await picture(signal))), hint)}`;
  }

  protected exportCsv(signal: AbortSignal): AsyncIterable<string | Uint8Array> {
    return chartCsv(this.onOwnAxis, this.cardTags, signal);
  }

  protected override renderTables(): TemplateResult {
    if (!hasGroups(this.context, this.cardTags)) return super.renderTables();
    const groups = (signal: AbortSignal) =>
      groupsCsv(this.context, this.cardTags, curveOptions(this.onOwnAxis.view, this.settings), signal);
    return html`${this.renderCsv('Download CSV', 'centre and band', groups)}
    ${this.renderCsv("Download each run's CSV", 'every point', (signal) => this.exportCsv(signal), '-runs')}`;
  }

  protected tip(frame: Frame, pointer: Pointer, mark?: Mark): Tip | undefined {
    const { backend, ink } = this.context;
    const data = this.data.value;
    const axis = this.plot?.figure?.x;
    const pointed = data && pointedAt(data, frame, pointer, mark);
    if (!pointed || !axis) return undefined;
    if (!data.sketch) return this.tipAt({ data, pointed, mark }, axis);
    const found = this.exactPoints.under(backend, { data, pointed, mark });
    return found
      ? { ...this.tipAt(found, axis), isPending: this.exactPoints.isPending }
      : waitingTip(data, pointed, ink);
  }

  private tipAt({ data, pointed, mark }: Found, axis: Axis): Tip {
    const { backend, ink } = this.context;
    const [at] = pointed.spot;
    const listed = pointed.order.slice(0, MAX_ROWS);
    const tipOf = (data: ScalarData, culprits?: string[]): Tip => {
      const tip = scalarTip(data, pointed, axis, ink);
      return mark ? { ...tip, notes: [...(tip.notes ?? []), markText(data, mark, axis, culprits)] } : tip;
    };
    const isExact = listed.every((index) => data.traces[index].curve.x.includes(at));
    if (isExact && !(mark && isGroupFault(data, mark))) {
      this.exactTip.forget();
      return tipOf(data);
    }
    // Decimation keeps different points of each line, and the tooltip should compare them at one x.
    this.exactTip.ask([data, JSON.stringify(pointed), mark?.y], async (signal) => {
      const traces = await exactTraces(backend, data, listed, at, signal);
      return tipOf({ ...data, traces }, mark && (await culpritsOf(backend, data, mark, signal)));
    });
    return this.exactTip.value ?? tipOf(data);
  }

  protected override onTip(tip: Tip | undefined): void {
    const { link } = this.context;
    if (!tip) this.exactTip.forget();
    if (!tip) this.exactPoints.forget();
    if (tip?.spot || link.cursor?.source === this)
      link.moveCursor(tip?.spot && { x: tip.spot[0], scale: this.axis.scale, source: this });
  }

  protected override onCursor(): void {
    const { cursor } = this.context.link;
    const axis = this.plot?.figure?.x;
    if (!axis || cursor?.source === this) return;
    this.plot?.setCursor(cursor?.scale === this.axis.scale ? scaleOf(axis)(cursor.x) : undefined);
  }

  protected override pick(frame: Frame, pointer: Pointer): void {
    const data = this.data.value;
    const pointed = data && !this.bare ? pointedAt(data, frame, pointer) : undefined;
    if (data && pointed) this.pin(data, pointed);
  }

  /** A sketched line's points are rounded, so the true one is asked for. */
  private pin(data: ScalarData, pointed: Pointed): void {
    const { backend } = this.context;
    const near = { data, pointed, mark: undefined };
    this.pinning.ask([near], async (signal) => (data.sketch ? findExact(backend, near, signal) : near));
  }

  private onPinned(): void {
    if (!this.pinning.value) return;
    const { data, pointed } = this.pinning.value;
    const step = stepAt(data, pointed);
    const { cardTag, runs } = data.traces[pointed.order[0]];
    const { x = 'step' } = data.options;
    const counter = typeof x === 'object' && isInSteps(x) ? x.tag : undefined;
    if (step !== undefined) this.context.change({ moment: { tag: cardTag.tag, run: runs[0].id, step, counter } });
  }

  /** For a finger, which cannot click: the first line's last point. Another step can then be typed. */
  private get pinAtEnd(): (() => void) | undefined {
    const data = this.data.value;
    const index = data?.traces.findIndex(({ curve }) => curve.x.length > 0) ?? -1;
    if (!data || index < 0) return undefined;
    const { x, y } = data.traces[index].curve;
    const pointed: Pointed = { spot: [x[x.length - 1], y[y.length - 1]], order: [index], touching: false };
    return stepAt(data, pointed) === undefined ? undefined : () => this.pin(data, pointed);
  }

  private renderJoin(): unknown {
    // On every chart, the offer would be noise.
    const isResult = !this.bare && interest(this.card.path) > 0;
    const pair = this.data.value && isResult ? this.continuationIn(this.data.value) : undefined;
    if (!pair) return nothing;
    const [earlier, later] = pair;
    const { additions, view, change } = this.context;
    const join = () => change(joining(additions, view, earlier.id, later.id));
    return renderNote(
      `${later.label} continues ${earlier.label}`,
      html`<button class="offer" @click=${join}>Join them</button>`,
    );
  }

  protected override onHighlight(): void {
    this.requestUpdate();
  }

  protected override goTo(mark: Mark): void {
    const data = this.data.value;
    const axis = this.plot?.figure?.x;
    if (!data || !axis) return;
    const { backend } = this.context;
    const zoom = this.zoomer.goTo(mark);
    this.visit.ask([mark, zoom], async (signal) => ({
      text: markText(data, mark, axis, await culpritsOf(backend, data, mark, signal)),
      zoom,
    }));
  }

  protected override renderOffers(): unknown {
    const offers = [this.renderReset(), this.renderSiblings()];
    return offers.some((offer) => offer !== nothing) ? offers : nothing;
  }

  /** In a grid, the x range belongs to all charts, and the toolbar resets it. */
  private renderReset(): unknown {
    const { bare, zoomer } = this;
    const { x, y } = zoomer.zoomed;
    if (!y && !(bare && x)) return nothing;
    const reset = () => {
      if (bare) zoomer.reset();
      else this.set({ yMin: undefined, yMax: undefined });
      this.focusPlot();
    };
    return html`<button class="offer" title="Or double-click the chart" @click=${reset}>
      ${bare ? 'Reset zoom' : 'Reset y'}
    </button>`;
  }

  private renderSiblings(): unknown {
    const { tags } = this.card;
    const siblings = tags.length === 1 && !this.bare ? this.context.tags.siblings(tags[0].tag) : [];
    if (siblings.length === 0) return nothing;
    const overlay = this.settings.overlay ?? [];
    const on = siblings.every((tag) => overlay.includes(tag));
    const others = overlay.filter((tag) => !siblings.includes(tag));
    const own = tags[0].tag.split(/[/_]/);
    const short = [
      ...new Set(siblings.map((tag) => tag.split(/[/_]/).find((word) => !own.includes(word)) ?? tag)),
    ].join(', ');
    const label = `Overlay ${siblings.join(', ')}`;
    return html`<button
      class="offer"
      aria-label=${label}
      title=${label}
      aria-pressed=${on}
      @click=${() => this.setOverlay(on ? others : [...others, ...siblings])}
    >
      ${icon('plus')}<span class="clip">${short}</span>
    </button>`;
  }

  private setOverlay(overlay: string[]): void {
    this.set({ overlay: overlay.length > 0 ? overlay : undefined });
  }

  protected override renderMenu(): TemplateResult {
    const { view, tags } = this.context;
    const { smoothing, logY = view.logY, overlay = [], yMin, yMax, bySteps = false, rightAxis = false } = this.settings;
    const others = tags.scalars.filter((tag) => this.card.tags.every((cardTag) => cardTag.tag !== tag));
    const questions = this.bare ? nothing : renderQuestions(this.context, this.card.tags[0].tag, this.pinAtEnd);
    return html`${questions} ${this.renderExports()} ${this.renderGridExports()}
      <hr />
      <div class="field">
        Smoothing
        ${smoothingControl('Smoothing of this chart', smoothing === 'auto' ? undefined : smoothing, 'global', (smoothing) => this.set({ smoothing }))}
      </div>
      ${yRangeField([yMin, yMax], logY, ([yMin, yMax]) => this.set({ yMin, yMax }))}
      ${checkbox('Log y on this chart', logY, (logY) => this.set({ logY: logY === view.logY ? undefined : logY }))}
      ${this.askedAxis.x === 'step' ? nothing : checkbox('Steps for x on this chart', bySteps, (bySteps) => this.set({ bySteps: bySteps || undefined }))}
      ${anySuperseded(this.counts) ? checkbox('Superseded points in the line', this.everyPoint, () => this.toggleEveryPoint()) : nothing}
      <hr />
      ${overlay.length > 0 ? checkbox('Added metrics on a second y axis', rightAxis, (rightAxis) => this.set({ rightAxis: rightAxis || undefined })) : nothing}
      ${picker('Add a metric to this chart', others, overlay, (tag) => this.setOverlay(toggled(overlay, tag)))}`;
  }

  private renderKeys(traces: Trace[]): unknown {
    const { cardTags, bare } = this;
    const colorOf = ({ color }: Trace) => hex(runColor(color, this.context.ink.dark));
    const key = (label: string, color: string, dash: number, fullName: string) =>
      html`<span class="clip" title=${fullName}>${keyLine(color, dash)}${label}</span>`;
    const isFacet = this.context.facet !== undefined && traces.length <= MAX_KEYS / 2;
    if (isFacet || ((bare || this.settings.expanded) && traces.length <= 2 * MAX_KEYS))
      return traces.map((trace) => key(trace.label, colorOf(trace), trace.dash, trace.fullName));
    if (cardTags.length < 2) return nothing;
    if (this.card.isOfSearch && cardTags.length > MAX_KEYS)
      return renderNote(`${cardTags.length} tags: point at a line for its name`);
    return cardTags.slice(0, MAX_KEYS).map(({ tag, label }) => {
      const own = traces.filter((trace) => trace.cardTag.tag === tag);
      return own.length > 0
        ? key(label, own.length === 1 ? colorOf(own[0]) : 'currentColor', own[0].dash, tag)
        : nothing;
    });
  }

  private get message(): string | undefined {
    const { value, error } = this.data;
    if (!value) return error;
    const whole = value.xRange;
    if (!whole) return 'No points to draw';
    const { range } = value.options;
    const outside = range && (whole[1] < range[0] || whole[0] > range[1]);
    return outside ? 'No points in the zoomed range' : undefined;
  }

  protected renderBody(): TemplateResult {
    const { counts } = this;
    const keys = this.renderKeys(this.data.value?.traces ?? []);
    const offersAll = this.everyPoint ? anySuperseded(counts) : muchSuperseded(counts);
    const visit = this.visit.value;
    const visited = visit && visit.zoom === this.context.view.zoom ? renderNote(visit.text) : nothing;
    return this.renderPlot(
      this.message,
      [visited, keys, this.renderJoin()],
      offersAll ? this.renderShowAll() : nothing,
    );
  }
}
