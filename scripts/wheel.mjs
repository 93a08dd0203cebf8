// npm run wheel [-- FOLDER]: writes the Python wheel there, by default in build/wheel.
import { join, resolve } from 'node:path';
import { generated } from './generated.mjs';
import { ensurePythonTools } from './setup.mjs';
import { run } from './shell.mjs';

const [folder, ...extra] = process.argv.slice(2);
if (extra.length > 0 || folder === '' || folder?.startsWith('-')) {
  console.error('usage: npm run wheel -- FOLDER');
  process.exit(2);
}

await import('./build.mjs');

// npm runs a script in the checkout, wherever it was typed.
const target = folder ? resolve(process.env.INIT_CWD ?? '.', folder) : join(generated, 'wheel');
const python = join(ensurePythonTools('build'), 'python');
run(python, ['-m', 'hatchling', 'build', '--target', 'wheel', '--directory', target], {
  env: { ...process.env, TENSORPANE_BUILT: '1' },
});
