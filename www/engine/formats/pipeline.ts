/** Snapshots of a tf.data pipeline: a `ModelProto` in binary, JSON or text. */
import { logsCore } from '../../core/logs.js';
import type { FileFormat } from './file-format.js';

export const pipeline: FileFormat = {
  name: 'pipeline',
  role: 'attachment',
  startsLike: (head) => logsCore().startsLikeSnapshot(head),
};
