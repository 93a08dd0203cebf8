/** How the viewer gets from a `Logs` to the seam behind it. None of this is a promise to users. */
import { failure } from '../../base/errors.js';
import type { Backend } from '../../protocol/backend.js';
import type { Loading } from '../../protocol/loading.js';
import type { Logs, Source } from './types.js';

export interface Connection {
  backend: Backend;
  loading?: Loading<Source>;
}

/**
 * Registered, so that the viewer works with logs from a second copy of the package. Raise the number when a query
 * changes its meaning. It names a function, whose result escapes the proxies that Vue and others wrap objects in.
 */
export const CONNECTION = /* @__PURE__ */ Symbol.for('tensorpane.connection.1');

export const isLogs = (value: unknown): boolean => CONNECTION in Object(value);

export function connectionOf(logs: Logs): Connection {
  const connect = (logs as { [CONNECTION]?: () => Connection })[CONNECTION];
  if (!connect) throw failure('TypeError', 'NOT_LOGS', 'expected the result of createLogs(), or of await openLogs()');
  return connect();
}
