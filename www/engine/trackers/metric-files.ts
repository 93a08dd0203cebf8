/** The files of a run that has one for each metric. They share a section, so that their restarts are judged together. */
import { inParallel } from '../../base/collections.js';
import type { Entry } from '../../sources/origin.js';
import type { StoreReading } from './store-format.js';
import { Stream } from './stream.js';

const SECTION = '1';
const FILES_AT_ONCE = 4;

export class MetricFiles {
  private streams = new Map<string, Stream>();

  constructor(private readonly format: string) {}

  /** `files` are by tag. */
  async read(key: string, files: ReadonlyMap<string, Entry>, reading: StoreReading): Promise<void> {
    if (await this.hasLostPoints(files, reading)) {
      this.streams = new Map();
      await reading.runs.drop(key, SECTION);
    }
    let done = 0;
    await inParallel([...files], FILES_AT_ONCE, async ([tag, file]) => {
      const stream = this.streams.get(tag) ?? new Stream();
      this.streams.set(tag, stream);
      const take = (batches: Uint8Array[]) => reading.runs.add(key, SECTION, batches);
      await stream.read(file, { format: this.format, tag, take }, reading);
      done += 1;
      reading.onProgress(done / files.size);
    });
  }

  private async hasLostPoints(files: ReadonlyMap<string, Entry>, reading: StoreReading): Promise<boolean> {
    const verdicts = Array.from(this.streams, async ([tag, stream]) => {
      const file = files.get(tag);
      return !file || stream.isReplaced(file, reading);
    });
    return (await Promise.all(verdicts)).includes(true);
  }
}
