import type { Source } from '../../lib/logs/types.js';
import type { Sample } from '../../page/document.js';

/** What the standalone page adds to the element. An embedded one has none of it. */
export interface PageHooks {
  title?: string;
  samples: readonly Sample[];
  /** The address that opens a sample. */
  linkTo(sample: Sample): string;
  /** The page itself, for "Save report". */
  template(): string;
  switchTheme(): void;
  /** The folder of an earlier visit, which the browser lets the page reopen on a click. */
  recent?: { name: string; reopen(): void };
  /** Hears of each source, while a drop's items are still valid. */
  remember(source: Source): void;
}
