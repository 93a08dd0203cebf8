import type { Kind, TagInfo } from '../../protocol/data.js';

/** Each run has a tile of its own inside the card. */
export interface Tiles {
  height(width: number): number;
  /** How many may share a column of the grid, when there are more runs than columns. */
  perColumn: number;
}

/** All that the rest of the viewer knows about one way of showing a tag. */
export interface CardDefinition {
  /** Views store it, in pins, in each chart's settings and as the choice of the Kind filter. */
  id: string;
  /** As the Kind filter lists it. */
  title: string;
  /** The kind of data that it shows. A tag gets a card from every definition that shows it. */
  kind: Kind;
  /** Narrows that to some tags, such as one plugin's among the kind `other`. */
  accepts?(tag: TagInfo): boolean;
  /** The name of its custom element, a `CardElement`. */
  element: string;
  /** All runs on one card, a card for each run, or a tile for each run on one card. */
  runs: 'together' | 'apart' | Tiles;
  /** Whether one card can hold several tags, as promoted subtrees and custom charts need. */
  joinsTags?: boolean;
}

export const shows = (definition: CardDefinition, tag: TagInfo): boolean =>
  definition.kind === tag.kind && (definition.accepts?.(tag) ?? true);
