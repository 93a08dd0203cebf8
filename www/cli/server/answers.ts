/** Answers the calls of `remote/calls.ts`, whichever way they came. */
import { inParallel } from '../../base/collections.js';
import { toPlainError } from '../../base/messages.js';
import type { Asked, Envelope, HttpAnswer, News, ReadState } from '../../remote/calls.js';
import type { Reads } from './reads.js';
import { type Answering, bodyOf, Replies } from './replies.js';
import { Watches } from './watches.js';

/** A call has no more than this many replies in the making or unsent. */
const QUERIES_AHEAD = 3;

export interface Served extends Answering {
  reads: Reads;
}

async function orError(index: number, work: () => Promise<Omit<HttpAnswer, 'index'>>): Promise<HttpAnswer> {
  try {
    return { index, ...(await work()) };
  } catch (error) {
    return { index, error: toPlainError(error) };
  }
}

export class Answers {
  private readonly replies: Replies;
  private readonly watches: Watches;

  constructor(private readonly logs: Served) {
    this.replies = new Replies(logs);
    this.watches = new Watches(logs.backend);
  }

  /** Resolves once `write` has taken every answer. */
  async to(
    { tab, call }: Pick<Envelope, 'tab' | 'call'>,
    write: (answer: HttpAnswer) => Promise<void>,
    signal: AbortSignal,
  ): Promise<void> {
    if (call.action === 'queries') {
      return inParallel([...call.queries.entries()], QUERIES_AHEAD, async ([index, asked]) => {
        if (!signal.aborted) await write(await orError(index, () => this.reply(asked, tab, signal)));
      });
    }
    if (call.action === 'ping') return write({ index: 0 });
    const value = call.action === 'changes' ? this.news(tab, call.watch, call.seen) : this.refresh(call.read);
    return write(await orError(0, async () => ({ body: await bodyOf(await value) })));
  }

  private async reply({ request, has }: Asked, tab: string, signal: AbortSignal) {
    const { tag, body } = await this.replies.to(request, tab, signal);
    return tag === has ? { tag } : { tag, body };
  }

  private async news(tab: string, watch: number, seen: number): Promise<News> {
    const { reads } = this.logs;
    reads.askIfDue();
    // A read that ends during the poll may have a change still on its way.
    const isReading = reads.waitMs === 0;
    const next = await this.watches.poll(tab, watch, seen);
    const waitMs = isReading ? 0 : reads.waitMs;
    return next?.done ? { ended: true, waitMs } : { change: next?.value, waitMs };
  }

  private async refresh(read = this.logs.reads.ask()): Promise<ReadState> {
    return { read, ended: await this.logs.reads.hasEnded(read) };
  }
}
