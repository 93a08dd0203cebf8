/** `--view FILE` */
import { readFile } from 'node:fs/promises';
import { compactView, type View, viewOfFile } from '../viewer/model/view.js';
import type { Options } from './options.js';

export async function givenView({ view: path }: Options): Promise<Partial<View> | undefined> {
  return path === undefined ? undefined : compactView(viewOfFile(path, new TextDecoder().decode(await readFile(path))));
}
