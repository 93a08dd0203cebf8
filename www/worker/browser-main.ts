/** The script of a browser's worker. */
import type { Request } from './protocol.js';
import { serve } from './serve.js';

const handle = serve((reply, transfer) => self.postMessage(reply, { transfer }));
self.onmessage = (event: MessageEvent<Request>) => handle(event.data);
// Rethrown, so that the lane hears of it and does not wait for ever.
self.onmessageerror = () => {
  throw new Error('a message could not be read');
};
