// Runs the `js` blocks of the documentation. Examples that need a browser are marked `html`, `jsx` or `ts`.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { finished, fixture } from './cli-support.mjs';

const root = new URL('../../', import.meta.url);
const pages = ['README.md', ...readdirSync(new URL('docs', root)).map((name) => `docs/${name}`)];

/** Where a page's examples find their files. The others are run among the corpus's log directories. */
const FOLDERS = {
  'README.md': '../..',
  'docs/tensors.md': 'vectors/samples',
  'docs/statistics.md': 'vectors/samples',
  'docs/boosted-trees.md': 'vectors/samples',
  'docs/compare-and-splits.md': 'vectors/samples',
  'docs/pipelines.md': 'pipelines',
};

for (const page of pages.filter((name) => name.endsWith('.md'))) {
  const text = readFileSync(new URL(page, root), 'utf8');
  for (const { 1: code, index } of text.matchAll(/^```js\n([^]*?)^```/gm)) {
    test(`${page}:${text.slice(0, index).split('\n').length}`, async () => {
      // The folder is inside the package, so "tensorpane" resolves to this build.
      const cwd = fixture(FOLDERS[page] ?? 'corpus/logs');
      const result = await finished(
        spawn(process.execPath, ['--input-type=module', '-e', code], { cwd, timeout: 60_000 }),
      );
      assert.equal(result.code, 0, result.stderr);
    });
  }
}
