/** A folder's embeddings, as a report lists them; see `protocol/embeddings.ts`. */
import type { FileFormat } from './file-format.js';

export const embeddings: FileFormat = {
  name: 'embeddings',
  role: 'attachment',
  isNamed: ({ name }) => name.endsWith('.tensorpane-embeddings'),
};
