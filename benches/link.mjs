// A slow network on the loopback interface.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** @typedef {import('node:net').Socket} Socket */

const PIECE_BYTES = 16 << 10;
/** A sender is held up once this much is on its way, as by a TCP window. */
const WINDOW_BYTES = 1 << 20;

/**
 * One direction of the link. All connections share its rate.
 * @param {number} bitsPerSecond
 * @param {number} delayMs
 */
function direction(bitsPerSecond, delayMs) {
  let freeAt = 0;
  const way = {
    bytes: 0,
    /**
     * @param {Socket} from
     * @param {Socket} to
     * @param {number} [opensAt] Nothing is sent before this time.
     */
    carry(from, to, opensAt = 0) {
      let delivered = Promise.resolve();
      let onItsWay = 0;
      /** @type {(length: number, deliver: () => void) => void} */
      const send = (length, deliver) => {
        const now = performance.now();
        freeAt = Math.max(freeAt, now) + (8000 * length) / bitsPerSecond;
        const arrival = new Promise((resolve) => setTimeout(resolve, Math.max(freeAt, opensAt) + delayMs - now));
        delivered = Promise.all([delivered, arrival]).then(deliver);
      };
      from.on('data', (chunk) => {
        for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
          const piece = chunk.subarray(at, at + PIECE_BYTES);
          way.bytes += piece.length;
          onItsWay += piece.length;
          send(piece.length, () => {
            onItsWay -= piece.length;
            if (to.writable) to.write(piece);
            if (onItsWay < WINDOW_BYTES) from.resume();
          });
        }
        if (onItsWay >= WINDOW_BYTES) from.pause();
      });
      from.on('close', () => send(0, () => to.destroySoon()));
      // A reset is passed on as a close.
      from.on('error', () => from.destroy());
    },
  };
  return way;
}

/**
 * Listens on a free port, and passes each connection on to `port`. `delayMs` is that of a round trip, and a new
 * connection takes one more. There is no loss and no slow start.
 * @param {number} port
 */
export async function throttledLink(port, { bitsPerSecond = 20e6, delayMs = 60 } = {}) {
  const [up, down] = [direction(bitsPerSecond, delayMs / 2), direction(bitsPerSecond, delayMs / 2)];
  /** @type {Set<Socket>} */
  const sockets = new Set();
  const server = createServer({ noDelay: true }, (client) => {
    const host = connect({ port, host: '127.0.0.1', noDelay: true });
    for (const socket of [client, host]) sockets.add(socket.on('close', () => sockets.delete(socket)));
    up.carry(client, host, performance.now() + delayMs);
    down.carry(host, client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: /** @type {import('node:net').AddressInfo} */ (server.address()).port,
    /** In both directions, headers included, since the last `reset`. */
    bytes: () => up.bytes + down.bytes,
    reset() {
      up.bytes = 0;
      down.bytes = 0;
    },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
