import type { Sample } from '../../export/document.js';
import type { Source } from '../../lib/logs/types.js';

/** What the standalone page adds to the element. An embedded one has none of it. */
export interface PageHooks {
  title?: string;
  /** What this report leaves out. */
  notice?: string;
  samples: readonly Sample[];
  /** The address that opens a sample. */
  linkTo(sample: Sample): string;
  /** The page itself, for "Save report". */
  template(): string;
  switchTheme(): void;
  /** Called when the view's colours may have changed, which is no `viewchange`. */
  keepColors(): void;
  showSources(names: string[]): void;
  /** The logs that the page came with, or the folder of an earlier visit. */
  recent?: { name: string; reopen(): void };
  /** Hears of each source, while a drop's items are still valid. */
  remember(source: Source): void;
}
