/** Looking up the catalog's tags. */
import { groupBy } from '../../base/collections.js';
import type { Kind } from '../../protocol/data.js';
import type { About, Catalog } from '../../protocol/state.js';
import { type CardDefinition, shows } from './card-definition.js';

export interface Tags {
  indexOf(kind: Kind, tag: string): number | undefined;
  /** What runs say about a tag. */
  about(kind: Kind, tag: string): readonly About[];
  scalars: string[];
  /** Those that show at least one of the tags. */
  definitions: CardDefinition[];
  /** The indices of the tags that no card shows. */
  undrawn: number[];
  /** The tags to offer on one chart with this one, such as val/loss for train/loss. */
  siblings(tag: string): string[];
}

const SPLIT = 'train|training|val|valid|validation|eval|evaluation|test';
const SPLIT_LAST = new RegExp(`^(.+)[/_](?:${SPLIT})$`, 'i');
const SPLIT_FIRST = new RegExp(`^(?:${SPLIT})_`, 'i');
/** More tags than this with one ending are layers or classes, not splits. */
const MAX_SIBLINGS = 8;

function family(tag: string): string {
  const stem = SPLIT_LAST.exec(tag)?.[1];
  if (stem !== undefined) return `stem ${stem}`;
  if (tag.includes('/')) return `rest ${tag.slice(tag.indexOf('/') + 1)}`;
  return `rest ${tag.replace(SPLIT_FIRST, '').replace(/_(epoch|step)$/, '')}`;
}

export function indexTags({ tags, about = [] }: Catalog, definitions: readonly CardDefinition[]): Tags {
  const indices = new Map(tags.map(({ kind, tag }, i) => [`${kind}:${tag}`, i]));
  const scalars = tags.filter(({ kind }) => kind === 'scalar').map(({ tag }) => tag);
  const said = groupBy(about, ({ tag }): number | undefined => tag);
  let families: Map<string, string[]> | undefined;
  return {
    indexOf: (kind, tag) => indices.get(`${kind}:${tag}`),
    about: (kind, tag) => said.get(indices.get(`${kind}:${tag}`)) ?? [],
    scalars,
    definitions: definitions.filter((definition) => tags.some((tag) => shows(definition, tag))),
    undrawn: [...tags.keys()].filter((i) => !definitions.some((definition) => shows(definition, tags[i]))),
    siblings(tag) {
      families ??= groupBy(scalars, family);
      const members = families.get(family(tag)) ?? [];
      return members.length <= MAX_SIBLINGS && members.includes(tag) ? members.filter((other) => other !== tag) : [];
    },
  };
}
