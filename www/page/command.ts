/** Makes a page that the command serves ask the command. */
import type { PageConfig } from '../export/document.js';
import { facadeOver } from '../lib/logs/logs.js';
import { API_ROUTE } from '../remote/calls.js';
import { useHost, viewerHost } from '../viewer/shell/host.js';
import type { Pane } from '../viewer/shell/pane.js';
import { ServedBackend } from './served.js';
import { openShelf } from './shelf.js';

/** By now it is a cookie, and a link that is copied from the address should not carry it. */
function hideToken(): void {
  const address = new URL(location.href);
  if (!address.searchParams.has('token')) return;
  address.searchParams.delete('token');
  history.replaceState(history.state, '', address);
}

export function useCommand(pane: Pane, { src, command }: PageConfig): void {
  if (!src || !command) return;
  hideToken();
  const host = viewerHost();
  let latest: ServedBackend | undefined;
  let trouble: string | undefined;
  const http = {
    url: new URL(API_ROUTE, location.origin + location.pathname).href,
    build: command.build,
    shelf: openShelf(),
    isFollowed: () => pane.isLive && !document.hidden,
    onTrouble(message: string | undefined) {
      trouble = message;
      pane.requestUpdate();
    },
  };
  pane.command = () => (latest?.isRemote ? { trouble } : undefined);
  useHost({
    ...host,
    createLogs() {
      latest = new ServedBackend({ src, name: command.name, http }, (...args) => host.withTasks(...args));
      return facadeOver(latest);
    },
    withTasks: (backend, lifetime) => (backend instanceof ServedBackend ? backend : host.withTasks(backend, lifetime)),
  });
}
