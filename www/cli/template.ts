import { readFile } from 'node:fs/promises';
import { configurePage, type PageConfig } from '../export/document.js';

/** The standalone page, which the build puts beside the command. */
export const pageTemplate = (): Promise<string> => readFile(new URL('tensorpane.html', import.meta.url), 'utf8');

export const pageWith = async (config: PageConfig): Promise<string> =>
  configurePage(await pageTemplate(), config).join('');
