/** A console log is one run, which has its path for a name. `src/formats/trackers/console` says which lines are data. */
import { concat } from '../../base/streams.js';
import type { Entry } from '../../sources/origin.js';
import type { Tools } from '../paging/tools.js';
import type { Follower, StoreFiles, StoreFormat, StoreReading } from './store-format.js';
import { Stream } from './stream.js';

/** Of each end. Some scripts begin by printing their own source. */
const SAMPLE_BYTES = 256 << 10;
/** Every line of data has this, so other text costs no download of the parser. */
const COUNTER = /(step|it|iter|iteration|itr|_num|update|round|batch|_idx|epoch|episode)(\W|\d+m){1,40}\d/i;
/** A log's rows in JSON are pairs with a step too. */
const JSON_START = /^\s*(\[\s*)?\{\s*"/;

async function bothEnds({ location, size }: Entry, { readRange, isSeekable }: Tools): Promise<Uint8Array> {
  const head = await readRange(location, 0, Math.min(size, SAMPLE_BYTES));
  const tailStart = Math.max(SAMPLE_BYTES, size - SAMPLE_BYTES);
  const tail = isSeekable(location) && size > SAMPLE_BYTES ? await readRange(location, tailStart, size) : undefined;
  return tail ? concat([head, tail]) : head;
}

async function recognise(entry: Entry, head: Uint8Array, tools: Tools): Promise<boolean> {
  const { path, size, direct = false } = entry;
  // The file's reader meets the same fault again, and reports it after what came first.
  const [ends] = await Promise.allSettled([head.length >= size ? head : bothEnds(entry, tools)]);
  const sample = ends.status === 'fulfilled' ? ends.value : head;
  const text = tools.core.textOfFile(sample);
  if (JSON_START.test(text) || !COUNTER.test(text)) return false;
  const { trackersCore } = await import('../../core/trackers.js');
  return trackersCore().isStream('console', sample, true, { path, direct });
}

const SECTION = '1';

class ConsoleLog implements Follower {
  private stream = new Stream();

  async read({ path: key, parts: [file] }: StoreFiles, reading: StoreReading): Promise<void> {
    const { runs } = reading;
    if (await this.stream.isReplaced(file, reading)) {
      this.stream = new Stream();
      await runs.drop(key, SECTION);
    }
    await runs.describe({ key, folder: '', name: key });
    const take = (batches: Uint8Array[]) => runs.add(key, SECTION, batches);
    const onProgress = (offset: number) => reading.onProgress(offset / (file.size || 1));
    await this.stream.read(file, { format: 'console', take, onProgress }, reading);
  }
}

export const store: StoreFormat = { recognise, follow: () => new ConsoleLog() };
