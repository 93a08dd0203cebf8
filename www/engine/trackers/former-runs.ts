/** Earlier releases read each of DVCLive's files as a run. Those runs are no longer listed, but their names still answer. */
import type { Score } from '../../protocol/data.js';
import type { Request } from '../../protocol/queries.js';
import type { Catalog } from '../../protocol/state.js';

export interface Former {
  /** The run whose facts it has. */
  partOf: string;
  pointsIn: string;
  /** The present name of each of its tags. */
  tags: Map<string, string>;
}

type Formers = ReadonlyMap<string, Former>;

/** A request is checked only when it is answered, so any part may be missing or of another type. */
type Unchecked = Record<string, unknown> | null | undefined;

const nameOf = (run: unknown) => (typeof run === 'string' ? run : (run as Unchecked)?.run) as string;
const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const runsOf = (item: unknown) => listIn((item as Unchecked)?.runs ?? [(item as Unchecked)?.run]);

/** Where a former run's tag is now. */
function placeOf(run: unknown, tag: unknown, formers: Formers): { run: string; tag: string } | undefined {
  const former = formers.get(nameOf(run));
  const now = former?.tags.get(tag as string);
  return former && now !== undefined ? { run: former.pointsIn, tag: now } : undefined;
}

/** A line, or a request for one series. */
function renamed(item: unknown, formers: Formers): unknown {
  const { run, runs, tag } = (item as Unchecked) ?? {};
  const moved = (ref: unknown, to: string) => (typeof ref === 'string' ? to : { ...(ref as object), run: to });
  if (Array.isArray(runs)) {
    const members = runs.map((ref: unknown) => {
      const place = placeOf(ref, tag, formers);
      return place ? { retagged: moved(ref, place.run), tag: place.tag } : ref;
    });
    return { ...(item as object), runs: members };
  }
  const place = placeOf(run, tag, formers);
  return place ? { ...(item as object), run: moved(run, place.run), tag: place.tag } : item;
}

function catalogOf(name: string, { tags }: Former): Catalog {
  const listed = Array.from(tags.keys(), (tag) => ({ tag, kind: 'scalar' as const, plugin: 'scalars' }));
  return { runs: [{ name, tags: [...listed.keys()], repeats: 1 }], tags: listed };
}

function withFormerNames(scores: Score[], lines: readonly unknown[], formers: Formers): Score[] {
  return scores.map((score, i) => {
    const tag = (lines[i] as Unchecked)?.tag;
    // Several former runs may be one run now. The reply keeps their order.
    const asked = runsOf(lines[i]).filter((run) => placeOf(run, tag, formers));
    const runs = score.runs.map((one) => {
      const at = asked.findIndex((run) => placeOf(run, tag, formers)?.run === one.run);
      return at < 0 ? one : { ...one, run: nameOf(asked.splice(at, 1)[0]) };
    });
    return { ...score, runs };
  });
}

export async function answerForFormerRuns(
  request: Request,
  formers: Formers,
  ask: (request: Request) => Promise<unknown>,
): Promise<unknown> {
  if (formers.size === 0) return ask(request);
  if (request.type === 'catalog') {
    const former = request.run === undefined ? undefined : formers.get(request.run);
    return former ? catalogOf(request.run ?? '', former) : ask(request);
  }
  if (request.type === 'facts') {
    return ask({ ...request, runs: request.runs.map((run) => formers.get(run)?.partOf ?? run) });
  }
  if (!('lines' in request)) return ask('tag' in request ? (renamed(request, formers) as Request) : request);
  if (!Array.isArray(request.lines)) return ask(request);
  const lines: unknown[] = [...(request.lines as unknown[])];
  const reply = await ask({ ...request, lines: lines.map((line) => renamed(line, formers)) } as Request);
  return request.type === 'scores' ? withFormerNames(reply as Score[], lines, formers) : reply;
}
