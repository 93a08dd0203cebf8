/** Lightning's `hparams.yaml`. */
import { logsCore } from '../../core/logs.js';
import { readRange } from '../../sources/bytes.js';
import type { FileFormat } from './file-format.js';

const MAX_BYTES = 1 << 20;

export const hparams: FileFormat = {
  name: 'hparams',
  role: 'settings',
  isNamed: ({ name }) => /^hparams\.ya?ml$/i.test(name),
  async read({ location, size }) {
    const { parseHparams } = await import('../hparams/read.js');
    // One byte more shows that the file is over the limit.
    const bytes = await readRange(location, 0, Math.min(size, MAX_BYTES + 1));
    return { hparams: parseHparams(bytes, MAX_BYTES, logsCore().textOfFile) };
  },
};
