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

export interface Logged<Value> {
  index: number;
  step: number;
  wallTime: number;
  value: Value;
}

export interface Shown<Value> {
  subject: Subject;
  /** The run's latest record at the chosen step, if it has one by then. */
  record?: Logged<Value>;
  /** The step of its first record. */
  firstStep?: number;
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

export const stepText = (step: number): string => formatNumber(step, 16);

/** Says "here", since a report may have left earlier ones out. */
export function absence({ firstStep }: Shown<unknown>): string {
  return firstStep === undefined ? 'nothing at any step' : `nothing here before step ${stepText(firstStep)}`;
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

  /** With only this run's steps, so that the slider states the step of what is shown. */
  only(subject: Subject): Stepper<Value> {
    const own = this.tracks.filter((track) => track.subject === subject);
    return new Stepper(own, own.length);
  }

  /** Set if some runs are left out. */
  get shortfall(): string | undefined {
    const { tracks, totalRuns } = this;
    return totalRuns > tracks.length ? `First ${tracks.length} of ${totalRuns} runs` : undefined;
  }

  /** Whether every run has a record at every stop. */
  get isAligned(): boolean {
    return this.tracks.every(({ places }) => places.length === this.stops.length);
  }

  private stopIndex(wanted = Infinity): number {
    return Math.max(
      0,
      this.stops.findLastIndex((stop) => stop <= wanted),
    );
  }

  /** The step that the slider states. Runs that logged nothing then are at an earlier one. */
  stepAt(wanted: number | undefined): number {
    return Math.floor(this.stops[this.stopIndex(wanted)] ?? 0);
  }

  at(wanted = Infinity): Shown<Value>[] {
    const stop = Math.max(wanted, this.stops[0]);
    return this.tracks.map(({ subject, records: { steps, wallTimes, values }, indices, places }) => {
      const index = indices[places.findLastIndex((place) => place <= stop)] ?? -1;
      const record = { index, step: steps[index], wallTime: wallTimes[index], value: values[index] };
      return { subject, record: index < 0 ? undefined : record, firstStep: steps[indices[0]] };
    });
  }

  /** The last stop is stored as `undefined`, and so moves on with new steps. */
  slider(path: string, stop: number | undefined, set: (stop: number | undefined) => void): TemplateResult {
    const { stops, shortfall } = this;
    const last = stops.length - 1;
    const index = this.stopIndex(stop);
    const text = `Step ${stepText(this.stepAt(stop))}`;
    // Room for the longest step, or the slider would shrink under the pointer.
    const width = `min-width:${`Step ${stepText(this.stepAt(undefined))}`.length}ch`;
    const move = (event: Event) => {
      const to = Number(valueOf(event));
      set(to === last ? undefined : stops[to]);
    };
    return html`<div class="stepper row">
      ${last > 0 ? html`<input type="range" aria-label="Step of ${path}" aria-valuetext=${text} max=${last} .value=${live(String(index))} @input=${move} />` : nothing}
      <span class="step" .style=${width}>${text}</span>
      ${shortfall ? html`<span class="muted clip">${shortfall}</span>` : nothing}
    </div>`;
  }
}
