/** Precision against recall, for each run at one step. */
import { html, type TemplateResult } from 'lit';
import { count, formatNumber } from '../../../base/format.js';
import { csvText, exactNumber } from '../../../export/csv.js';
import type { PrCurve, Series } from '../../../protocol/data.js';
import type { RunRef } from '../../../protocol/queries.js';
import type { Figure, Frame } from '../../charts/figure.js';
import type { Tip } from '../../charts/tooltip.js';
import { type Ink, PAPER, runColor } from '../../model/colors.js';
import { define } from '../../ui/define.js';
import { Latest } from '../../ui/latest.js';
import { runsWith } from '../shared/card.js';
import { PlotCard, type Pointer } from '../shared/plot-card.js';
import { absence, Stepper, stepText } from '../shared/stepper.js';
import { definedPrecision, prFigure } from './figure.js';

const COLUMNS = ['precision', 'recall', 'tp', 'fp', 'tn', 'fn'] as const;

/** More runs than this are counted, not named. */
const MAX_NOTES = 3;

const threshold = ({ tp }: PrCurve, index: number) => index / Math.max(1, tp.length - 1);

@define('tensorpane-pr-curve')
export class PrCurveCard extends PlotCard {
  private readonly data = new Latest<Stepper<PrCurve>>(this);

  private get shown() {
    return (this.data.value?.at(this.settings.step) ?? []).flatMap(({ subject, record }) =>
      record ? { subject, ...record } : [],
    );
  }

  /** Names the runs that have no curve at the slider's step. On paper, the legend has each curve's step. */
  private stepNotes(forPaper: boolean): string[] {
    const stepper = this.data.value;
    if (!stepper) return [];
    const step = stepper.stepAt(this.settings.step);
    const notes = stepper.at(this.settings.step).flatMap((shown) => {
      const { subject, record } = shown;
      if (!record) return `${forPaper ? subject.fullName : subject.label}: ${absence(shown)}`;
      return record.step === step || forPaper ? [] : `${subject.label} at step ${stepText(record.step)}`;
    });
    if (forPaper) return stepper.shortfall ? [...notes, stepper.shortfall] : notes;
    if (notes.length <= MAX_NOTES) return notes;
    return [`${count(notes.length, 'run')} did not log step ${stepText(step)}: each is at its last before it, if any`];
  }

  private read(run: RunRef, signal: AbortSignal): Promise<Series<PrCurve[]>> {
    return this.context.backend.query({ type: 'prCurves', run, tag: this.card.path }, signal);
  }

  protected override willUpdate(): void {
    const { backend, drawnRuns } = this.context;
    const revision = this.context.revisionOf(drawnRuns, [this.card.path]);
    this.data.ask([backend, revision, drawnRuns, this.everyPoint], (signal) =>
      Stepper.load(runsWith(this.context, this.card), this.everyPoint, (subject) =>
        this.read(this.specOf(subject), signal),
      ),
    );
  }

  protected override onHighlight(): void {
    this.requestUpdate();
  }

  protected inputs(): unknown[] | undefined {
    return this.data.value && [this.data.value, this.settings.step, this.context.link.runs];
  }

  protected figure(ink: Ink = this.context.ink): Figure {
    const { link } = this.context;
    const curves = this.shown.map(({ subject, step, value }) => ({
      label: `${subject.fullName}, step ${step}`,
      color: subject.color,
      lit: ink !== PAPER && link.includes(subject.runs),
      curve: value,
    }));
    const notes = this.stepNotes(ink === PAPER);
    return { ...prFigure(curves, ink), notes: ink === PAPER ? notes : ['precision against recall', ...notes] };
  }

  protected tip(frame: Frame, [left, top]: Pointer): Tip | undefined {
    const found = this.shown.map((curve) => {
      const distances = definedPrecision(curve.value).map((y, i) =>
        Math.hypot(frame.x(curve.value.recall[i]) - left, frame.y(y) - top),
      );
      const at = distances.reduce((best, distance, i) => (distance < distances[best] ? i : best), 0);
      return { ...curve, at, distance: distances[at] };
    });
    const first = found.sort((a, b) => a.distance - b.distance).at(0);
    const isOneStep = found.every(({ step }) => step === first?.step);
    const rows = found.slice(0, 10).map(({ subject, step, value, at }) => ({
      label: subject.label,
      fullName: subject.fullName,
      color: runColor(subject.color, this.context.ink.dark),
      cells: [
        isOneStep ? '' : stepText(step),
        ...[threshold(value, at), ...COLUMNS.map((name) => value[name][at])].map((number) => formatNumber(number, 3)),
      ],
    }));
    return (
      first && {
        heading: isOneStep ? `Step ${stepText(first.step)}` : 'Run',
        columns: ['Step', 'Threshold', 'Precision', 'Recall', 'TP', 'FP', 'TN', 'FN'],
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

  protected async *exportCsv(signal: AbortSignal): AsyncIterable<string> {
    yield `run,tag,step,threshold,${COLUMNS.join()},superseded\n`;
    for (const subject of runsWith(this.context, this.card)) {
      const { steps, values, superseded } = await this.read(this.specOf(subject), signal);
      const names = [subject.fullName, this.card.path].map(csvText).join();
      for (const [i, curve] of values.entries()) {
        const row = (_: number, at: number) =>
          `${names},${steps[i]},${threshold(curve, at)},${COLUMNS.map((name) => exactNumber(curve[name][at])).join()},${superseded[i] === 1}\n`;
        yield Array.from(curve.tp, row).join('');
      }
    }
  }

  protected override renderMenu(): TemplateResult {
    return this.renderExports();
  }

  protected renderBody(): TemplateResult {
    return html`${this.renderPlot(this.data.error)}${this.data.value?.slider(this.card.path, this.settings.step, (step) => this.set({ step }))}${this.renderRestartNotes(this.data.value?.counts ?? [])}`;
  }
}
