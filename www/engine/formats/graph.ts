/** A model's graph, as a report holds it; see `protocol/graph-paths.ts`. */
import type { FileFormat } from './file-format.js';

export const graph: FileFormat = {
  name: 'graph',
  role: 'attachment',
  isNamed: ({ name }) => name.endsWith('.tensorpane-graph'),
};
