/**
 * Keeps the demo for use offline. The network is asked first, so a visitor who has one always gets the latest version.
 * A new version changes this script too, and so replaces the stored copy as a whole.
 */

/** Written in by `scripts/demo.mjs`. */
declare const SITE: { version: string; files: string[] };

// TypeScript cannot load the types of a service worker beside the DOM's.
interface Scope {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(
    type: 'install' | 'activate',
    listener: (event: { waitUntil(work: Promise<void>): void }) => void,
  ): void;
  addEventListener(
    type: 'fetch',
    listener: (event: { request: Request; respondWith(response: Promise<Response>): void }) => void,
  ): void;
}

const scope = self as unknown as Scope;
/** Other sites on the same origin have caches too. */
const prefix = `tensorpane ${scope.registration.scope} `;
const cacheName = prefix + SITE.version;
const urls = SITE.files.map((file) => new URL(file, scope.registration.scope).href);

async function install(): Promise<void> {
  const cache = await caches.open(cacheName);
  await cache.addAll(urls.map((url) => new Request(url, { cache: 'no-cache' })));
  await scope.skipWaiting();
}

async function activate(): Promise<void> {
  for (const name of await caches.keys()) if (name.startsWith(prefix) && name !== cacheName) await caches.delete(name);
  await scope.clients.claim();
}

async function answer(request: Request, url: string): Promise<Response> {
  const stored = () => caches.match(url, { cacheName, ignoreVary: true });
  try {
    const response = await fetch(request);
    return response.status < 500 ? response : ((await stored()) ?? response);
  } catch (error) {
    // Offline.
    const copy = await stored();
    if (!copy) throw error;
    return copy;
  }
}

scope.addEventListener('install', (event) => event.waitUntil(install()));
scope.addEventListener('activate', (event) => event.waitUntil(activate()));
scope.addEventListener('fetch', (event) => {
  const url = event.request.url.replace(/(index\.html)?([?#].*)?$/, '');
  if (event.request.method === 'GET' && urls.includes(url)) event.respondWith(answer(event.request, url));
});

export {};
