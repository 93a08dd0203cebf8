/** The state that watches are given. A part that has not changed is the same object, and costs nothing. */
import type { RunFacts, State, Status } from '../protocol/state.js';
import type { Holdings } from './holdings.js';
import { sourceNames } from './mount.js';
import { unknownStepColumns } from './problems.js';
import { allFacts } from './run-facts.js';

export class StateKeeper {
  private facts: { of: Map<string, RunFacts>; list: RunFacts[] } | undefined;
  private problems: { key: string; list: State['problems'] } | undefined;

  constructor(private readonly holdings: Holdings) {}

  /** Undefined if it cannot be told just now. A notification then follows. */
  async state(): Promise<State | undefined> {
    const { holdings } = this;
    try {
      // First, so that a state which says that no read runs has all that was read.
      const status = this.status();
      const { catalog, facts } = await allFacts(holdings);
      if (this.facts?.of !== facts) this.facts = { of: facts, list: structuredClone([...facts.values()]) };
      const { list } = this.facts;
      const unknown = await unknownStepColumns(holdings);
      const key = JSON.stringify([holdings.changes.problems, unknown]);
      if (this.problems?.key !== key) this.problems = { key, list: [...unknown, ...holdings.problems()] };
      return { catalog, facts: list, problems: this.problems.list, attachments: holdings.attachments.all(), status };
    } catch (error) {
      const { code } = error as { code?: string };
      // A crashed store starts again and reports that itself, and closing ends the watch.
      if (code === 'WORKER_CRASHED' || code === 'CLOSED') return undefined;
      throw error;
    }
  }

  private status(): Status {
    const { mounts, files, progress } = this.holdings.loader;
    return {
      sources: sourceNames(mounts),
      progress,
      interval: mounts.find((mount) => mount.interval)?.interval,
      hasTables: files.some((file) => file.found.format.usesStepColumn),
    };
  }
}
