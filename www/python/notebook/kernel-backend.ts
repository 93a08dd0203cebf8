/** The logs of a notebook's widget, which are in a process beside its kernel. */
import { failure } from '../../base/errors.js';
import { neverAborted } from '../../base/signals.js';
import type { LogsBackend } from '../../lib/logs/logs.js';
import type { ReadOptions } from '../../protocol/loading.js';
import type { Reply, Request } from '../../protocol/queries.js';
import type { PlacedSource } from '../../protocol/sources.js';
import type { Change } from '../../protocol/state.js';
import { CalledBackend, type CalledOptions } from '../../remote/called.js';
import type { KernelLine } from './kernel-line.js';

const readOnly = () => Promise.reject(failure('Error', 'READ_ONLY', 'the logs are those that the cell names'));

export class KernelBackend implements LogsBackend {
  isClosed = false;
  readonly add = readOnly;
  readonly remove = readOnly;
  readonly append = readOnly;
  private readonly called: CalledBackend;

  constructor(
    private readonly line: KernelLine,
    options: CalledOptions,
  ) {
    this.called = new CalledBackend(() => line, options);
  }

  watch(signal: AbortSignal): AsyncIterable<Change> {
    return this.called.watch(signal);
  }

  query<Asked extends Request>(request: Asked, signal: AbortSignal): Promise<Reply<Asked>> {
    return this.called.query(request, signal);
  }

  queryNow<Asked extends Request>(request: Asked): Promise<Reply<Asked>> {
    return this.query(structuredClone(request), neverAborted());
  }

  placedSources(): PlacedSource[] {
    return [];
  }

  refresh({ signal = neverAborted() }: ReadOptions = {}): Promise<void> {
    return this.called.refresh(signal);
  }

  /** The process polls by itself while a page is watching. */
  poll(): Promise<void> {
    return Promise.resolve();
  }

  setStepColumn(name: string | undefined): Promise<void> {
    this.line.stepColumn = name;
    return this.refresh();
  }

  /** The process's reads are not one page's to stop. */
  cancel(): void {}

  subscribe(onChange: () => void): () => void {
    const listening = new AbortController();
    void this.called.tellOfChanges(onChange, listening.signal);
    return () => listening.abort();
  }

  close(): void {
    this.isClosed = true;
    this.called.close();
  }
}
