/** One run's histograms of one tag. */
import { html, type TemplateResult } from 'lit';
import { csvText, exactNumber } from '../../../export/csv.js';
import type { Distribution } from '../../../protocol/data.js';
import type { Figure, Frame } from '../../charts/figure.js';
import { bandFigure, histogramTip, ridgeFigure } from '../../charts/histogram-figure.js';
import type { Tip } from '../../charts/tooltip.js';
import { type Ink, PAPER } from '../../model/colors.js';
import { define } from '../../ui/define.js';
import { Latest } from '../../ui/latest.js';
import { PlotCard, type Pointer } from '../shared/plot-card.js';

const EMPTY = new Float64Array();
const NO_DATA: Distribution = {
  steps: EMPTY,
  range: [-1, 1],
  shares: EMPTY,
  percentiles: EMPTY,
  clippedSteps: EMPTY,
  counts: { kept: 0, superseded: 0, outOfOrder: 0 },
};

@define('tensorpane-histogram')
export class HistogramCard extends PlotCard {
  private readonly data = new Latest<Distribution>(this);

  protected override willUpdate(): void {
    const { backend } = this.context;
    const revision = this.context.revisionOf(this.subject ? [this.subject] : [], [this.card.path]);
    const { everyPoint } = this;
    const run = this.specOf();
    this.data.ask([backend, revision, JSON.stringify(run), everyPoint], (signal) =>
      backend.query({ type: 'distribution', run, tag: this.card.path, bins: 40, everyPoint }, signal),
    );
  }

  protected inputs(): unknown[] | undefined {
    return this.data.value && [this.data.value, this.settings.bands, this.subject?.color];
  }

  protected figure(ink: Ink = this.context.ink): Figure {
    const draw = this.settings.bands ? bandFigure : ridgeFigure;
    return draw(this.data.value ?? NO_DATA, this.subject?.color ?? 0, ink);
  }

  protected tip(frame: Frame, pointer: Pointer): Tip | undefined {
    return histogramTip(this.data.value ?? NO_DATA, this.settings.bands === true, frame, pointer);
  }

  protected exportFigure(): Promise<Figure> {
    const figure = this.figure(PAPER);
    const method = this.settings.bands ? ['Median, with bands at percentiles 31–69, 16–84, 7–93 and 0–100.'] : [];
    return Promise.resolve({ ...figure, notes: [...method, ...figure.notes] });
  }

  protected async *exportCsv(signal: AbortSignal): AsyncIterable<string> {
    const run = this.specOf();
    const tag = this.card.path;
    const { steps, values, superseded } = await this.context.backend.query({ type: 'histograms', run, tag }, signal);
    const names = [this.subject?.fullName ?? '', tag].map(csvText).join();
    yield 'run,tag,step,left,right,count,superseded\n';
    for (const [i, buckets] of values.entries()) {
      const row = (_: unknown, at: number) =>
        `${names},${steps[i]},${Array.from(buckets.subarray(3 * at, 3 * at + 3), exactNumber).join()},${superseded[i] === 1}\n`;
      yield Array.from({ length: buckets.length / 3 }, row).join('');
    }
  }

  protected override renderOffers(): TemplateResult {
    const { bands = false } = this.settings;
    return html`<button
      class="offer"
      title="Percentile bands over time"
      aria-pressed=${bands}
      @click=${() => this.set({ bands: !bands || undefined })}
    >
      Bands
    </button>`;
  }

  protected override renderMenu(): TemplateResult {
    return this.renderExports();
  }

  protected renderBody(): TemplateResult {
    const empty = this.data.value?.percentiles.every(Number.isNaN);
    const { counts } = this.data.value ?? NO_DATA;
    const plot = this.renderPlot(this.data.error ?? (empty ? 'These histograms are empty' : undefined));
    return html`${plot}${this.renderRestartNotes([{ label: '', counts }])}`;
  }
}
