/** Statistics over a stream of pairs. They keep two numbers each, so they are plain objects with nothing to free. */
import { failure } from '../../base/errors.js';
import { describe, wrongType } from './check.js';
import type { Metric, MetricInput } from './metrics.js';

export interface Statistic<Result, State = unknown, X = MetricInput, Y = X> {
  /** Takes in one pair. If it throws, a built-in statistic is left as it was. */
  update(x: X, y: Y): this;
  /** May be called at any time. */
  finish(): Result;
  /** Plain numbers that survive `postMessage`. */
  state(): State;
  /** Takes in the state of a like statistic that saw other pairs. */
  merge(state: State): this;
}

export interface CounterState {
  passed: number;
  total: number;
}

export interface MeanState {
  sum: number;
  count: number;
}

/** Applies a change that has been worked out, and cannot fail. */
type Commit = () => void;

/** Makes each change in two steps, so that a set can work out all of its members' before it applies any. */
abstract class BuiltIn<Result, State, X, Y> implements Statistic<Result, State, X, Y> {
  abstract prepareUpdate(x: X, y: Y): Commit;
  abstract prepareMerge(state: State): Commit;
  abstract finish(): Result;
  abstract state(): State;

  update(x: X, y: Y): this {
    const commit = this.prepareUpdate(x, y);
    commit();
    return this;
  }

  merge(state: State): this {
    const commit = this.prepareMerge(state);
    commit();
    return this;
  }
}

/** Calls `metric`, and refuses a result that would poison the state. */
function checked<X, Y>(metric: Metric<X, Y>): Metric<X, Y> {
  if (typeof metric !== 'function') throw wrongType('metric', metric, 'a function (x, y) => number');
  return (x, y) => {
    const value = metric(x, y);
    if (typeof value !== 'number') throw wrongType("the metric's result", value, 'a number');
    return value;
  };
}

const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;

const invalidState = (expected: string) =>
  failure('ValueError', 'INVALID_STATE', `invalid state; expected ${expected}`);

class Counter<X, Y> extends BuiltIn<string, CounterState, X, Y> {
  private passed = 0;
  private total = 0;

  constructor(private readonly passes: (x: X, y: Y) => boolean) {
    super();
  }

  prepareUpdate(x: X, y: Y): Commit {
    return this.prepareMerge({ passed: Number(this.passes(x, y)), total: 1 });
  }

  prepareMerge(state: CounterState): Commit {
    const { passed, total } = state ?? {};
    if (!isCount(passed) || !isCount(total) || passed > total) throw invalidState('counts { passed, total }');
    return () => {
      this.passed += passed;
      this.total += total;
    };
  }

  finish(): string {
    const counts = `${this.passed}/${this.total} passed`;
    if (this.total === 0) return counts;
    // Rounded down, so that "100.00%" means that every pair passed.
    const percentage = Math.floor((1e4 * this.passed) / this.total) / 100;
    return `${counts} (${percentage.toFixed(2)}%)`;
  }

  state(): CounterState {
    return { passed: this.passed, total: this.total };
  }
}

class Mean<Result, X, Y> extends BuiltIn<Result, MeanState, X, Y> {
  private sum = 0;
  private count = 0;

  constructor(
    private readonly metric: Metric<X, Y>,
    private readonly present: (mean: number) => Result,
  ) {
    super();
  }

  prepareUpdate(x: X, y: Y): Commit {
    return this.prepareMerge({ sum: this.metric(x, y), count: 1 });
  }

  prepareMerge(state: MeanState): Commit {
    const { sum, count } = state ?? {};
    if (typeof sum !== 'number' || !isCount(count)) throw invalidState('numbers { sum, count }');
    return () => {
      this.sum += sum;
      this.count += count;
    };
  }

  finish(): Result {
    return this.present(this.sum / this.count);
  }

  state(): MeanState {
    return { sum: this.sum, count: this.count };
  }
}

type Member<X, Y> = Statistic<unknown, unknown, X, Y>;

class StatisticSet<X, Y> extends BuiltIn<string, unknown[], readonly X[], readonly Y[]> {
  constructor(private readonly members: readonly Member<X, Y>[]) {
    super();
  }

  prepareUpdate(xs: readonly X[], ys: readonly Y[]): Commit {
    this.checkLength('x', xs);
    this.checkLength('y', ys);
    return this.prepare(
      (member, i) => member.prepareUpdate(xs[i], ys[i]),
      (member, i) => member.update(xs[i], ys[i]),
    );
  }

  prepareMerge(states: unknown[]): Commit {
    this.checkLength('state', states);
    return this.prepare(
      (member, i) => member.prepareMerge(states[i]),
      (member, i) => member.merge(states[i]),
    );
  }

  finish(): string {
    return this.members.map((member, i) => `${i}: ${String(member.finish()).replaceAll('\n', '\n   ')}`).join('\n');
  }

  state(): unknown[] {
    return this.members.map((member) => member.state());
  }

  private checkLength(place: string, list: unknown): void {
    if (Array.isArray(list) && list.length === this.members.length) return;
    const expected = `a list of ${this.members.length}, one for each statistic`;
    throw failure('ValueError', 'LIST_LENGTH', `${place} is ${describe(list)}; expected ${expected}`);
  }

  /** A user's own statistic cannot be prepared, so it changes after the built-ins have agreed and before they commit. */
  private prepare(
    builtIn: (member: BuiltIn<unknown, unknown, X, Y>, index: number) => Commit,
    other: (member: Member<X, Y>, index: number) => void,
  ): Commit {
    const commits: Commit[] = [];
    for (const [i, member] of this.members.entries()) {
      if (member instanceof BuiltIn) commits.push(builtIn(member as BuiltIn<unknown, unknown, X, Y>, i));
    }
    for (const [i, member] of this.members.entries()) {
      if (!(member instanceof BuiltIn)) other(member, i);
    }
    return () => {
      for (const commit of commits) commit();
    };
  }
}

/** Counts the pairs whose metric is strictly below `threshold`. NaN never passes. */
export function thresholdTestCounter<X = MetricInput, Y = X>(
  metric: Metric<X, Y>,
  threshold: number,
): Statistic<string, CounterState, X, Y> {
  const measure = checked(metric);
  if (typeof threshold !== 'number' || Number.isNaN(threshold)) throw wrongType('threshold', threshold, 'a number');
  return new Counter((x: X, y: Y) => measure(x, y) < threshold);
}

/** The mean of a metric, in which each pair weighs the same; NaN for none. The metric gets each pair as given. */
export function mean<X = MetricInput, Y = X>(metric: Metric<X, Y>): Statistic<number, MeanState, X, Y> {
  return new Mean(checked(metric), Number);
}

/** As `mean`, in the shortest text that reads back as the same number. */
export function meanText<X = MetricInput, Y = X>(metric: Metric<X, Y>): Statistic<string, MeanState, X, Y> {
  return new Mean(checked(metric), String);
}

/** Gives each position in a pair of lists its own statistic. The text has a line for each. */
export function tensorSetStatistics<X = MetricInput, Y = X>(
  statistics: readonly Statistic<unknown, unknown, X, Y>[],
): Statistic<string, unknown[], readonly X[], readonly Y[]> {
  if (!Array.isArray(statistics)) throw wrongType('statistics', statistics, 'a list');
  const members = Array.from(statistics as Member<X, Y>[], (member, i) => {
    if (typeof member?.update !== 'function') throw wrongType(`statistics[${i}]`, member, 'a statistic');
    return member;
  });
  return new StatisticSet(members);
}
