// Preloaded into the command. It prints what each `listen` asks for, and listens on a free port of loopback instead.
// A request for the default port gets the one that TAKEN_PORT names, so that no test needs the real one.
import { Server } from 'node:net';

const { listen } = Server.prototype;
Server.prototype.listen = function (port, host) {
  console.error(`listen ${port} on ${host ?? 'every address'}`);
  return listen.call(this, port === 6006 ? Number(process.env.TAKEN_PORT) : 0, '127.0.0.1');
};
