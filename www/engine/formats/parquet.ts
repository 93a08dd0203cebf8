/** Parquet tables of metrics, long or wide, in one file or in partitions. */
import { pagingTools } from '../paging/tools.js';
import type { FileFormat } from './file-format.js';

/** The first field of a page's header, or of the footer. */
const THRIFT_INTEGER = 0x15;

const reader = () => import('../parquet/open.js');

export const parquet: FileFormat = {
  name: 'parquet',
  role: 'log',
  usesStepColumn: true,
  oftenCopies: true,
  isNamed: ({ name }) => /\.parquet$/i.test(name),
  // A table in text may begin with these letters too, but not with a control character after them.
  startsLike: (head) => String.fromCharCode(...head.subarray(0, 4)) === 'PAR1' && head[4] === THRIFT_INTEGER,
  columns: {
    examine: async (file, stepColumn) => (await reader()).examine(file, stepColumn, pagingTools()),
    open: async (file, context) => (await reader()).open(file, context, pagingTools()),
  },
};
