/** What a backend holds, apart from the points themselves. */
import type { JsonValue, Layout, TagInfo } from './data.js';

export interface Catalog {
  /** `tags` are indices into the catalog's tags. */
  runs: { name: string; tags: number[]; repeats: number }[];
  tags: TagInfo[];
}

export interface RunFacts {
  hparams: Record<string, JsonValue>;
  layout: Layout;
  /** A table beside event files, which mostly repeats them, and so starts unselected. */
  secondary: boolean;
}

/** A file that a panel analyses: an array or a pipeline snapshot. It is read only when a task asks for it. */
export interface Attachment {
  /** As the user knows it: relative to what was opened, with "/" between folders. */
  path: string;
  kind: 'npy' | 'npz' | 'pipeline';
  /** The names of an .npz file's arrays, without ".npy". Empty for the other kinds. */
  arrays: string[];
  size: number;
  /** Changes when the file does. */
  version: string;
}
