/**
 * What the page and the command say to each other over HTTP. It is no stored format: both ends are of one build.
 * Each call is a POST of a deflated `Envelope`, and is answered by a stream of `Answer`s. No request stays open to wait
 * for news, since a proxy may hold back what is written to it, and a browser has six connections for all its tabs.
 */
import type { PlainError } from '../base/messages.js';
import type { QueryType, Request } from '../protocol/queries.js';
import type { Change } from '../protocol/state.js';

/** Relative to the page. */
export const API_ROUTE = 'api';
/** A page of another origin must ask before it sends this type, and is refused. */
export const MEDIA_TYPE = 'application/x-tensorpane';
/** Names one start of the command, in every response to a call. */
export const SERVER_HEADER = 'Tensorpane-Server';
export const MAX_QUERIES_IN_A_CALL = 64;

export interface Asked {
  request: Request;
  /** The tag of a reply that the page has at hand. */
  has?: string;
}

export type HttpCall =
  | { action: 'ping' }
  | { action: 'queries'; queries: Asked[] }
  /** Starts the watch with this id, or goes on with it. `seen` counts its changes, so that a lost one is sent again. */
  | { action: 'changes'; watch: number; seen: number }
  /** Asks for a read, or with `read` whether that one has ended. */
  | { action: 'refresh'; read?: number };

export interface Envelope {
  build: string;
  tab: string;
  /** The start of the command that last answered. Another does not answer until it has read the logs. */
  server?: string;
  call: HttpCall;
}

/** With neither a body nor an error, the reply that the page has is still right. */
export interface HttpAnswer {
  /** Into the call's queries, which are answered in any order. Other calls have one answer. */
  index: number;
  /** Depends on the body alone. */
  tag?: string;
  /** Deflated. */
  body?: Uint8Array;
  error?: PlainError;
}

/** Carries calls to the process that has the logs. */
export interface Caller {
  /** Tries until it has had every answer. `next` gives what is still to be asked, and nothing once all is answered. */
  call(next: () => HttpCall | undefined, take: (answer: HttpAnswer) => void, signal: AbortSignal): Promise<void>;
}

export interface News {
  change?: Change;
  /** The backend has closed. */
  ended?: boolean;
  /** When to ask again. It is 0 while logs are being read. */
  waitMs: number;
}

export interface ReadState {
  read: number;
  ended: boolean;
}

/** The replies that are worth keeping, as a screen asks for them again. The others are for exports, or are large. */
export const SHOWN: ReadonlySet<QueryType> = new Set([
  'curves',
  'summarize',
  'scores',
  'distribution',
  'text',
  'images',
  'audio',
  'prCurves',
  'media',
] as const);
