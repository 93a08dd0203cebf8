/** `tensorpane DIR` */
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import { configurePage, SQLITE_FILE, sqliteIn } from '../export/document.js';
import { encodePath, MANIFEST_FILE } from '../sources/manifest.js';
import { numberOption, type Options, UsageError } from './options.js';
import { isEmpty } from './published.js';
import { hostPattern, Token } from './server/access.js';
import { Api } from './server/api.js';
import { logServer } from './server/routes.js';
import { Document } from './server/send.js';
import { listLogs, openStore } from './server/store.js';
import { pageTemplate } from './template.js';
import { say } from './terminal.js';
import { givenView } from './view-file.js';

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
  const prefix = `/${options.path_prefix ?? ''}`.replace(/\/+/g, '/').replace(/\/$/, '');
  const everywhere = options.bind_all || options.host === '0.0.0.0' || options.host === '::';
  const address = options.bind_all ? undefined : (options.host ?? '127.0.0.1');
  const name = address && !everywhere ? (address.includes(':') ? `[${address}]` : address) : hostname();
  const allowed = (options.allow_host ?? []).map(hostPattern);
  const hosts = everywhere
    ? undefined
    : [...[...LOOPBACK, name].map((host) => ({ name: host.toLowerCase() })), ...allowed];
  const secret = options.token;
  const token = secret === undefined ? undefined : new Token(secret);

  const view = await givenView(options);
  const [listed, template] = await Promise.all([listLogs(options), pageTemplate()]);
  const { origin, publisher, published, interval } = listed;
  const lifetime = new AbortController();
  try {
    const logs = openStore(listed, lifetime.signal);
    const build = createHash('sha256').update(template).digest('hex').slice(0, 16);
    const paths = options.roots.map(({ path }) => resolve(path));
    const command = {
      build,
      name: published.name,
      place: createHash('sha256').update(paths.join()).digest('hex').slice(0, 16),
    };
    const config = { src: MANIFEST_FILE, title: options.window_title, command, view, sqlite: SQLITE_FILE };
    const page = new Document(configurePage(template, config).join(''), 'text/html');
    void page.pack();
    const api = new Api(logs, build);
    const server = logServer(publisher, published, {
      page,
      sqlite: new Document(sqliteIn(template), 'text/plain'),
      api,
      withCopy: logs.withCopy,
      prefix,
      interval,
      hosts,
      token,
    });
    lifetime.signal.addEventListener('abort', () => server.close().closeAllConnections());
    const query = secret === undefined ? '' : `?token=${encodeURIComponent(secret)}`;
    const url = `http://${name}:${await listen(server, address, asked)}${encodePath(prefix)}/${query}`;

    if (!token && (!LOOPBACK.includes(name) || everywhere)) {
      say('warning: anyone who can reach this address can read the logs; add --token to require a secret');
    }
    const isAwaited = published.problems.some(({ file }) => file === '.');
    if (isEmpty(published) && !isAwaited) say(`${origin.name} has no logs yet; waiting for logs`);
    // Formatting the number for a locale would load ICU's data, the slowest part of starting.
    const count =
      [...published.files.values()].filter(({ isCleaned }) => !isCleaned).length + published.withheld.length;
    console.log(`tensorpane is serving ${count} log file${count === 1 ? '' : 's'} at ${url} (Ctrl+C to stop)`);
    if (!options.no_open && process.stdout.isTTY) openBrowser(url);
    await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  } finally {
    lifetime.abort();
  }
}
