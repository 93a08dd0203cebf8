/** The logs with what the view adds to them: derived tags, and joined runs in place of their jobs. */
import { joinedName } from '../../protocol/joins.js';
import type { Catalog, RunFacts } from '../../protocol/state.js';
import { namedIn } from './derived.js';
import { flatHparams } from './hparams.js';
import type { Derived, View } from './view.js';

interface Listing {
  catalog: Catalog;
  facts: RunFacts[];
}

export interface Additions extends Listing {
  /** Those that apply to these logs: expressions by their tags, and jobs by their run's name. */
  expressions: Map<string, string>;
  jobs: Map<string, string[]>;
  /** The logs' own. */
  logged: Catalog;
}

function applicableJoins({ runs }: Catalog, joins: View['joins']): Map<string, string[]> {
  const free = new Set(runs.map(({ name }) => name));
  const jobsOf = new Map<string, string[]>();
  for (const jobs of joins) {
    const isValid = jobs.length > 1 && new Set(jobs).size === jobs.length && !free.has(joinedName(jobs));
    if (!isValid || !jobs.every((job) => free.has(job))) continue;
    for (const job of jobs) free.delete(job);
    jobsOf.set(joinedName(jobs), jobs);
  }
  return jobsOf;
}

/** A joined run stands where its first job did, and has the facts of its last. */
function withJoins({ catalog, facts }: Listing, jobsOf: Map<string, string[]>): Listing {
  const wholeOf = new Map([...jobsOf].flatMap(([name, jobs]) => jobs.map((job) => [job, name])));
  const nameNow = (name: string) => wholeOf.get(name) ?? name;
  const before = new Map(catalog.runs.map(({ name }, i) => [name, i]));
  const names = [...new Set(catalog.runs.map(({ name }) => nameNow(name)))];
  const after = new Map(names.map((name, i) => [name, i]));
  const partsOf = (name: string) => (jobsOf.get(name) ?? [name]).map((job) => before.get(job) ?? 0);
  const runs = names.map((name) => {
    const parts = partsOf(name).map((i) => catalog.runs[i]);
    return parts.length === 1 ? parts[0] : { name, tags: [...new Set(parts.flatMap(({ tags }) => tags))], repeats: 1 };
  });
  const about = catalog.about?.map((said) => ({
    ...said,
    runs: [...new Set(said.runs.map((i) => after.get(nameNow(catalog.runs[i].name)) ?? 0))],
  }));
  const factsOf = (name: string): RunFacts => {
    const parts = partsOf(name).map((i) => facts[i]);
    const last = parts[parts.length - 1];
    const damage = parts.find((part) => part.damage !== undefined)?.damage;
    return { ...last, damage, partOf: last.partOf === undefined ? undefined : nameNow(last.partOf) };
  };
  return { catalog: { ...catalog, runs, about }, facts: names.map(factsOf) };
}

/** A run has a derived tag if it has all that the expression names. */
function withDerived(
  { catalog, facts }: Listing,
  derived: readonly Derived[],
  expressions: Map<string, string>,
): Catalog {
  const scalars = new Map(catalog.tags.flatMap(({ tag, kind }, i) => (kind === 'scalar' ? [[tag, i] as const] : [])));
  const has = (run: Catalog['runs'][number] | undefined, tag: string) => run?.tags.includes(scalars.get(tag) ?? -1);
  const tags = [...catalog.tags];
  const runs = catalog.runs.map((run) => ({ ...run, tags: [...run.tags] }));
  for (const { tag, expression } of derived) {
    const named = namedIn(expression);
    const hasOthers = named.others.every((other) =>
      has(
        runs.find(({ name }) => name === other.run),
        other.tag,
      ),
    );
    const hasKeys = (i: number) => named.hparams.every((key) => flatHparams(facts[i].hparams).has(key));
    const holders = runs.filter((run, i) => hasOthers && named.tags.every((own) => has(run, own)) && hasKeys(i));
    if (scalars.has(tag) || expressions.has(tag) || holders.length === 0) continue;
    for (const run of holders) run.tags.push(tags.length);
    tags.push({ tag, kind: 'scalar', plugin: 'scalars' });
    expressions.set(tag, expression);
  }
  return { ...catalog, runs, tags };
}

export function additionsTo(
  logged: Catalog,
  facts: RunFacts[],
  derived: View['derived'],
  joins: View['joins'],
): Additions {
  const jobs = applicableJoins(logged, joins);
  const joined = jobs.size > 0 ? withJoins({ catalog: logged, facts }, jobs) : { catalog: logged, facts };
  const expressions = new Map<string, string>();
  const catalog = derived.length > 0 ? withDerived(joined, derived, expressions) : joined.catalog;
  return { catalog, facts: joined.facts, expressions, jobs, logged };
}

/** The view in which `later` continues `earlier`. Either may be a joined run already. */
export function joining({ jobs }: Pick<Additions, 'jobs'>, view: View, earlier: string, later: string): Partial<View> {
  const all = [earlier, later].flatMap((name) => jobs.get(name) ?? name);
  const joins = [...view.joins.filter((join) => !join.some((job) => all.includes(job))), all];
  const run = joinedName(all);
  const moment = view.moment && [earlier, later].includes(view.moment.run) ? { ...view.moment, run } : view.moment;
  return { joins, moment, shown: view.others ? view.shown : [...view.shown, run], solo: [] };
}
