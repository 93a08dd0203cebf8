/** One step slider over several runs' records, for the kinds that are shown a step at a time. */
import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { formatNumber } from '../../../base/format.js';
import type { Series } from '../../../protocol/data.js';
import type { Subject } from '../../model/groups.js';
import { valueOf } from '../../ui/context.js';

/** More runs than this are not shown side by side. */
export const MAX_RUNS = 24;

export interface Shown<Value> {
  subject: Subject;
  /** The run's latest record at the chosen step, if it has one by then. */
  record?: { index: number; step: number; value: Value };
}

/**
 * A stop on the slider is a step. Records that share a step, as when none was given, each get a stop, at a fraction
 * after it.
 */
export class Stepper<Value> {
  private readonly stops: number[];
  private readonly places: Float64Array[];

  private constructor(private readonly runs: [Subject, Series<Value[]>][]) {
    this.places = runs.map(([, { steps }]) => {
      const seen = new Map<number, number>();
      return steps.map((step) => step + (seen.set(step, (seen.get(step) ?? -1) + 1).get(step) ?? 0) / 2 ** 20);
    });
    this.stops = [...new Set(this.places.flatMap((places) => [...places]))].sort((a, b) => a - b);
  }

  static async load<Value>(
    subjects: Subject[],
    read: (run: string) => Promise<Series<Value[]>>,
  ): Promise<Stepper<Value>> {
    const pair = async (subject: Subject): Promise<[Subject, Series<Value[]>]> => [
      subject,
      await read(subject.runs[0].name),
    ];
    return new Stepper(await Promise.all(subjects.map(pair)));
  }

  at(stop = Infinity): Shown<Value>[] {
    stop = Math.max(stop, this.stops[0]);
    return this.runs.map(([subject, { steps, values }], run) => {
      const places = this.places[run];
      const index = places.reduce((best, place, i) => (place <= stop && !(places[best] > place) ? i : best), -1);
      return { subject, record: index < 0 ? undefined : { index, step: steps[index], value: values[index] } };
    });
  }

  /** The last stop is stored as `undefined`, and so moves on with new steps. */
  slider(
    path: string,
    stop: number | undefined,
    set: (stop: number | undefined) => void,
    total: number,
  ): TemplateResult {
    const { stops } = this;
    const last = stops.length - 1;
    const index = Math.max(
      0,
      stops.findLastIndex((other) => other <= (stop ?? Infinity)),
    );
    const text = `Step ${formatNumber(Math.floor(stops[index] ?? 0), 16)}`;
    const move = (event: Event) => set(Number(valueOf(event)) === last ? undefined : stops[Number(valueOf(event))]);
    return html`<div class="stepper row">
      ${last > 0 ? html`<input type="range" aria-label="Step of ${path}" aria-valuetext=${text} max=${last} .value=${live(String(index))} @input=${move} />` : nothing}
      <span class="clip">${text}</span>
      ${total > this.runs.length ? html`<span class="muted clip">First ${this.runs.length} of ${total} runs</span>` : nothing}
    </div>`;
  }
}
