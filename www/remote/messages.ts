/** What crosses a message channel between a backend and its user. Each query and each watch has an id of its own. */
import type { PlainError } from '../base/messages.js';
import type { Request } from '../protocol/queries.js';

export type Call =
  | { id: number; action: 'query'; request: Request }
  /** Starts the watch with this id, or goes on with it. The answer is an iterator's result. */
  | { id: number; action: 'watch' }
  /** It is not answered, and neither is what it cancels. */
  | { id: number; action: 'cancel' };

export type Answer = { id: number; result: unknown } | { id: number; error: PlainError };
