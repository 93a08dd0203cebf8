// The modules that the build writes for the TypeScript to import.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from './shell.mjs';

export const generated = join(root, 'build');

/** The wasm module that has every feature. */
export const WHOLE = 'whole';

/** For a quick build while working on the Rust: only the whole module is compiled, and every bundle uses it. */
export const oneWasm = Boolean(process.env.TENSORPANE_ONE_WASM);

/**
 * Writes build/PATH.js, which exports one string, and its declaration.
 * @param {string} path
 * @param {string} name
 * @param {string} text
 */
export function writeString(path, name, text) {
  const stem = join(generated, path);
  mkdirSync(dirname(stem), { recursive: true });
  writeFileSync(`${stem}.js`, `export const ${name} = ${JSON.stringify(text)};\n`);
  writeFileSync(`${stem}.d.ts`, `export const ${name}: string;\n`);
}
