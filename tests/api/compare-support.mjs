// Model outputs as people save them, with NumPy's figures. fixtures/compare/make.py writes both.
import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';

const read = (name) => readFileSync(new URL(`../fixtures/compare/${name}`, import.meta.url));
const archive = Object.entries(unzipSync(read('layouts.zip')));

export const layouts = JSON.parse(read('expected.json'));

/** Bytes by path. */
export function filesOf(layout) {
  const own = archive.filter(([path]) => path.startsWith(`${layout}/`));
  return Object.fromEntries(own.map(([path, bytes]) => [path.slice(layout.length + 1), bytes]));
}
