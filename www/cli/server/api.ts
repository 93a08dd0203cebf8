/** Takes the calls of `remote/calls.ts` over HTTP, within limits. */
import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { promisify } from 'node:util';
import { inflate } from 'node:zlib';
import { messageOf } from '../../base/errors.js';
import { formatBytes } from '../../base/format.js';
import type { Envelope, HttpAnswer } from '../../remote/calls.js';
import { MEDIA_TYPE, SERVER_HEADER } from '../../remote/calls.js';
import { checkEnvelope } from '../../remote/check.js';
import { decodeValue, encodeFrame } from '../../protocol/codecs/wire.js';
import { Answers, type Served } from './answers.js';
import { MAX_REPLY_BYTES } from './replies.js';
import { Refusal } from './send.js';

const MAX_BODY_BYTES = 2 << 20;
const MAX_CALL_BYTES = 16 << 20;
const MAX_CALLS = 256;
const MAX_CALLS_OF_A_TAB = 16;
/** Of the calls that are open: their own bytes, and those of answers that the client has not taken yet. */
const MAX_HELD_BYTES = MAX_REPLY_BYTES;
const MAX_HELD_BYTES_OF_A_TAB = 64 << 20;
const PIECE_BYTES = 256 << 10;
/** A client that takes nothing for this long has gone. */
const STUCK_MS = 60_000;

interface OpenCall {
  tab?: string;
  heldBytes: number;
}

const busy = () => new Refusal(429, 'The command has too many requests.', { 'Retry-After': '1' });
const tooLarge = (most: number) =>
  new Refusal(413, `The request is over the limit of ${formatBytes(most)}.`, { Connection: 'close' });

async function readCall(request: IncomingMessage, open: OpenCall): Promise<Envelope> {
  if (request.headers['content-type'] !== MEDIA_TYPE) throw new Refusal(415, `A call has the type ${MEDIA_TYPE}.`);
  const length = Number(request.headers['content-length']);
  if (length > MAX_BODY_BYTES) throw tooLarge(MAX_BODY_BYTES);
  const chunks: Buffer[] = [];
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    open.heldBytes += chunk.length;
    if (open.heldBytes > MAX_BODY_BYTES) throw tooLarge(MAX_BODY_BYTES);
  }
  try {
    const bytes = await promisify(inflate)(Buffer.concat(chunks), { maxOutputLength: MAX_CALL_BYTES });
    const envelope = checkEnvelope(decodeValue(bytes));
    open.heldBytes = bytes.length;
    return envelope;
  } catch (error) {
    if ((error as { code?: string }).code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(MAX_CALL_BYTES);
    throw new Refusal(400, `The request is not valid: ${messageOf(error)}.`);
  }
}

/** Writes answers one after another. Each promise resolves when the client has taken its answer, or has gone. */
function writerTo(response: ServerResponse, open: OpenCall): (answer: HttpAnswer) => Promise<void> {
  const closed = new Promise((resolve) => response.once('close', resolve));
  let before = Promise.resolve();
  async function write(frame: Uint8Array): Promise<void> {
    for (let at = 0; at < frame.length && !response.destroyed; at += PIECE_BYTES) {
      const timer = setTimeout(() => response.destroy(), STUCK_MS);
      const piece = frame.subarray(at, at + PIECE_BYTES);
      await Promise.race([closed, new Promise((resolve) => response.write(piece, resolve))]);
      clearTimeout(timer);
    }
    open.heldBytes -= frame.length;
  }
  return (answer) => {
    const frame = encodeFrame(answer);
    open.heldBytes += frame.length;
    before = before.then(() => write(frame));
    return before;
  };
}

export class Api {
  /** Tells this start of the command from another. */
  readonly id = randomUUID();
  private readonly answers: Answers;
  private readonly open = new Set<OpenCall>();

  constructor(
    private readonly logs: Served,
    /** The page's, which a call must name. */
    private readonly build: string,
  ) {
    this.answers = new Answers(logs);
  }

  /** Throws a `Refusal`. */
  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeader(SERVER_HEADER, this.id);
    if (request.method !== 'POST') throw new Refusal(405, 'A call is a POST.', { Allow: 'POST' });
    const gone = new AbortController();
    response.once('close', () => gone.abort());
    this.expectRoom([...this.open], MAX_CALLS, MAX_HELD_BYTES);
    const open: OpenCall = { heldBytes: 0 };
    this.open.add(open);
    try {
      const envelope = await readCall(request, open);
      this.admit(envelope);
      open.tab = envelope.tab;
      // The last asks nginx to pass each answer on as it comes.
      response.writeHead(200, { 'Content-Type': MEDIA_TYPE, 'X-Accel-Buffering': 'no' });
      await this.answers.to(envelope, writerTo(response, open), gone.signal);
      response.end();
    } finally {
      this.open.delete(open);
    }
  }

  private expectRoom(calls: OpenCall[], mostCalls: number, mostBytes: number): void {
    const heldBytes = calls.reduce((sum, call) => sum + call.heldBytes, 0);
    if (calls.length >= mostCalls || heldBytes > mostBytes) throw busy();
  }

  private admit({ build, tab, server, call }: Envelope): void {
    if (build !== this.build) throw new Refusal(409, 'The command is now another version. Reload this page.');
    // Half of the logs must not take the place of a whole picture, or end up in an export that is under way.
    if (server !== undefined && server !== this.id && !this.logs.reads.hasLoaded) {
      throw new Refusal(503, 'The command was started again, and is reading the logs…', { 'Retry-After': '1' });
    }
    const ofTab = [...this.open].filter((open) => open.tab === tab);
    this.expectRoom(ofTab, MAX_CALLS_OF_A_TAB, call.action === 'queries' ? MAX_HELD_BYTES_OF_A_TAB : Infinity);
  }
}
