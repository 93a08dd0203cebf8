// Runs the Python tests beside this file against the installed wheel.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { installBesideJupyter, newFolder, root, run } from './support.mjs';

const { env } = await installBesideJupyter();
const folder = join(root, 'tests/python');

for (const name of readdirSync(folder).filter((name) => /^test_.*\.py$/.test(name))) {
  test(name, async (t) => {
    const flags = ['--quiet', '-p', 'no:cacheprovider', '--basetemp', join(newFolder('pytest'), name)];
    const printed = await run(newFolder('elsewhere'), 'python', ['-m', 'pytest', ...flags, join(folder, name)], env);
    const summary = printed.trim().split('\n').at(-1);
    assert.match(summary, /^\d+ passed in/);
    t.diagnostic(summary);
  });
}
