// Imports modules that the package does not export, straight from the source.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundle, wholeWasm } from '../../scripts/bundle.mjs';
import { root } from '../../scripts/shell.mjs';

/** The exports of these modules of www/, named without their extension, from one bundle. */
export async function importSource(...modules) {
  const folder = mkdtempSync(join(tmpdir(), 'tensorpane-source-'));
  const outfile = join(folder, 'source.mjs');
  const contents = modules.map((name) => `export * from './${name}.js';`).join('\n');
  const stdin = { contents, resolveDir: join(root, 'www') };
  try {
    await bundle({ stdin, outfile, format: 'esm', minify: false, plugins: [wholeWasm] });
    return await import(pathToFileURL(outfile));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
