/** Scalars over time: a line for each run or group, and for each tag on the card. */
import { html, nothing, type TemplateResult } from 'lit';
import { isFlat, scaleOf, valueAt } from '../../charts/axis.js';
import type { Figure, Frame } from '../../charts/figure.js';
import { PICTURE_WIDTH } from '../../charts/picture.js';
import { anySuperseded, muchSuperseded } from '../../charts/restart-notes.js';
import type { ScalarData, Trace } from '../../charts/scalar-data.js';
import { scalarFigure } from '../../charts/scalar-figure.js';
import { countsOf, methodNotes, screenNotes } from '../../charts/scalar-notes.js';
import { MAX_ROWS, pointedAt, scalarTip } from '../../charts/scalar-tip.js';
import { keyLine, type Tip } from '../../charts/tooltip.js';
import type { CardTag } from '../../model/cards.js';
import { hex, PAPER, runColor } from '../../model/colors.js';
import { leafOf } from '../../model/interest.js';
import { toggled } from '../../model/view.js';
import { valueOf } from '../../ui/context.js';
import { checkbox } from '../../ui/controls.js';
import { define } from '../../ui/define.js';
import { icon } from '../../ui/icons.js';
import { Latest } from '../../ui/latest.js';
import { picker } from '../../ui/picker.js';
import { smoothingControl } from '../../ui/smoothing.js';
import { PlotCard, type Pointer } from '../shared/plot-card.js';
import { chartCsv } from './csv.js';
import { curveOptions, exactTraces, loadTraces, planTraces, withShortLabels } from './lines.js';

const MAX_KEYS = 12;
/** At least this much of a card's width is not the plot's. */
const AXIS_WIDTH = 50;

@define('tensorpane-chart')
export class ScalarCard extends PlotCard {
  protected override zooms = true;
  private readonly data = new Latest<ScalarData>(this);
  private readonly exactTip = new Latest<Tip>(this, () => this.pointAgain());

  private get cardTags(): CardTag[] {
    const own = this.card.tags;
    const others = (this.settings.overlay ?? []).filter((tag) => own.every((cardTag) => cardTag.tag !== tag));
    return withShortLabels([...own, ...others.map((tag) => ({ tag, label: tag }))]);
  }

  private get counts() {
    return this.data.value ? countsOf(this.data.value) : [];
  }

  private load(columns: number, signal: AbortSignal): Promise<ScalarData> {
    const { context } = this;
    const options = curveOptions(context.view, this.settings);
    return loadTraces(context.backend, planTraces(this.cardTags, context), options, columns, signal);
  }

  protected override willUpdate(): void {
    const { backend, revision, drawn, view } = this.context;
    const columns = Math.ceil(((this.room.width - AXIS_WIDTH) * Math.min(devicePixelRatio, 2)) / 32) * 32;
    if (columns <= 0) return;
    const wanted = JSON.stringify([this.cardTags, curveOptions(view, this.settings)]);
    this.data.ask([backend, revision, drawn, columns, wanted], (signal) => this.load(columns, signal));
  }

  protected inputs(): unknown[] | undefined {
    const { yMin, yMax } = this.settings;
    return this.data.value && [this.data.value, this.context.link.runs, yMin, yMax];
  }

  private draw(data: ScalarData, forPaper: boolean): Figure {
    const { ink, link } = this.context;
    const leaves = new Set(this.cardTags.map(({ tag }) => leafOf(tag)));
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
    const figure = this.draw(data, false);
    return { ...figure, notes: [...figure.notes, ...screenNotes(data)] };
  }

  protected async exportFigure(signal: AbortSignal): Promise<Figure> {
    const data = await this.load(PICTURE_WIDTH, signal);
    const figure = this.draw(data, true);
    return { ...figure, notes: [...methodNotes(data), ...figure.notes] };
  }

  protected exportCsv(signal: AbortSignal): AsyncIterable<string | Uint8Array> {
    return chartCsv(this.context, this.cardTags, signal);
  }

  protected tip(frame: Frame, pointer: Pointer): Tip | undefined {
    const { backend, ink } = this.context;
    const data = this.data.value;
    const axis = this.plot?.figure?.x;
    const pointed = data && pointedAt(data.traces, frame, pointer);
    if (!pointed || !axis) return undefined;
    const { traces, options } = data;
    const [at] = pointed.spot;
    const listed = pointed.order.slice(0, MAX_ROWS);
    const drawn = scalarTip(traces, options, pointed, axis, ink);
    if (listed.every((index) => traces[index].curve.x.includes(at))) return drawn;
    // Decimation keeps different points of each line, and the tooltip should compare them at one x.
    this.exactTip.ask([data, JSON.stringify(pointed)], async (signal) => {
      const exact = await exactTraces(backend, data, listed, at, signal);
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
    const axis = this.plot?.figure?.x;
    const whole = this.data.value?.xRange;
    if (!axis || !whole || !shares) return this.context.change({ zoom: null });
    const from = Math.max(whole[0], valueAt(axis, shares[0]));
    const to = Math.min(whole[1], valueAt(axis, shares[1]));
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
      const typed = (event: Event) => {
        const number = parseFloat(valueOf(event));
        this.set({ [key]: Number.isFinite(number) ? number : undefined });
      };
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
      ${anySuperseded(this.counts) ? checkbox('Superseded points in the line', this.everyPoint, () => this.toggleEveryPoint()) : nothing}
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
    return this.renderPlot(this.message, keys, offersAll ? this.renderShowAll() : nothing);
  }
}
