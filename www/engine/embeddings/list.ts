/** The embeddings of one folder: those that its configuration lists, and those that an earlier writer left. */
import type { Embedding, Part } from '../../protocol/embeddings.js';
import { USUAL_PATH } from './parts.js';

/** As `src/projector/config.rs` gives it. */
export interface Listed {
  name: string;
  vectors: string;
  shape: number[];
  metadata: string;
  sprite: string;
  cell: number[];
  bookmarks: string;
}

type Locate = (written: string) => Part;

function embeddingOf({ name: full, shape, cell, ...paths }: Listed, locate: Locate): Embedding {
  const [vectors, metadata, sprite] = [paths.vectors, paths.metadata, paths.sprite].map((path) =>
    path === '' ? undefined : locate(path),
  );
  const [, tag, step] = /^(.*):(\d{5,19})$/s.exec(full) ?? [];
  const name = tag ?? (full.replace(/:0$/, '') || vectors?.path || '(unnamed)');
  return { name, step: step === undefined ? undefined : Number(step), vectors, shape, metadata, sprite, cell };
}

/** A job that resumes writes the configuration anew, with only its own steps. */
function unlisted(listed: Listed[], usual: readonly string[]): Listed[] {
  const known = new Set(listed.map(({ vectors }) => vectors.replaceAll('\\', '/')));
  const cells = new Map(listed.map(({ name, cell }) => [name.replace(/:\d+$/, ''), cell]));
  const present = new Set(usual);
  const earlier = usual.filter((path) => path.endsWith('/tensors.tsv') && !known.has(path));
  return earlier.map((vectors) => {
    const [, step, folder] = USUAL_PATH.exec(vectors) ?? [];
    const tag = folder.replace(/%(25|2f|5c)/g, decodeURIComponent);
    const [metadata, sprite] = ['metadata.tsv', 'sprite.png']
      .map((name) => `${step}/${folder}/${name}`)
      .map((path) => (present.has(path) ? path : ''));
    // Only a configuration says how a sprite is cut up.
    const cell = cells.get(tag) ?? [];
    return {
      name: `${tag}:${step}`,
      vectors,
      shape: [],
      metadata,
      sprite: cell.length > 0 ? sprite : '',
      cell,
      bookmarks: '',
    };
  });
}

/** `usual` has the folder's files that match `USUAL_PATH`. */
export function embeddingsOf(listed: Listed[], usual: readonly string[], locate: Locate): Embedding[] {
  return [...unlisted(listed, usual), ...listed].map((one) => embeddingOf(one, locate));
}
