import type { TaskTable } from '../../protocol/task.js';
import type { Request } from './messages.js';
import { serve } from './serve.js';

/** Answers the messages of the browser's worker that this runs in. */
export function serveScope(tasks?: TaskTable): void {
  const handle = serve((reply, transfer) => self.postMessage(reply, { transfer }), tasks);
  self.onmessage = (event: MessageEvent<Request>) => handle(event.data);
  // Rethrown, so that the lane hears of it and does not wait for ever.
  self.onmessageerror = () => {
    throw new Error('a message could not be read');
  };
}
