/** A card with a figure: its cursor, tooltip, keyboard and export. */
import { css, type CSSResultGroup, html, nothing, type TemplateResult } from 'lit';
import { query, state } from 'lit/decorators.js';
import { neverAborted } from '../../../base/signals.js';
import { type Figure, type Frame, frameOf } from '../../charts/figure.js';
import { compose, paperSheet } from '../../charts/picture.js';
import { Plot, plotStyles, type Spot } from '../../charts/plot.js';
import { toPng } from '../../charts/png.js';
import { toSvg } from '../../charts/svg.js';
import { showTooltip, type Tip, tooltipStyles } from '../../charts/tooltip.js';
import { hex } from '../../model/colors.js';
import { download, downloadStream } from '../../ui/download.js';
import { item } from '../../ui/menu.js';
import { Viewport } from '../../ui/viewport.js';
import { CardElement, renderNote } from './card.js';

export type Pointer = [left: number, top: number];

/** How long the pointer rests on a line before its run stands out. */
const DWELL_MS = 350;

export abstract class PlotCard<Own extends string = never> extends CardElement<Own> {
  static override styles: CSSResultGroup = [
    CardElement.styles,
    plotStyles,
    tooltipStyles,
    css`
      .plot {
        position: relative;
        flex: 1;
        min-height: 0;
        overflow: hidden;
      }
      .message {
        position: absolute;
        inset: 0;
        z-index: 1;
        display: grid;
        place-content: center;
        padding: 0 48px;
        color: var(--muted);
        text-align: center;
        pointer-events: none;
      }
      .spoken {
        position: absolute;
        clip-path: inset(50%);
      }
    `,
  ];

  protected plot: Plot | undefined;
  protected readonly room = new Viewport(this, () => this.container);
  /** Whether dragging zooms. */
  protected zooms = false;
  @query('.plot') private container?: HTMLElement;
  @query('.tooltip') private tooltip?: HTMLElement;
  @state() private notes = '';
  @state() private spoken = '';
  private pointer: Pointer | undefined;
  private dwell: ReturnType<typeof setTimeout> | undefined;
  private drawnFor: unknown[] = [];

  /** What the figure is made from, or nothing while that is being fetched. A change in any item redraws it. */
  protected abstract inputs(): unknown[] | undefined;
  protected abstract figure(): Figure;
  protected abstract tip(frame: Frame, pointer: Pointer): Tip | undefined;
  /** In the colours and the detail of a picture. */
  protected abstract exportFigure(signal: AbortSignal): Promise<Figure>;
  protected abstract exportCsv(signal: AbortSignal): AsyncIterable<string | Uint8Array>;

  /** Takes shares of the x axis, and nothing to reset. */
  protected zoom?(shares?: [number, number]): void;
  protected onTip?(tip: Tip | undefined): void;

  /** `action` stands beside the first note. */
  protected renderPlot(
    message: string | undefined,
    keys: unknown = nothing,
    action: unknown = nothing,
  ): TemplateResult {
    const help = `Chart of ${this.card.path}. Arrow keys read values${this.zooms ? '; plus and minus zoom, and 0 resets' : ''}.`;
    const notes = this.notes.split('\n').filter(Boolean);
    return html`<div
        class="plot"
        role="group"
        tabindex="0"
        aria-label=${help}
        @keydown=${this.onKey}
        @blur=${() => this.point(undefined)}
      >
        ${message ? html`<div class="message">${message}</div>` : nothing}
      </div>
      <footer>${keys}${notes.map((note, i) => renderNote(note, i === 0 ? action : nothing))}</footer>
      <div class="spoken" aria-live="polite">${this.spoken}</div>
      <div class="tooltip" role="tooltip" popover="manual"></div>`;
  }

  protected renderExports(): TemplateResult {
    const { context, card, subject } = this;
    const name = subject ? `${card.path} (${subject.label})` : [card.path, ...(this.settings.overlay ?? [])].join(', ');
    // A download carries on when its card is scrolled away.
    const signal = neverAborted();
    const picture = async () => compose(name, await this.exportFigure(signal), paperSheet());
    const action = (label: string, work: () => Promise<void>, hint?: string) =>
      item(label, () => context.attempt(label, work), hint);
    return html`${action('Download SVG', async () => download(name, 'svg', toSvg(await picture())))}
    ${action('Download PNG', async () => download(name, 'png', await toPng(await picture())))}
    ${action('Download CSV', () => downloadStream(name, 'csv', this.exportCsv(signal)), 'every point')}`;
  }

  protected override updated(): void {
    const { width, height } = this.room;
    const inputs = this.inputs();
    if (!inputs || !this.container || !this.isConnected || width === 0) return;
    const key = [...inputs, this.context.ink, width, height];
    if (key.every((input, i) => Object.is(input, this.drawnFor[i]))) return;
    this.drawnFor = key;
    const events = {
      point: (at?: Pointer) => this.point(at),
      select: (...shares: [number, number]) => this.zoom?.(shares),
      reset: () => this.zoom?.(),
    };
    this.plot ??= new Plot(this.container, events, this.zooms, () => this.onPainted());
    this.plot.show(() => this.figure(), this.context.ink, { width, height });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    if (this.pointer) this.point(undefined);
    this.plot?.destroy();
    this.drawnFor = [];
  }

  protected onPainted(): void {
    this.notes = this.plot?.figure?.notes.join('\n') ?? '';
    queueMicrotask(() => this.pointAgain());
  }

  protected pointAgain(): void {
    if (this.pointer) this.point(this.pointer);
  }

  private point(pointer: Pointer | undefined): Tip | undefined {
    const { plot, tooltip } = this;
    const { link } = this.context;
    const area = pointer && plot?.area?.getBoundingClientRect();
    const frame =
      area && plot?.figure && frameOf(plot.figure, { left: 0, top: 0, width: area.width, height: area.height });
    const tip = frame && this.tip(frame, pointer);
    const wasPointing = this.pointer !== undefined;
    this.pointer = pointer;
    if (tip && tooltip?.isConnected) showTooltip(tooltip, tip, area, pointer);
    else if (tooltip?.isConnected) tooltip.togglePopover(false);
    plot?.setSpot(tip && frame && this.spotOf(tip, frame));
    clearTimeout(this.dwell);
    if (tip?.touched) this.dwell = setTimeout(() => link.highlight(tip.touched), link.runs.size > 0 ? 0 : DWELL_MS);
    else if (wasPointing) link.highlight();
    this.onTip?.(tip);
    return tip;
  }

  private spotOf({ spot, rows }: Tip, frame: Frame): Spot | undefined {
    if (!spot) return undefined;
    const top = frame.y(spot[1]);
    if (!Number.isFinite(top)) return undefined;
    return { left: frame.x(spot[0]), top, color: hex(rows[0].color ?? this.context.ink.text) };
  }

  private onKey(event: KeyboardEvent): void {
    const area = this.plot?.area?.getBoundingClientRect();
    if (!area || event.ctrlKey || event.metaKey || event.altKey) return;
    const [left, top] = this.pointer ?? [area.width / 2, area.height / 2];
    const stride = event.shiftKey ? 2 : area.width / 40;
    const moves: Partial<Record<string, Pointer>> = {
      ArrowLeft: [Math.max(0, left - stride), top],
      ArrowRight: [Math.min(area.width, left + stride), top],
      ArrowUp: [left, Math.max(0, top - stride)],
      ArrowDown: [left, Math.min(area.height, top + stride)],
      Home: [0, top],
      End: [area.width, top],
    };
    const share = left / area.width;
    const move = moves[event.key];
    if (move) {
      const tip = this.point(move);
      this.plot?.setCursor(move[0] / area.width);
      this.spoken = tip
        ? `${tip.heading}: ${tip.rows.map(({ label, cells }) => [label, ...cells].join(' ')).join('; ')}`
        : '';
    } else if (event.key === '+' || event.key === '=') this.zoom?.([share / 2, (1 + share) / 2]);
    else if (event.key === '-') this.zoom?.([-share, 2 - share]);
    else if (event.key === '0') this.zoom?.();
    else if (event.key === 'Escape') this.point(undefined);
    else return;
    event.preventDefault();
  }
}
