/** One step slider over several runs' records, for the kinds that are shown a step at a time. */
import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { formatNumber } from '../../../base/format.js';
import type { Series } from '../../../protocol/data.js';
import type { Counted } from '../../charts/restart-notes.js';
import type { Subject } from '../../model/groups.js';
import { valueOf } from '../../ui/context.js';
import { countRecords, inStepOrder } from './records.js';

/** More runs than this are not shown side by side. */
export const MAX_RUNS = 24;

export interface Shown<Value> {
  subject: Subject;
  /** The run's latest record at the chosen step, if it has one by then. */
  record?: { index: number; step: number; value: Value };
}

interface Track<Value> {
  subject: Subject;
  records: Series<Value[]>;
  /** The records that can be shown, in step order, and the stop of each. */
  indices: number[];
  places: number[];
}

/** Records that share a step, as when none was given, each get a stop, at a fraction after it. */
function placesOf(steps: number[]): number[] {
  const seen = new Map<number, number>();
  return steps.map((step) => {
    const earlier = seen.get(step) ?? 0;
    seen.set(step, earlier + 1);
    return step + earlier / 2 ** 20;
  });
}

/** A stop on the slider is a step. */
export class Stepper<Value> {
  readonly counts: Counted[];
  private readonly stops: number[];

  private constructor(
    private readonly tracks: Track<Value>[],
    private readonly totalRuns: number,
  ) {
    this.counts = tracks.map(({ subject, records }) => ({ label: subject.label, counts: countRecords(records) }));
    this.stops = [...new Set(tracks.flatMap(({ places }) => places))].sort((a, b) => a - b);
  }

  /** Reads the first `MAX_RUNS` of the subjects. */
  static async load<Value>(
    subjects: Subject[],
    everyPoint: boolean,
    read: (subject: Subject) => Promise<Series<Value[]>>,
  ): Promise<Stepper<Value>> {
    const track = async (subject: Subject): Promise<Track<Value>> => {
      const records = await read(subject);
      const indices = inStepOrder(records, everyPoint);
      return { subject, records, indices, places: placesOf(indices.map((i) => records.steps[i])) };
    };
    return new Stepper(await Promise.all(subjects.slice(0, MAX_RUNS).map(track)), subjects.length);
  }

  at(wanted = Infinity): Shown<Value>[] {
    const stop = Math.max(wanted, this.stops[0]);
    return this.tracks.map(({ subject, records: { steps, values }, indices, places }) => {
      const index = indices[places.findLastIndex((place) => place <= stop)] ?? -1;
      return { subject, record: index < 0 ? undefined : { index, step: steps[index], value: values[index] } };
    });
  }

  /** The last stop is stored as `undefined`, and so moves on with new steps. */
  slider(path: string, stop: number | undefined, set: (stop: number | undefined) => void): TemplateResult {
    const { stops, tracks, totalRuns } = this;
    const last = stops.length - 1;
    const reached = stops.findLastIndex((other) => other <= (stop ?? Infinity));
    const index = Math.max(0, reached);
    const text = `Step ${formatNumber(Math.floor(stops[index] ?? 0), 16)}`;
    const move = (event: Event) => {
      const to = Number(valueOf(event));
      set(to === last ? undefined : stops[to]);
    };
    return html`<div class="stepper row">
      ${last > 0 ? html`<input type="range" aria-label="Step of ${path}" aria-valuetext=${text} max=${last} .value=${live(String(index))} @input=${move} />` : nothing}
      <span class="clip">${text}</span>
      ${totalRuns > tracks.length ? html`<span class="muted clip">First ${tracks.length} of ${totalRuns} runs</span>` : nothing}
    </div>`;
  }
}
