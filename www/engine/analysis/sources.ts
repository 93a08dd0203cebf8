/** The series and hyperparameters that one request reads, with its joined runs and expressions worked out. */
import { failure } from '../../base/errors.js';
import { analysisCore } from '../../core/analysis.js';
import type { JsonValue, Series } from '../../protocol/data.js';
import { flattened } from '../../protocol/hparams.js';
import { joinedName } from '../../protocol/joins.js';
import type { RunRef } from '../../protocol/queries.js';
import type { Changes } from '../changes.js';
import { type Ask, expect, isUnknown } from './host.js';

export type Scalars = Series<Float64Array>;
export type Quantity = { tag: string } | { expression: string };

interface Needs {
  inputs: { run?: string; tag: string }[];
  hparams: string[];
}

const MAX_JOBS = 1000;

export function nameOf(run: RunRef): string {
  const name: unknown = typeof run === 'string' ? run : run?.run;
  expect(typeof name === 'string', 'a run to be a name, or { run, repeat }');
  return name;
}

export class Sources {
  private readonly joins: Map<string, string[]>;
  private readonly needs = new Map<string, Needs>();

  constructor(
    readonly ask: Ask,
    joins: unknown = [],
  ) {
    const isJobs = (jobs: unknown) =>
      Array.isArray(jobs) && jobs.length <= MAX_JOBS && jobs.length > 1 && jobs.every((job) => typeof job === 'string');
    expect(Array.isArray(joins) && joins.every(isJobs), `joins to be lists of 2 to ${MAX_JOBS} runs`);
    this.joins = new Map((joins as string[][]).map((jobs) => [joinedName(jobs), jobs]));
  }

  isJoined(run: RunRef): boolean {
    return this.joins.has(nameOf(run));
  }

  /** The logs' own runs that it is made of. */
  jobsOf(run: RunRef): string[] {
    return this.joins.get(nameOf(run)) ?? [nameOf(run)];
  }

  /** It throws if the expression is not valid. */
  needsOf(quantity: Quantity): Needs {
    if (!('expression' in quantity)) return { inputs: [{ tag: quantity.tag }], hparams: [] };
    const { expression } = quantity;
    expect(typeof expression === 'string', 'an expression to be text');
    const needs = this.needs.get(expression) ?? (analysisCore().needsOfExpression(expression) as Needs);
    this.needs.set(expression, needs);
    return needs;
  }

  /** Differs whenever `scalars` may. */
  stampOf(run: RunRef, quantity: Quantity, changes: Changes): string {
    const { inputs, hparams } = this.needsOf(quantity);
    const stamps = inputs.map((input) => {
      const jobs = this.jobsOf(input.run ?? run);
      return [jobs, changes.series.of(jobs, [input.tag])];
    });
    return JSON.stringify([stamps, hparams.length > 0 && [changes.facts, changes.series.latest]]);
  }

  /** Those of a joined run are its last job's. */
  async hparams(runs: readonly RunRef[]): Promise<Map<string, JsonValue>[]> {
    const facts = await this.ask({ type: 'facts', runs: runs.flatMap((run) => this.jobsOf(run).slice(-1)) });
    return runs.map((run, i) => {
      const ofRepeat =
        typeof run === 'string' || run.repeat === 'joined' ? undefined : facts[i].repeatHparams?.[run.repeat];
      return new Map(flattened(ofRepeat ?? facts[i].hparams));
    });
  }

  /** What a run lacks is a `KeyError`. */
  async scalars(run: RunRef, quantity: Quantity): Promise<Scalars> {
    if (!('expression' in quantity)) return this.logged(run, quantity.tag);
    const needs = this.needsOf(quantity);
    const inputs = await Promise.all(needs.inputs.map((input) => this.logged(input.run ?? run, input.tag)));
    const [hparams] = needs.hparams.length > 0 ? await this.hparams([run]) : [];
    const numbers = Float64Array.from(needs.hparams, (key) => {
      const value = hparams.get(key);
      if (typeof value === 'number' || typeof value === 'boolean') return Number(value);
      throw failure(
        'KeyError',
        'UNKNOWN_HPARAM',
        `run "${nameOf(run)}" has no hyperparameter "${key}" that is a number`,
      );
    });
    return analysisCore().evaluateExpression(quantity.expression, inputs, numbers) as Scalars;
  }

  private async logged(run: RunRef, tag: string): Promise<Scalars> {
    if (!this.isJoined(run)) return this.ask({ type: 'scalars', run, tag });
    const replies = await Promise.allSettled(
      this.jobsOf(run).map((job) => this.ask({ type: 'scalars', run: job, tag })),
    );
    const found = replies.flatMap((reply) => (reply.status === 'fulfilled' ? reply.value : []));
    for (const reply of replies) {
      if (reply.status === 'rejected' && (found.length === 0 || !isUnknown(reply.reason))) throw reply.reason;
    }
    return analysisCore().joinJobs(found) as Scalars;
  }
}
