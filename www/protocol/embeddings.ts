/**
 * A folder's embeddings, as an attachment beside their configuration: JSON, which reports and sites store. Their
 * vectors, metadata and sprites are attachments under their own paths.
 */

export const LIST_EXTENSION = '.tensorpane-embeddings';
export const LIST_VERSION = 1;

export interface Part {
  /** From the list's folder. */
  path: string;
  /** Why it is not read. Of a file outside the opened folder, the path is only its name. */
  refusal?: string;
}

export interface Embedding {
  name: string;
  step?: number;
  /** None if they are in a checkpoint. */
  vectors?: Part;
  /** The configuration's `tensor_shape`, if it has one. */
  shape: number[];
  metadata?: Part;
  sprite?: Part;
  /** The width and height of one picture of the sprite. */
  cell: number[];
}

export interface EmbeddingList {
  version: number;
  embeddings: Embedding[];
}

const isNumbers = (list: unknown) => Array.isArray(list) && list.every(Number.isInteger);
const isPart = (part: Part | undefined) => part === undefined || typeof part?.path === 'string';

function isEmbedding(one: Embedding | null): boolean {
  if (typeof one?.name !== 'string' || !Number.isFinite(one.step ?? 0)) return false;
  return isNumbers(one.shape) && isNumbers(one.cell) && [one.vectors, one.metadata, one.sprite].every(isPart);
}

export function decodeList(bytes: Uint8Array): Embedding[] {
  const { version, embeddings } = { ...(JSON.parse(new TextDecoder().decode(bytes)) as EmbeddingList) };
  if (version > LIST_VERSION) throw new Error('it is from a newer tensorpane; update to see its embeddings');
  if (!Array.isArray(embeddings) || !embeddings.every(isEmbedding)) throw new Error('it is no list of embeddings');
  return embeddings;
}

/** Where a path leads from a folder. Nothing if that is above the top. */
export function pathFrom(folder: string, path: string): string | undefined {
  const names = folder === '' ? [] : folder.split('/');
  for (const name of path.split('/')) {
    if (name === '..' && names.pop() === undefined) return undefined;
    if (!['', '.', '..'].includes(name)) names.push(name);
  }
  return names.join('/');
}
