// What an import costs a user: the gzipped files that a bundler emits for it, before anything loads on demand.
import { build } from 'esbuild';
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { pkg } from './setup.mjs';
import { root } from './shell.mjs';

/** @param {string} program A module that imports the package by its name. */
export async function downloadSize(program) {
  const { metafile, outputFiles } = await build({
    absWorkingDir: root,
    stdin: { contents: program, resolveDir: root },
    outdir: 'measured',
    format: 'esm',
    bundle: true,
    splitting: true,
    minify: true,
    metafile: true,
    write: false,
    logLevel: 'error',
  });
  const needed = new Set(['measured/stdin.js']);
  for (const file of needed) {
    for (const { path, kind } of metafile.outputs[file].imports) {
      if (kind === 'import-statement') needed.add(path);
    }
  }
  const paths = [...needed].map((file) => resolve(root, file));
  const files = outputFiles.filter(({ path }) => paths.includes(path));
  return files.reduce((sum, { contents }) => sum + gzipSync(contents, { level: 9 }).length, 0);
}

export async function checkBudgets() {
  for (const [program, budget] of Object.entries(pkg.gzipBudgets)) {
    const size = await downloadSize(program);
    console.error(`${String(size).padStart(6)} bytes gzipped, of ${budget}: ${program}`);
    if (size > budget) throw new Error('That is over its budget in pkg.json.');
  }
}
