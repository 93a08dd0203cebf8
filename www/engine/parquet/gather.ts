/** Reads the points of some series out of the row groups that have them. */
import { groupBy } from '../../base/collections.js';
import { coalesced, type Span } from '../paging/ranges.js';
import type { Columns, ReadRequest } from '../paging/source.js';
import { type Cells, type Numbers, type Stretches } from './cells.js';
import type { ParquetFile, Want } from './file.js';
import type { Column, Group } from './footer.js';
import type { Located, Scan } from './scan.js';
import type { Shape } from './shape.js';

/** Less than any page that is worth skipping. */
const ROWS_WORTH_SKIPPING = 512;

interface Target extends Columns {
  series: Located;
  length: number;
}

/** The columns that the series of a row group share. */
interface Shared {
  steps: Numbers;
  times?: Numbers;
  flags?: Numbers;
  /** Whether every row has a step. */
  isWhole: boolean;
}

function rowsOf({ ids, ends }: Stretches, keys: ReadonlySet<number>): Span[] {
  const spans = ids.flatMap((key, i) => (keys.has(key) ? { start: ends[i - 1] ?? 0, end: ends[i] } : []));
  return coalesced(spans, ROWS_WORTH_SKIPPING);
}

function allFinite(numbers: Float64Array): boolean {
  for (let i = 0; i < numbers.length; i++) if (!Number.isFinite(numbers[i])) return false;
  return true;
}

export class Gatherer {
  constructor(
    private readonly file: ParquetFile,
    private readonly shape: Shape,
    private readonly step: Column,
    private readonly scan: Scan,
    private readonly onStepless: () => void,
  ) {}

  async read(indices: readonly number[], request: ReadRequest): Promise<Columns[]> {
    const time = request.times ? this.shape.time : undefined;
    const targets = indices.map((index): Target => {
      const series = this.scan.series[index];
      const floats = () => new Float64Array(series.count);
      const superseded = this.shape.superseded && new Uint8Array(series.count);
      return { series, length: 0, steps: floats(), values: floats(), wallTimes: time && floats(), superseded };
    });
    const pairs = targets.flatMap((target) => target.series.groups.map((group) => ({ group, target })));
    const wants = [...groupBy(pairs, ({ group }) => group)]
      .sort(([a], [b]) => a.index - b.index)
      .map(([group, own]) =>
        this.wantOf(
          group,
          own.map(({ target }) => target),
          time,
        ),
      );
    await this.file.each(wants, request, (cells, want) => this.gather(cells, want.targets, time));
    return targets.map(({ length, steps, values, wallTimes, superseded }) => ({
      steps: steps.subarray(0, length),
      values: values.subarray(0, length),
      wallTimes: wallTimes?.subarray(0, length),
      superseded: superseded?.subarray(0, length),
    }));
  }

  private wantOf(group: Group, targets: Target[], time: Column | undefined): Want & { targets: Target[] } {
    const known = this.scan.stretches.get(group);
    const values = targets.map(({ series }) => series.column);
    const columns = [this.step, time ?? [], this.shape.superseded ?? [], values, known ? [] : this.scan.keys.columns];
    const rows = known && rowsOf(known, new Set(targets.map(({ series }) => series.key)));
    return { group, columns: [...new Set(columns.flat())], rows, targets };
  }

  private gather(cells: Cells, targets: readonly Target[], time: Column | undefined): void {
    const { ids, ends } = this.scan.stretches.get(cells.group) ?? this.scan.keys.decode(cells).keys;
    const { superseded } = this.shape;
    const steps = cells.numbers(this.step);
    const shared: Shared = {
      steps,
      times: time && cells.numbers(time),
      flags: superseded && cells.numbers(superseded),
      isWhole: !steps.missing && allFinite(steps.values),
    };
    shared.times?.missing?.forEach((isMissing, row) => isMissing && shared.times?.values.fill(NaN, row, row + 1));
    const first = cells.window.start;
    for (const [column, own] of groupBy(targets, ({ series }) => series.column)) {
      const values = cells.numbers(column);
      const byKey: Target[] = [];
      for (const target of own) byKey[target.series.key] = target;
      for (let i = 0, start = 0; i < ids.length; start = ends[i++]) {
        const target = ids[i] >= 0 ? byKey[ids[i]] : undefined;
        if (target) this.copy(target, shared, values, start - first, ends[i] - first);
      }
    }
  }

  private copy(target: Target, { steps, times, flags, isWhole }: Shared, values: Numbers, start: number, end: number) {
    let at = target.length;
    if (isWhole && !values.missing && end - start > 32 && at + end - start <= target.steps.length) {
      target.steps.set(steps.values.subarray(start, end), at);
      target.values.set(values.values.subarray(start, end), at);
      if (times) target.wallTimes?.set(times.values.subarray(start, end), at);
      if (flags) target.superseded?.set(flags.values.subarray(start, end), at);
      target.length += end - start;
      return;
    }
    for (let row = start; row < end; row++) {
      if (values.missing?.[row]) continue;
      if (!isWhole && (steps.missing?.[row] || !Number.isFinite(steps.values[row]))) {
        if (!steps.missing?.[row]) this.onStepless();
        continue;
      }
      if (at === target.steps.length) {
        this.file.onDamage(`column "${target.series.column.name}" has more values than the footer says`);
        break;
      }
      target.steps[at] = steps.values[row];
      target.values[at] = values.values[row];
      if (times && target.wallTimes) target.wallTimes[at] = times.values[row];
      if (flags && target.superseded) target.superseded[at] = flags.values[row];
      at++;
    }
    target.length = at;
  }
}
