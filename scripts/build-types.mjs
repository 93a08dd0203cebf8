// Writes the type declarations into dist/types/.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { generated } from './generated.mjs';
import { pkg } from './setup.mjs';
import { root, run } from './shell.mjs';

/**
 * Keeps only the declarations that the entries' types refer to. Imports for an effect alone go, since they would bring
 * in the elements' classes, and with them Lit, which users do not install.
 */
export function buildTypes() {
  const all = join(generated, 'types');
  rmSync(all, { recursive: true, force: true });
  run(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.types.json', '--outDir', all]);
  const libraries = Object.keys(pkg.entries).filter((name) => name !== 'cli');
  const wanted = new Set(libraries.map((name) => `${name}.d.ts`));
  for (const path of wanted) {
    // A declaration that is written by hand is not emitted.
    const from = existsSync(join(all, path)) ? all : join(root, 'www');
    const text = readFileSync(join(from, path), 'utf8').replace(/^import '.*';\n/gm, '');
    for (const [, target] of text.matchAll(/(?:from |import\()['"](\..*?)\.js['"]/g)) {
      wanted.add(join(dirname(path), `${target}.d.ts`));
    }
    const file = join(root, 'dist/types', path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
}
