import type { Sample } from '../../export/document.js';
import type { Guide, PlacedSource } from '../../protocol/sources.js';
import type { ViewShelf } from '../ui/context.js';

/** The sources that were open before a reload, and are not back. */
export interface AbsentSources {
  /** One that cannot be reopened has to be chosen again. */
  sources: { name: string; isFolder: boolean; canReopen: boolean }[];
  reopen(): void;
  forget(): void;
}

/** What the standalone page adds to the element. An embedded one has none of it. */
export interface PageHooks {
  title?: string;
  /** What this report leaves out. */
  notice?: string;
  samples: readonly Sample[];
  credit?: string;
  /** The one that is open. */
  sample?: Sample;
  /** The address that opens a sample. */
  linkTo(sample: Sample): string;
  /** The page itself, for "Save report". */
  template(): string;
  switchTheme(): void;
  /** Called when the view's colours may have changed, which is no `viewchange`. */
  keepColors(): void;
  showSources(sources: readonly PlacedSource[]): void;
  /** The logs that the page came with, or the sources of an earlier visit. */
  recent?: { name: string; reopen(): void };
  absent?: AbsentSources;
  views: ViewShelf;
  /** Gives the sources that come back their earlier names. */
  guide: Guide;
}
