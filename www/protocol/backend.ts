/** The one seam between what holds logs and what shows or exports them. */
import type { Reply, Request } from './queries.js';
import type { Change } from './state.js';

/** Every argument and result is plain data, so that it can cross to a worker or another process. */
export interface Backend {
  /**
   * The whole state, and then what changes. Changes that come faster than they are taken are merged. It ends when the
   * signal aborts or the backend closes.
   */
  watch(signal: AbortSignal): AsyncIterable<Change>;
  /** Rejects with the signal's reason as soon as it aborts. A reply's typed arrays are the caller's own. */
  query<Asked extends Request>(request: Asked, signal: AbortSignal): Promise<Reply<Asked>>;
}
