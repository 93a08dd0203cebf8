/** Holds the logs of a notebook's widget, and answers its pages through standard input and output. */
import { toPlainError } from '../base/messages.js';
import { HELP, type Options, UsageError } from '../cli/options.js';
import { Answers } from '../cli/server/answers.js';
import { listLogs, openStore, type Store } from '../cli/server/store.js';
import { givenView } from '../cli/view-file.js';
import { decodeFrames, encodeFrame, encodeValue } from '../protocol/codecs/wire.js';
import type { HttpAnswer } from '../remote/calls.js';
import { defaultView, parseView, type View } from '../viewer/model/view.js';
import type { ToPage, ToProcess } from './messages.js';

export interface WidgetRequest {
  view?: Partial<View>;
  /** Whether an earlier process has served this widget. */
  again?: boolean;
}

/** Some hosts refuse a message of a few megabytes. */
const PIECE_BYTES = 512 << 10;
const SERVER_FLAGS = [
  'port',
  'host',
  'bind_all',
  'path_prefix',
  'token',
  'allow_host',
  'no_open',
  'window_title',
] as const;

type Call = Extract<ToProcess, { kind: 'call' }>;

function send(message: ToPage): Promise<void> {
  return new Promise((resolve) => process.stdout.write(encodeFrame(message), () => resolve()));
}

class Pages {
  private readonly answers: Answers;
  private readonly open = new Set<{ tab: string; id: number; stop: AbortController }>();

  constructor(
    private readonly store: Store,
    private readonly again: boolean,
  ) {
    this.answers = new Answers(store);
  }

  hear(message: ToProcess): void {
    if (message.kind === 'call') return void this.answer(message);
    const ofTab = [...this.open].filter(({ tab }) => tab === message.tab);
    if (message.kind === 'cancel') ofTab.find(({ id }) => id === message.id)?.stop.abort();
    else void send({ ...message, kind: 'checked', open: ofTab.map(({ id }) => id) });
  }

  private async answer({ tab, id, call, stepColumn }: Call): Promise<void> {
    const open = { tab, id, stop: new AbortController() };
    this.open.add(open);
    let count = 0;
    async function write(answer: HttpAnswer): Promise<void> {
      const whole = encodeValue(answer);
      const sent = [];
      // All at once, so that no other answer's pieces come between them.
      for (let at = 0; at < whole.length && !open.stop.signal.aborted; at += PIECE_BYTES) {
        const [bytes, endsAnswer] = [whole.subarray(at, at + PIECE_BYTES), at + PIECE_BYTES >= whole.length];
        sent.push(send({ kind: 'piece', tab, id, count: count++, bytes, endsAnswer }));
      }
      await Promise.all(sent);
    }
    try {
      await this.prepare(stepColumn);
      await this.answers.to({ tab, call }, write, open.stop.signal);
    } catch (error) {
      await write({ index: 0, error: toPlainError(error) });
    }
    this.open.delete(open);
    await send({ kind: 'end', tab, id, count });
  }

  private async prepare(stepColumn: string | undefined): Promise<void> {
    const { store, again } = this;
    // Half of the logs must not take the place of a whole picture, or end up in an export that is under way.
    while (again && !store.reads.hasLoaded) await store.reads.hasEnded(1);
    await store.setStepColumn(stepColumn);
  }
}

async function firstView(options: Options, { view }: WidgetRequest): Promise<Partial<View>> {
  if (!view) return (await givenView(options)) ?? {};
  const wrong = Object.entries(view).filter(([field, value]) => parseView({ [field]: value }).notice);
  const said = wrong.map(([field, value]) => `${field} cannot be ${JSON.stringify(value)}`);
  if (wrong.length > 0) throw new UsageError(`in a view, ${said.join(', and ')}`);
  return view;
}

/** Its first line of output says that the logs can be listed, and the rest is frames. It ends with its input. */
export async function serveWidget(options: Options, request: WidgetRequest): Promise<void> {
  if (options.help) throw new UsageError(HELP);
  if (options.command !== 'serve' || options.version) {
    throw new UsageError('a cell shows the viewer, as in "%tensorpane --logdir runs"; run the rest with "!tensorpane"');
  }
  const ignored = SERVER_FLAGS.filter((flag) => options[flag] !== undefined);
  const notices = [...options.notices, ...ignored.map((flag) => `--${flag} is ignored: a notebook needs no server`)];
  const view = request.again ? {} : await firstView(options, request);
  const lifetime = new AbortController();
  try {
    const pages = new Pages(openStore(await listLogs(options), lifetime.signal), request.again ?? false);
    console.log(JSON.stringify({ view, defaultView: defaultView(), notices }));
    for await (const message of decodeFrames(process.stdin)) pages.hear(message as ToProcess);
  } finally {
    lifetime.abort();
  }
}
