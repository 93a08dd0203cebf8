/** Numbers that rise when series change, so that only what shows those is worked out again. */

export interface RunRevision {
  /** Missing for a change to any run. */
  run?: string;
  /** Of the latest change that may have reached any of its series. */
  all: number;
  /** The tags that have changed by themselves since then. */
  tags: [tag: string, revision: number][];
}

interface OfRun {
  all: number;
  latest: number;
  tags: Map<string, number>;
}

export class Revisions {
  /** It starts from the clock, so that a backend which was started again repeats no number. */
  latest = 1000 * Date.now();
  private readonly runs = new Map<string | undefined, OfRun>();

  /** With no tags, any of the run's series may have changed, and with no run any at all. An empty list is for its facts. */
  touch(run?: string, tags?: readonly string[]): void {
    this.latest += 1;
    const { latest } = this;
    const known = (tags && this.runs.get(run)) ?? { all: tags ? 0 : latest, tags: new Map<string, number>() };
    for (const tag of tags ?? []) known.tags.set(tag, latest);
    this.runs.set(run, { ...known, latest });
  }

  /** Of the runs that changed after this revision. */
  since(revision: number): RunRevision[] {
    const changed: RunRevision[] = [];
    for (const [run, { all, latest, tags }] of this.runs) {
      if (latest > revision) changed.push({ ...(run !== undefined && { run }), all, tags: [...tags] });
    }
    return changed;
  }

  /** Follows another's `since`. Without one, any series may have changed. */
  take(changed: readonly RunRevision[] | undefined): void {
    if (!changed) return this.touch();
    for (const { run, all, tags } of changed) {
      const latest = tags.reduce((highest, [, revision]) => Math.max(highest, revision), all);
      this.runs.set(run, { all, latest, tags: new Map(tags) });
    }
  }

  /** Differs whenever one of these series of these runs may. With no tags, it is for all of their series. */
  of(runs: Iterable<string>, tags?: readonly string[]): number {
    let highest = 0;
    for (const run of runs) {
      const known = this.runs.get(run);
      if (!known) continue;
      highest = Math.max(highest, tags ? known.all : known.latest);
      if (known.tags.size === 0) continue;
      for (const tag of tags ?? []) highest = Math.max(highest, known.tags.get(tag) ?? 0);
    }
    // Added, since a follower's own numbers are not in order with those that it takes.
    return highest + (this.runs.get(undefined)?.all ?? 0);
  }
}
