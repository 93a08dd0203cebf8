/** `tensorpane DIR` */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import { encodePath, MANIFEST_FILE } from '../sources/manifest.js';
import { originOf } from './open.js';
import { numberOption, type Options, UsageError } from './options.js';
import { expectLogs, Publisher } from './published.js';
import { logServer } from './server.js';
import { pageWith } from './template.js';
import { say } from './terminal.js';

const DEFAULT_PORT = 6006;
const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

/** A port that was asked for must be free; otherwise the first free one from the default is taken. */
async function listen(server: Server, host: string | undefined, asked: number | undefined): Promise<number> {
  for (let port = asked ?? DEFAULT_PORT; ; port++) {
    try {
      await once(server.listen(port, host), 'listening');
      return (server.address() as AddressInfo).port;
    } catch (error) {
      if ((error as { code?: string }).code !== 'EADDRINUSE') throw error;
      if (asked !== undefined || port >= DEFAULT_PORT + 100) {
        throw new Error(`port ${port} is in use; choose another with --port, or any free one with --port 0`, {
          cause: error,
        });
      }
    }
  }
}

function openBrowser(url: string): void {
  const opener = ({ darwin: 'open', win32: 'explorer' } as Record<string, string>)[process.platform];
  if (process.env.SSH_CONNECTION || (!opener && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)) return;
  const child = spawn(opener ?? 'xdg-open', [url], { stdio: 'ignore', detached: true });
  child.on('error', (error) => say(`a browser could not be started (${error.message}); open the address yourself`));
  child.unref();
}

export async function serve(options: Options): Promise<void> {
  if (options.bind_all && options.host) throw new UsageError('give either --host or --bind_all');
  const asked = numberOption('port', options.port === 'default' ? undefined : options.port, 65535);
  const interval = numberOption('reload_interval', options.reload_interval, 86400) ?? 5;
  const prefix = `/${options.path_prefix ?? ''}`.replace(/\/+/g, '/').replace(/\/$/, '');
  const everywhere = options.bind_all || options.host === '0.0.0.0' || options.host === '::';
  const address = options.bind_all ? undefined : (options.host ?? '127.0.0.1');
  const name = address && !everywhere ? (address.includes(':') ? `[${address}]` : address) : hostname();
  const hosts = everywhere
    ? undefined
    : [...LOOPBACK, name, ...(options.allow_host ?? [])].map((host) => host.toLowerCase());

  const origin = await originOf(options);
  const publisher = new Publisher(origin, options.step_column);
  const published = await publisher.list();
  expectLogs(published, origin);
  const page = await pageWith({ src: MANIFEST_FILE, title: options.window_title });
  const server = logServer(publisher, published, { page, prefix, interval, hosts });
  const url = `http://${name}:${await listen(server, address, asked)}${encodePath(prefix)}/`;

  if (!LOOPBACK.includes(name) || everywhere) say('warning: anyone who can reach this address can read the logs');
  if (published.files.size === 0) say(`${origin.name} has no logs yet; waiting for logs`);
  // Formatting the number for a locale would load ICU's data, the slowest part of starting.
  const logs = [...published.files.values()].filter(({ isCleaned }) => !isCleaned);
  const files = `${logs.length} log file${logs.length === 1 ? '' : 's'}`;
  console.log(`tensorpane is serving ${files} at ${url} (Ctrl+C to stop)`);
  if (!options.no_open && process.stdout.isTTY) openBrowser(url);
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  server.close().closeAllConnections();
}
