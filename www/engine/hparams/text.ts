/** The text of a settings file. */
import { logsCore } from '../../core/logs.js';
import { readRange } from '../../sources/bytes.js';
import type { Entry } from '../../sources/origin.js';

const MAX_BYTES = 1 << 20;

export interface SettingsText {
  text: string;
  /** The file is over the limit, and the text is only its start. */
  isCut: boolean;
}

export async function readSettingsText({ location, size }: Entry): Promise<SettingsText> {
  // One byte more shows that the file is over the limit.
  const bytes = await readRange(location, 0, Math.min(size, MAX_BYTES + 1));
  return { text: logsCore().textOfFile(bytes), isCut: bytes.length > MAX_BYTES };
}
