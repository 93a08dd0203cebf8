/** Lightning's `hparams.yaml`. */
import { parseSettings } from '../hparams/read.js';
import { readSettingsText } from '../hparams/text.js';
import type { FileFormat } from './file-format.js';

export const hparams: FileFormat = {
  name: 'hparams',
  role: 'settings',
  isNamed: ({ name }) => /^hparams\.ya?ml$/i.test(name),
  async read(file) {
    return { hparams: await parseSettings(await readSettingsText(file), { syntax: 'yaml', mayQuote: true }) };
  },
};
