/** Messages between a lane and its worker. The first call is `start`, with the compiled module. */
import type { PlainError } from '../../base/messages.js';

export interface WorkerCall {
  id: number;
  method: string;
  args: unknown[];
}

export interface WorkerReply {
  id: number;
  result?: unknown;
  error?: PlainError;
  /** A trap leaves the wasm instance in an unknown state, and so ends the worker. */
  fatal?: boolean;
}
