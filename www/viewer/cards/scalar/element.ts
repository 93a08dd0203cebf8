/** Scalars over time: a line for each run or group, and for each tag on the card. */
import { html, nothing, type TemplateResult } from 'lit';
import { exportPoints } from '../../../export/points.js';
import type { CurveOptions, LineSpec } from '../../../protocol/data.js';
import { isFlat, scaleOf, valueAt } from '../../charts/axis.js';
import type { Figure, Frame } from '../../charts/figure.js';
import { PICTURE_WIDTH } from '../../charts/picture.js';
import { methodNotes, type ScalarData, scalarFigure, type Trace } from '../../charts/scalar-figure.js';
import { MAX_ROWS, pointedAt, scalarTip } from '../../charts/scalar-tip.js';
import { keyLine, type Tip } from '../../charts/tooltip.js';
import type { CardTag } from '../../model/cards.js';
import { hex, PAPER, runColor } from '../../model/colors.js';
import { hasTag } from '../../model/runs.js';
import { toggled } from '../../model/view.js';
import { valueOf } from '../../ui/context.js';
import { define } from '../../ui/define.js';
import { icon } from '../../ui/icons.js';
import { Latest } from '../../ui/latest.js';
import { checkbox, picker } from '../../ui/menu.js';
import { smoothingControl } from '../../ui/smoothing.js';
import { PlotCard, type Pointer } from '../shared/plot-card.js';

/** A trace before its points have come. */
type Planned = Omit<Trace, 'line' | 'curve' | 'margin'> & { lines: LineSpec[] };

/** Lines times pixel columns. With very many lines, each is decimated more coarsely. */
const MAX_COLUMNS = 60_000;
const MAX_KEYS = 12;
/** At least this much of a card's width is not the plot's. */
const AXIS_WIDTH = 50;

/** Leaves out the leading path segments that all labels share. */
function withShortLabels(tags: CardTag[]): CardTag[] {
  const first = tags.at(0)?.label ?? '';
  let shared = first.lastIndexOf('/') + 1;
  while (shared > 0 && !tags.every(({ label }) => label.startsWith(first.slice(0, shared))))
    shared = first.slice(0, shared - 1).lastIndexOf('/') + 1;
  return tags.map((one) => ({ ...one, label: one.label.slice(shared) }));
}

@define('tensorpane-chart')
export class ScalarCard extends PlotCard {
  protected override zooms = true;
  private readonly data = new Latest<ScalarData>(this);

  private readonly exactTip = new Latest<Tip>({ requestUpdate: () => this.pointAgain() });

  private get cardTags(): CardTag[] {
    const own = this.card.tags;
    const others = (this.settings.overlay ?? []).filter((tag) => own.every((cardTag) => cardTag.tag !== tag));
    return withShortLabels([...own, ...others.map((tag) => ({ tag, label: tag }))]);
  }

  private plan(): Planned[] {
    const { drawn, tags } = this.context;
    const all = this.cardTags;
    const planned = all.flatMap((cardTag, index) =>
      drawn.flatMap((subject) => {
        const runs = subject.runs.filter((run) => hasTag(run, tags.indexOf('scalar', cardTag.tag)));
        const line = (tag: string) =>
          subject.isGroup ? { runs: runs.map(({ spec }) => spec), tag } : { run: runs[0].spec, tag };
        return runs.length > 0
          ? { subject, cardTag, index, runs, lines: [cardTag.tag, ...(cardTag.margin ?? [])].map(line) }
          : [];
      }),
    );
    // With one run on the chart, colour is free to tell the tags apart.
    const byTag = all.length > 1 && planned.every(({ subject }) => subject === planned[0].subject);
    return planned.map(({ subject, cardTag, index, runs, lines }) => ({
      label: all.length > 1 ? `${subject.label} · ${cardTag.label}` : subject.label,
      color: subject.color + (byTag ? index : 0),
      dash: byTag ? 0 : index,
      ...{ runs, cardTag, lines },
    }));
  }

  private options(): CurveOptions {
    const { view } = this.context;
    const { x, zoom, logX, clipOutliers, superseded, band } = view;
    const { smoothing = view.smoothing, logY = view.logY } = this.settings;
    // A log axis cannot start at or below zero.
    const range: CurveOptions['range'] =
      !zoom || (logX && zoom[1] <= 0)
        ? undefined
        : logX && zoom[0] <= 0
          ? [zoom[1] > 1 ? 1 : zoom[1] / 1000, zoom[1]]
          : zoom;
    return {
      x,
      range,
      logX,
      logY,
      smoothing,
      clipOutliers,
      superseded,
      band,
      center: view.center === 'median' ? 'median' : 'mean',
    };
  }

  private async load(columns: number): Promise<ScalarData> {
    const [planned, options] = [this.plan(), this.options()];
    const pixels = Math.ceil(Math.max(40, Math.min(columns, MAX_COLUMNS / planned.length)));
    const { curves, ...ranges } = await this.context.logs.curves(
      planned.flatMap(({ lines }) => lines),
      { ...options, pixels },
    );
    let next = 0;
    const traces = planned.map(({ lines, ...trace }): Trace => {
      const [curve, lower, upper] = curves.slice(next, (next += lines.length));
      return { ...trace, line: lines[0], curve, margin: lower && [lower, upper] };
    });
    return { ...ranges, traces, options };
  }

  protected override willUpdate(): void {
    const { revision, drawn, logs } = this.context;
    const columns = Math.ceil(((this.room.width - AXIS_WIDTH) * Math.min(devicePixelRatio, 2)) / 32) * 32;
    if (columns > 0)
      this.data.ask([logs, revision, drawn, columns, JSON.stringify([this.cardTags, this.options()])], () =>
        this.load(columns),
      );
  }

  protected inputs(): unknown[] | undefined {
    const { yMin, yMax } = this.settings;
    return this.data.value && [this.data.value, this.context.link.runs, yMin, yMax];
  }

  private draw(data: ScalarData, forPaper: boolean): Figure {
    const { ink, link } = this.context;
    const leaves = new Set(this.cardTags.map(({ tag }) => tag.slice(tag.lastIndexOf('/') + 1)));
    const label = leaves.size === 1 ? [...leaves][0] : 'Value';
    return scalarFigure(
      data,
      label,
      [this.settings.yMin, this.settings.yMax],
      forPaper ? PAPER : ink,
      ({ runs }) => !forPaper && link.includes(runs),
    );
  }

  protected figure(): Figure {
    const data = this.data.value ?? { traces: [], options: {} };
    this.dataset.lines = String(data.traces.filter(({ curve }) => curve.x.length > 0).length);
    return this.draw(data, false);
  }

  protected async exportFigure(): Promise<Figure> {
    const data = await this.load(PICTURE_WIDTH);
    const figure = this.draw(data, true);
    return { ...figure, notes: [...methodNotes(data), ...figure.notes] };
  }

  protected exportCsv(): AsyncIterable<string | Uint8Array> {
    const { logs, view } = this.context;
    const runs = new Set(this.plan().flatMap(({ runs }) => runs));
    const tags = this.cardTags.flatMap(({ tag, margin }) => [tag, ...(margin ?? [])]);
    return exportPoints(this.context.backend, 'csv', {
      runs: [...runs],
      tags: new Set(typeof view.x === 'object' ? [...tags, view.x.tag] : tags),
    });
  }

  protected tip(frame: Frame, pointer: Pointer): Tip | undefined {
    const [data, axis, { logs, ink }] = [this.data.value, this.plot?.figure?.x, this.context];
    const pointed = data && pointedAt(data.traces, frame, pointer);
    if (!pointed || !axis) return undefined;
    const { traces, options } = data;
    const [at, listed] = [pointed.spot[0], pointed.order.slice(0, MAX_ROWS)];
    const drawn = scalarTip(traces, options, pointed, axis, ink);
    if (listed.every((index) => traces[index].curve.x.includes(at))) return drawn;
    // Decimation keeps different points of each line, and the tooltip should compare them at one x.
    this.exactTip.ask([data, JSON.stringify(pointed)], async () => {
      const { curves } = await logs.curves(
        listed.map((index) => traces[index].line),
        { ...options, range: [at, at], clipOutliers: false },
      );
      const exact = traces.map((trace, index) =>
        curves[listed.indexOf(index)]?.x.length ? { ...trace, curve: curves[listed.indexOf(index)] } : trace,
      );
      return scalarTip(exact, options, pointed, axis, ink);
    });
    return this.exactTip.value ?? drawn;
  }

  protected override onTip(tip: Tip | undefined): void {
    const { link } = this.context;
    if (!tip) this.exactTip.forget();
    if (tip?.spot || link.cursor?.source === this) link.moveCursor(tip?.spot && { x: tip.spot[0], source: this });
  }

  protected override onCursor(): void {
    const { cursor } = this.context.link;
    const axis = this.plot?.figure?.x;
    if (axis && cursor?.source !== this) this.plot?.setCursor(cursor && scaleOf(axis)(cursor.x));
  }

  protected override onHighlight(): void {
    this.requestUpdate();
  }

  protected override zoom(shares?: [number, number]): void {
    const [axis, whole] = [this.plot?.figure?.x, this.data.value?.xRange];
    if (!axis || !whole || !shares) return this.context.change({ zoom: null });
    const [from, to] = [Math.max(whole[0], valueAt(axis, shares[0])), Math.min(whole[1], valueAt(axis, shares[1]))];
    if (from === whole[0] && to === whole[1]) this.context.change({ zoom: null });
    else if (!isFlat(from, to, 1e-12)) this.context.change({ zoom: [from, to] });
  }

  protected override renderOffers(): unknown {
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
    const { smoothing, logY = view.logY, overlay = [] } = this.settings;
    const limit = (key: 'yMin' | 'yMax', label: string) => {
      const typed = (event: Event) =>
        this.set({ [key]: Number.isFinite(parseFloat(valueOf(event))) ? parseFloat(valueOf(event)) : undefined });
      return html`<input
        type="text"
        aria-label=${label}
        placeholder="auto"
        .value=${String(this.settings[key] ?? '')}
        @change=${typed}
      />`;
    };
    const others = tags.scalars.filter((tag) => this.card.tags.every((cardTag) => cardTag.tag !== tag));
    return html`${this.renderExports()}
      <hr />
      <div class="field">
        Smoothing
        ${smoothingControl('Smoothing of this chart', smoothing === 'auto' ? undefined : smoothing, 'global', (smoothing) => this.set({ smoothing }))}
      </div>
      <div class="field"><span>Y range</span>${limit('yMin', 'Least y')} ${limit('yMax', 'Greatest y')}</div>
      ${checkbox('Log y on this chart', logY, (logY) => this.set({ logY: logY === view.logY ? undefined : logY }))}
      <hr />
      ${picker('Add a metric to this chart', others, overlay, (tag) => this.setOverlay(toggled(overlay, tag)))}`;
  }

  private renderKeys(traces: Trace[]): unknown {
    const { cardTags, bare } = this;
    const colorOf = ({ color }: Trace) => hex(runColor(color, this.context.ink.dark));
    const key = (label: string, color: string, dash: number) =>
      html`<span class="clip" title=${label}>${keyLine(color, dash)}${label}</span>`;
    if ((bare || this.settings.expanded) && traces.length <= 2 * MAX_KEYS)
      return traces.map((trace) => key(trace.label, colorOf(trace), trace.dash));
    if (cardTags.length < 2) return nothing;
    return cardTags.slice(0, MAX_KEYS).map(({ tag, label }) => {
      const own = traces.filter((trace) => trace.cardTag.tag === tag);
      return own.length > 0 ? key(label, own.length === 1 ? colorOf(own[0]) : 'currentColor', own[0].dash) : nothing;
    });
  }

  protected renderBody(): TemplateResult {
    const { value, error } = this.data;
    const [whole, range] = [value?.xRange, value?.options.range];
    const outside = whole && range && (whole[1] < range[0] || whole[0] > range[1]);
    const message =
      error ?? (outside ? 'No points in the zoomed range' : value && !whole ? 'No points to draw' : undefined);
    return this.renderPlot(message, this.renderKeys(value?.traces ?? []));
  }
}
