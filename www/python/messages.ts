/**
 * What a notebook's page and the process with the logs say to each other. Each message is a frame, which Python passes
 * on. It is no stored format: both ends are of one build. One widget may be shown in several places, each of which is
 * a `tab`, and hears the answers to all.
 */
import type { HttpCall } from '../remote/calls.js';

export type ToProcess =
  /** The step column goes with each, since the process may have started again. */
  | { kind: 'call'; tab: string; id: number; call: HttpCall; stepColumn: string | undefined }
  | { kind: 'cancel'; tab: string; id: number }
  /** Asks which of the calls below this id are still being answered. The channel loses messages while it is down. */
  | { kind: 'check'; tab: string; below: number };

export type ToPage =
  /** Part of an encoded `HttpAnswer`. A call's messages are counted from 0. */
  | { kind: 'piece'; tab: string; id: number; count: number; bytes: Uint8Array; endsAnswer: boolean }
  | { kind: 'end'; tab: string; id: number; count: number }
  | { kind: 'checked'; tab: string; below: number; open: number[] };
