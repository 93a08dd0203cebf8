/** A backend that also knows the view's derived tags and joined runs, so that cards and tables need not. */
import type { Backend } from '../../protocol/backend.js';
import type { AskedLine, Reply, Request } from '../../protocol/queries.js';
import type { Additions } from '../model/additions.js';

export class AddedBackend implements Backend {
  additions: Additions | undefined;

  constructor(private readonly logged: Backend) {}

  watch(signal: AbortSignal): ReturnType<Backend['watch']> {
    return this.logged.watch(signal);
  }

  query<Asked extends Request>(request: Asked, signal: AbortSignal): Promise<Reply<Asked>> {
    const { additions } = this;
    if (!additions || additions.catalog === additions.logged) return this.logged.query(request, signal);
    if (request.type === 'catalog') return Promise.resolve(additions.catalog as Reply<Asked>);
    return this.logged.query(translated(request, additions) as Asked, signal);
  }
}

function translated(request: Request, { expressions, jobs, logged }: Additions): object {
  function derived<Item>(item: Item): Item {
    const { tag, ...rest } = Object(item) as { tag?: string };
    return tag !== undefined && expressions.has(tag) ? ({ ...rest, expression: expressions.get(tag) } as Item) : item;
  }
  const { type } = request;
  if ('lines' in request || type === 'scalars' || type === 'explain' || type === 'spans') {
    const { options, lines } = request as { options?: { x?: unknown }; lines?: AskedLine[] };
    const own = { ...options, x: derived(options?.x), joins: jobs.size > 0 ? [...jobs.values()] : undefined };
    if (lines) return { ...request, lines: lines.map(derived), options: own };
    const isDerived = type === 'scalars' && expressions.has(request.tag);
    return { ...derived(request), type: isDerived ? 'derive' : type, options: own };
  }
  if (!('tag' in request) || typeof request.run !== 'string') return request;
  // Only scalars are joined. Any other kind is that of the last job which has it.
  const hasIt = (job: string) =>
    logged.runs.find(({ name }) => name === job)?.tags.some((index) => logged.tags[index].tag === request.tag);
  return { ...request, run: jobs.get(request.run)?.findLast(hasIt) ?? request.run };
}
