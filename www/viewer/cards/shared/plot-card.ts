/** A card with a figure: its painting, its pointer and its export. */
import { css, type CSSResultGroup, html, nothing, type TemplateResult } from 'lit';
import { query, state } from 'lit/decorators.js';
import { neverAborted } from '../../../base/signals.js';
import { sleep } from '../../../base/sleep.js';
import type { Figure, Frame, Pointer } from '../../charts/figure.js';
import { keyHelp } from '../../charts/keys.js';
import type { Mark } from '../../charts/marks.js';
import { compose, paperSheet } from '../../charts/picture.js';
import { Plot, plotStyles } from '../../charts/plot.js';
import { toPng } from '../../charts/png.js';
import { toSvg } from '../../charts/svg.js';
import { type Tip, tooltipStyles } from '../../charts/tooltip.js';
import type { Zoomer } from '../../charts/zoom.js';
import { download, downloadStream } from '../../ui/download.js';
import { item } from '../../ui/menu.js';
import { Viewport } from '../../ui/viewport.js';
import { CardElement, renderNote } from './card.js';
import { Pointing } from './pointing.js';

export type { Pointer };

type Rows = AsyncIterable<string | Uint8Array>;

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
        touch-action: pan-y;
        -webkit-user-select: none;
        user-select: none;
      }
      .plot:is([data-pointing='values'], [data-gesture]) {
        cursor: crosshair;
      }
      .plot[data-pointing='mark'] {
        cursor: pointer;
      }
      .plot[data-gesture='pan'] {
        cursor: grabbing;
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
  /** Absent if the chart cannot be zoomed. */
  protected readonly zoomer: Zoomer | undefined;
  @query('.plot') private container?: HTMLElement;
  @query('.tooltip') private tooltip?: HTMLElement;
  @state() private notes = '';
  @state() private spoken = '';
  private pointing: Pointing | undefined;
  private drawnFor: unknown[] = [];

  /** What the figure is made from, or nothing while that is being fetched. A change in any item redraws it. */
  protected abstract inputs(): unknown[] | undefined;
  protected abstract figure(): Figure;
  /** With a `mark`, the pointer is at that mark's point. */
  protected abstract tip(frame: Frame, pointer: Pointer, mark?: Mark): Tip | undefined;
  /** In the colours and the detail of a picture. */
  protected abstract exportFigure(signal: AbortSignal): Promise<Figure>;
  protected abstract exportCsv(signal: AbortSignal): Rows;

  /** Brings the point that a mark stands for into view. */
  protected goTo?(mark: Mark): void;
  /** For a click on the plot, other than on a mark. */
  protected pick?(frame: Frame, pointer: Pointer): void;
  protected onTip?(tip: Tip | undefined): void;

  /** `action` stands beside the first note. */
  protected renderPlot(
    message: string | undefined,
    keys: unknown = nothing,
    action: unknown = nothing,
  ): TemplateResult {
    const help = `Chart of ${this.card.path}. ${keyHelp(this.zoomer !== undefined)}`;
    const notes = this.notes.split('\n').filter(Boolean);
    return html`<div class="plot" role="group" tabindex="0" aria-label=${help}>
        ${message ? html`<div class="message">${message}</div>` : nothing}
      </div>
      <footer>${keys}${notes.map((note, i) => renderNote(note, i === 0 ? action : nothing))}</footer>
      <div class="spoken" aria-live="polite">${this.spoken}</div>
      <div class="tooltip" role="tooltip" popover="manual"></div>`;
  }

  private get exportName(): string {
    const { card, subject } = this;
    const whose = subject?.fullName ?? this.context.facet?.name;
    const tags = subject ? card.path : [card.path, ...(this.settings.overlay ?? [])].join(', ');
    return whose === undefined ? tags : `${tags} (${whose})`;
  }

  /** A menu item. A download carries on when its card is scrolled away. */
  protected renderDownload(label: string, work: (signal: AbortSignal) => Promise<void>, hint?: string): TemplateResult {
    const start = async () => {
      // A setting that was typed just before this click reaches the card after it.
      await sleep();
      await work(neverAborted());
    };
    return item(label, () => this.context.attempt(label, start), hint);
  }

  /** `suffix` ends the file's name. */
  protected renderCsv(label: string, hint: string, rows: (signal: AbortSignal) => Rows, suffix = ''): TemplateResult {
    return this.renderDownload(label, (signal) => downloadStream(this.exportName + suffix, 'csv', rows(signal)), hint);
  }

  protected renderTables(): TemplateResult {
    return this.renderCsv('Download CSV', 'every point', (signal) => this.exportCsv(signal));
  }

  protected renderExports(): TemplateResult {
    const name = this.exportName;
    const picture = async (signal: AbortSignal) => compose(name, await this.exportFigure(signal), paperSheet());
    return html`${this.renderDownload('Download SVG', async (signal) => download(name, 'svg', toSvg(await picture(signal))))}
    ${this.renderDownload('Download PNG', async (signal) => download(name, 'png', await toPng(await picture(signal))))}
    ${this.renderTables()}`;
  }

  protected override updated(): void {
    const { width, height } = this.room;
    const inputs = this.inputs();
    const { container, tooltip } = this;
    if (!inputs || !container || !tooltip || !this.isConnected || width === 0) return;
    const key = [...inputs, this.context.ink, width, height];
    if (key.every((input, i) => Object.is(input, this.drawnFor[i]))) return;
    this.drawnFor = key;
    this.plot ??= new Plot(container, () => this.onPainted());
    this.pointing ??= new Pointing(this.plot, container, tooltip, {
      zoomer: this.zoomer,
      context: () => this.context,
      tip: (frame, pointer, mark) => this.tip(frame, pointer, mark),
      onTip: (tip) => this.onTip?.(tip),
      goTo: this.goTo?.bind(this),
      pick: this.pick?.bind(this),
      say: (text) => (this.spoken = text),
    });
    this.plot.show(() => this.figure(), this.context.ink, { width, height });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.pointing?.stop();
    this.plot?.destroy();
    this.drawnFor = [];
  }

  protected onPainted(): void {
    this.notes = this.plot?.figure?.notes.join('\n') ?? '';
    queueMicrotask(() => this.pointAgain());
  }

  protected pointAgain(): void {
    this.pointing?.again();
  }

  /** For a control that goes away when it is used. */
  protected focusPlot(): void {
    this.container?.focus({ preventScroll: true });
  }
}
