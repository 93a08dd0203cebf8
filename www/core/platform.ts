/** What a browser's worker and Node's have in common. */
export interface WorkerPort {
  post(message: unknown, transfer: Transferable[]): void;
  listen(onMessage: (message: unknown) => void, onFailure: (cause: string) => void): void;
  /** Node stays alive only while a worker is busy. */
  setBusy?(busy: boolean): void;
  terminate(): void;
}

/** What differs between the entry points. */
export interface Platform {
  /** Resolves once the core can be used. */
  prepare(): Promise<void>;
  /** Undefined where there are no workers. Throws where they are forbidden. */
  spawn(): WorkerPort | undefined;
  /** The same for the workers that read trackers' stores, whose script loads on first use. */
  forTrackers(): Promise<Platform['spawn']>;
  cores(): number;
}

export function browserPort(url: string | URL): WorkerPort | undefined {
  if (typeof Worker === 'undefined') return undefined;
  const worker = new Worker(url);
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    listen(onMessage, onFailure) {
      worker.onmessage = (event) => onMessage(event.data);
      worker.onmessageerror = () => onFailure('a message could not be read');
      worker.onerror = (event) => {
        event.preventDefault();
        onFailure(event.message || 'it could not be started');
      };
    },
    terminate: () => worker.terminate(),
  };
}

const scriptUrls = new Map<string, string>();

/** A worker that runs this source text. */
export function inlinePort(script: string): WorkerPort | undefined {
  if (typeof Worker === 'undefined') return undefined;
  const url = scriptUrls.get(script) ?? URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
  scriptUrls.set(script, url);
  return browserPort(url);
}

export const browserCores = (): number => globalThis.navigator?.hardwareConcurrency || 2;
