/** Every run's value of the metrics that are brushed. They filter the runs whether or not the runs table is open. */
import type { ReactiveControllerHost } from 'lit';
import type { Backend } from '../../protocol/backend.js';
import { metricOf, type MetricValues } from '../model/brushes.js';
import { specOf } from '../model/runs.js';
import type { Context } from '../ui/context.js';
import { Latest } from '../ui/latest.js';

async function load({ backend, runs, tags }: Context, ids: string[], signal: AbortSignal): Promise<MetricValues> {
  const values = new Map<string, Map<string, number | undefined>>();
  for (const id of ids) {
    const metric = metricOf(id);
    if (!metric) continue;
    const { statistic, tag } = metric;
    const lines = runs.map((run) => ({ run: specOf(run, tags.indexOf('scalar', tag)), tag }));
    const summaries = await backend.query({ type: 'summarize', lines }, signal);
    values.set(id, new Map(runs.map((run, i) => [run.id, summaries[i][statistic]?.value])));
  }
  return values;
}

const NOT_KNOWN: MetricValues = new Map();

export class BrushedMetrics {
  /** The logs whose runs have been shown with no metric brushed. */
  private shownWhole: Backend | undefined;
  private readonly answer: Latest<{ backend: Backend; values: MetricValues }>;

  constructor(host: ReactiveControllerHost, fail: (message: string) => void) {
    this.answer = new Latest(host, () => {
      if (this.answer.error) fail(`The filter on a metric could not be applied: ${this.answer.error}`);
      host.requestUpdate();
    });
  }

  /** Until they are known, runs that are on the screen stay, and a view that opens with such a brush shows none. */
  valuesIn(backend: Backend): MetricValues | undefined {
    const { value, error } = this.answer;
    if (value?.backend === backend) return value.values;
    return error !== undefined || this.shownWhole === backend ? NOT_KNOWN : undefined;
  }

  /** Call it on every update. */
  follow(context: Context | undefined): void {
    const ids = context?.view.brushes.map(({ id }) => id).filter(metricOf) ?? [];
    if (!context || ids.length === 0) {
      this.shownWhole = context?.backend;
      return this.answer.forget();
    }
    const { backend, revision, runs } = context;
    this.answer.ask([backend, revision, runs, ...ids], async (signal) => ({
      backend,
      values: await load(context, ids, signal),
    }));
  }
}
