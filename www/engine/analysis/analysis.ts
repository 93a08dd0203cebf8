/** Answers the queries that have expressions or joined runs, and those that combine several others. It loads on first use. */
import type { Score } from '../../protocol/data.js';
import type { AskedLine, LineRef, Request, RunRef } from '../../protocol/queries.js';
import { explain } from './explain.js';
import { type AnalysisHost, type Ask, expect } from './host.js';
import { importance } from './importance.js';
import { hasExpression } from './is-analysed.js';
import { nameOf, type Quantity, Sources } from './sources.js';
import { spans } from './spans.js';
import { StandIns } from './stand-ins.js';

type OfLines = Request<'curves' | 'summarize' | 'scores'>;

const quantityOf = (item: { tag: string } | { expression: string }): Quantity =>
  hasExpression(item) ? { expression: item.expression } : { tag: item.tag };

function runsOf(line: AskedLine): RunRef[] {
  const runs: readonly RunRef[] = 'runs' in line ? line.runs : [line.run];
  const joinsRepeats = 'joinRepeats' in line && line.joinRepeats;
  return runs.map((run) => (joinsRepeats && typeof run === 'string' ? { run, repeat: 'joined' } : run));
}

export class Analysis {
  private readonly standIns: StandIns;
  /** One request at a time uses the stand-ins, so that none loses its series to another. */
  private turn: Promise<unknown> = Promise.resolve();

  /** `plain` answers from the logs as they are. */
  constructor(
    host: AnalysisHost,
    private readonly plain: Ask,
  ) {
    this.standIns = new StandIns(host);
  }

  readonly answer: Ask = async <Asked extends Request>(request: Asked) => await this.replyTo(request);

  private replyTo(request: Request): Promise<unknown> {
    const sources = new Sources(this.plain, 'options' in request ? request.options?.joins : undefined);
    switch (request.type) {
      case 'scalars':
      case 'derive':
        return sources.scalars(request.run, quantityOf(request));
      case 'explain':
        return explain(request, sources, this.answer);
      case 'spans':
        return spans(request, sources, this.answer);
      case 'importance':
        return importance(request, sources, this.answer);
      case 'curves':
      case 'summarize':
      case 'scores': {
        const reply = this.turn.then(() => this.fromStandIns(request, sources));
        this.turn = Promise.allSettled([reply]);
        return reply;
      }
      default:
        return this.plain(request);
    }
  }

  private async fromStandIns(request: OfLines, sources: Sources): Promise<unknown> {
    const isLine = (line: unknown) => line instanceof Object && (!('runs' in line) || Array.isArray(line.runs));
    expect(Array.isArray(request.lines) && request.lines.every(isLine), 'lines to be a list of { run } or { runs }');
    const asked = request.lines as readonly AskedLine[];
    const x = request.type === 'curves' ? request.options?.x : undefined;
    const axis = typeof x === 'object' && x !== null ? [quantityOf(x)] : [];
    for (const quantity of [...asked.map(quantityOf), ...axis]) sources.needsOf(quantity);
    const isMade = (line: AskedLine) => hasExpression(line) || runsOf(line).some((run) => sources.isJoined(run));
    // An axis has one name for all lines.
    const movesAll = hasExpression(x) || (axis.length > 0 && asked.some(isMade));

    await this.standIns.trim();
    const names = new Map<string, string>();
    const lines: LineRef[] = [];
    for (const line of asked) {
      if (!movesAll && !isMade(line)) {
        lines.push(line as LineRef);
        continue;
      }
      const quantity = quantityOf(line);
      const provide = async (run: RunRef) => {
        const name = await this.standIns.provide(run, [quantity, ...axis], sources);
        names.set(name, nameOf(run));
        return name;
      };
      const runs = [];
      for (const run of runsOf(line)) runs.push(await provide(run));
      const tag = this.standIns.tagOf(quantity);
      lines.push('runs' in line ? { runs, tag } : { run: runs[0], tag });
    }
    const moved = movesAll ? { x: { ...(x as object), tag: this.standIns.tagOf(axis[0]) } } : {};
    const reply = await this.plain({ ...request, lines, options: { ...request.options, ...moved } } as OfLines);
    if (request.type !== 'scores') return reply;
    return (reply as Score[]).map((score) => ({
      ...score,
      runs: score.runs.map((own) => ({ ...own, run: names.get(own.run) ?? own.run })),
    }));
  }
}
