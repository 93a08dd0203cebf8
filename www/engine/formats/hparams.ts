/** Lightning's `hparams.yaml`. */
import { readSettingsText } from '../hparams/text.js';
import type { FileFormat } from './file-format.js';

export const hparams: FileFormat = {
  name: 'hparams',
  role: 'settings',
  isNamed: ({ name }) => /^hparams\.ya?ml$/i.test(name),
  async read(file) {
    const { parseSettings } = await import('../hparams/read.js');
    // A link may lead to any file.
    const mayQuote = file.linkedTo === undefined;
    return { hparams: await parseSettings(await readSettingsText(file), { syntax: 'yaml', mayQuote }) };
  },
};
