/** The settings that training scripts save beside their logs. */
import { dirName } from '../../base/paths.js';
import { baseName } from '../../sources/origin.js';
import { readSettingsText } from '../hparams/text.js';
import type { FileFormat } from './file-format.js';

/** What the command sends in place of a folder's settings files: their values, without secrets. */
export const CLEANED_SETTINGS = 'cleaned-settings.yaml';

/** Of several in one folder, the first counts. */
const NAMES = [CLEANED_SETTINGS, 'config.json', 'config.yaml', 'params.json', 'args.yaml'];

function plainName(path: string): string {
  const name = baseName(path).toLowerCase();
  return name.replace(/\.gz$/, '').replace(/\.yml$/, '.yaml');
}

const isJson = (path: string) => plainName(path).endsWith('.json');
const isHydras = (path: string) => baseName(dirName(path)) === '.hydra';

export const config: FileFormat = {
  name: 'config',
  role: 'settings',
  isPrivate: true,
  isNamed: ({ name, gunzipped = false }) => NAMES.includes(plainName(name)) && (gunzipped || !/\.gz$/i.test(name)),
  folderOf: (path) => dirName(isHydras(path) ? dirName(path) : path),
  rankOf: (path) => 1 + NAMES.indexOf(plainName(path)) + (isHydras(path) ? NAMES.length : 0),
  async mayBeLog(file) {
    if (!isJson(file.path)) return false;
    const { holdsRows } = await import('../hparams/json.js');
    return holdsRows((await readSettingsText(file)).text);
  },
  async read(file) {
    const { parseSettings } = await import('../hparams/read.js');
    const syntax = isJson(file.path) ? 'json' : 'yaml';
    return { hparams: await parseSettings(await readSettingsText(file), { syntax, mayQuote: false }) };
  },
};
