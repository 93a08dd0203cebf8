/** Precision against recall, for each run at one step. */
import { html, type TemplateResult } from 'lit';
import { formatNumber } from '../../../base/format.js';
import { csvText, exactNumber } from '../../../export/csv.js';
import type { PrCurve } from '../../../protocol/data.js';
import type { Figure, Frame, Shape } from '../../charts/figure.js';
import type { Tip } from '../../charts/tooltip.js';
import { type Ink, PAPER, runColor } from '../../model/colors.js';
import { define } from '../../ui/define.js';
import { Latest } from '../../ui/latest.js';
import { runsWith } from '../shared/card.js';
import { PlotCard, type Pointer } from '../shared/plot-card.js';
import { Stepper } from '../shared/stepper.js';

const COLUMNS = ['precision', 'recall', 'tp', 'fp', 'tn', 'fn'] as const;

const threshold = ({ tp }: PrCurve, index: number) => index / Math.max(1, tp.length - 1);

/** Where nothing is predicted positive, precision means nothing. */
const defined = ({ tp, fp, precision }: PrCurve) => precision.map((value, i) => (tp[i] + fp[i] > 0 ? value : NaN));

@define('tensorpane-pr-curve')
export class PrCurveCard extends PlotCard {
  private readonly data = new Latest<Stepper<PrCurve>>(this);

  private get shown() {
    return (this.data.value?.at(this.settings.step) ?? []).flatMap(({ subject, record }) =>
      record ? { subject, ...record } : [],
    );
  }

  protected override willUpdate(): void {
    const { logs, revision, drawnRuns } = this.context;
    this.data.ask([logs, revision, drawnRuns], () =>
      Stepper.load(runsWith(this.context, this.card), (run) => logs.prCurves(run, this.card.path)),
    );
  }

  protected override onHighlight(): void {
    this.requestUpdate();
  }

  protected inputs(): unknown[] | undefined {
    return this.data.value && [this.data.value, this.settings.step, this.context.link.runs];
  }

  protected figure(ink: Ink = this.context.ink): Figure {
    const { shown, context } = this;
    const lit = shown.map(({ subject }) => ink !== PAPER && context.link.includes(subject.runs));
    const shapes = shown.flatMap(({ subject, value }, i): Shape[] => {
      const paint = { color: runColor(subject.color, ink.dark), alpha: lit[i] || !lit.includes(true) ? 1 : 0.16 };
      const points = { x: value.recall, y: defined(value) };
      // A curve may be a single point.
      return [
        { type: 'stroke', points, width: lit[i] ? 2.5 : 1.5, ...paint },
        { type: 'marks', glyph: 'dot', at: [[points.x[0], points.y[0]]], ...paint },
      ];
    });
    const legend = shown.map(({ subject, step }) => ({
      label: `${subject.label}, step ${step}`,
      color: runColor(subject.color, ink.dark),
    }));
    const ends = { min: -0.02, max: 1.02 };
    return {
      x: { ...ends, label: 'Recall' },
      y: { ...ends, label: 'Precision' },
      shapes,
      legend,
      notes: ink === PAPER ? [] : ['precision against recall'],
    };
  }

  protected tip(frame: Frame, [left, top]: Pointer): Tip | undefined {
    const found = this.shown.map((curve) => {
      const distances = defined(curve.value).map((y, i) =>
        Math.hypot(frame.x(curve.value.recall[i]) - left, frame.y(y) - top),
      );
      const at = distances.reduce((best, distance, i) => (distance < distances[best] ? i : best), 0);
      return { ...curve, at, distance: distances[at] };
    });
    const first = found.sort((a, b) => a.distance - b.distance).at(0);
    const rows = found.slice(0, 10).map(({ subject, value, at }) => ({
      label: subject.label,
      color: runColor(subject.color, this.context.ink.dark),
      cells: [threshold(value, at), ...COLUMNS.map((name) => value[name][at])].map((number) => formatNumber(number, 3)),
    }));
    return (
      first && {
        heading: `Step ${first.step}`,
        columns: ['Threshold', 'Precision', 'Recall', 'TP', 'FP', 'TN', 'FN'],
        rows,
        more: found.length - rows.length,
        spot: [first.value.recall[first.at], first.value.precision[first.at]],
        touched: first.distance < 10 ? first.subject.runs : undefined,
      }
    );
  }

  protected exportFigure(): Promise<Figure> {
    return Promise.resolve(this.figure(PAPER));
  }

  protected async *exportCsv(): AsyncIterable<string> {
    yield `run,tag,step,threshold,${COLUMNS.join()}\n`;
    for (const { runs } of runsWith(this.context, this.card)) {
      const { steps, values } = await this.context.logs.prCurves(runs[0].name, this.card.path);
      const names = [runs[0].name, this.card.path].map(csvText).join();
      for (const [i, curve] of values.entries()) {
        const row = (_: number, at: number) =>
          `${names},${steps[i]},${threshold(curve, at)},${COLUMNS.map((name) => exactNumber(curve[name][at])).join()}\n`;
        yield Array.from(curve.tp, row).join('');
      }
    }
  }

  protected override renderMenu(): TemplateResult {
    return this.renderExports();
  }

  protected renderBody(): TemplateResult {
    return html`${this.renderPlot(this.data.error)}${this.data.value?.slider(this.card.path, this.settings.step, (step) => this.set({ step }))}`;
  }
}
