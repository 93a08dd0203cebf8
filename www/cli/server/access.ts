/** Who is answered: which host names, which origins, and with `--token` only those who have it. */
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { UsageError } from '../options.js';
import { Refusal } from './send.js';

export interface HostPattern {
  /** In lower case. One that starts with "*." stands for every name below it. */
  name: string;
  /** Any, if absent. */
  port?: number;
}

const HOST = /^(\[[\da-f:.]+\]|[^\s:/@[\]]+)(?::(\d{1,5}))?$/i;

function splitHost(host: string): HostPattern | undefined {
  const [, name, port] = HOST.exec(host) ?? [];
  return name ? { name: name.toLowerCase().replace(/\.$/, ''), port: port ? Number(port) : undefined } : undefined;
}

export function hostPattern(given: string): HostPattern {
  const isBareIpv6 = /^[\da-f]*(:[\da-f.]*){2,}$/i.test(given);
  const pattern = splitHost(isBareIpv6 ? `[${given}]` : given);
  if (pattern && !pattern.name.replace(/^\*\./, '').includes('*') && (pattern.port ?? 0) <= 65535) return pattern;
  throw new UsageError(`--allow_host is "${given}"; expected NAME, NAME:PORT or *.DOMAIN`);
}

function matches(pattern: HostPattern, { name, port }: HostPattern): boolean {
  const isName = pattern.name.startsWith('*.') ? name.endsWith(pattern.name.slice(1)) : name === pattern.name;
  // Browsers leave out the default port, and proxies often leave out any.
  return isName && (pattern.port === undefined || port === undefined || port === pattern.port);
}

/** A web page could otherwise point a name of its own at this address, and read the logs. */
export function expectHost({ headers }: IncomingMessage, allowed: readonly HostPattern[]): void {
  const host = splitHost(headers.host ?? '');
  if (host && allowed.some((pattern) => matches(pattern, host))) return;
  const remedy = host ? `start tensorpane with --allow_host ${host.name}` : 'see --allow_host';
  throw new Refusal(403, `The host "${headers.host ?? ''}" is not allowed; ${remedy}.`);
}

/** Another site could not read the answer, but could keep the server busy making it. A link from one is followed. */
export function expectOwnOrigin({ headers }: IncomingMessage): void {
  const isForeign = headers['sec-fetch-site'] === 'cross-site' || headers['sec-fetch-site'] === 'same-site';
  if (isForeign && headers['sec-fetch-dest'] !== 'document') {
    throw new Refusal(403, 'Pages of other origins are not answered.');
  }
}

const digestOf = (text: string) => createHash('sha256').update(text).digest();
const isSame = (a: string, b: string) => timingSafeEqual(digestOf(a), digestOf(b));

export class Token {
  /** Every port of a host shares its cookies, so each token has its own, and it does not give the token away. */
  private readonly cookie: string;

  constructor(private readonly text: string) {
    const [name, value] = ['name', 'value'].map((part) => digestOf(`${part} ${text}`).toString('hex'));
    this.cookie = `tensorpane-${name.slice(0, 8)}=${value}`;
  }

  /** A token in the address also earns the cookie, with which the page then gets all the rest. */
  expect({ headers }: IncomingMessage, query: URLSearchParams, response: ServerResponse): void {
    if (isSame(query.get('token') ?? '', this.text)) {
      // With no path, it has that of the address as the browser sees it, whatever a proxy makes of that.
      response.setHeader('Set-Cookie', `${this.cookie}; HttpOnly; SameSite=Lax`);
      return;
    }
    const bearer = /^Bearer +(.*)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
    const hasCookie = headers.cookie?.split(';').some((cookie) => isSame(cookie.trim(), this.cookie));
    if (hasCookie || isSame(bearer, this.text)) return;
    const message = 'This needs the token. Open the address that the tensorpane command printed, with its ?token=.';
    throw new Refusal(401, message, { 'WWW-Authenticate': 'Bearer' });
  }
}
