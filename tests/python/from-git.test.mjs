import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { which } from '../../scripts/shell.mjs';
import { logsOf } from '../api/cli-support.mjs';
import { committedCopy } from '../package/support.mjs';
import { envWith, newEnvironment, newFolder, pins, run, scratch } from './support.mjs';

test('pip installs it from a git URL, with no Node on PATH', async () => {
  // The npm package's test of this compiles the Rust. Here it has been compiled, and the rest is built.
  const url = await committedCopy(['build', ':!build/js.stamp', ':!build/python', ':!build/mypy', ':!build/ruff']);
  const tools = newFolder('tools');
  for (const name of ['git', 'sh']) symlinkSync(which(name), join(tools, name));
  const bin = await newEnvironment('from-git');
  await run(scratch, 'pip', ['install', '--quiet', '--constraint', pins, url], envWith(`${bin}:${tools}`));

  assert.match(await run(scratch, 'tensorpane', ['inspect', logsOf('tff-fedavg')], envWith(bin)), /^6 runs, 13 tags/m);
  const program = 'import sys, tensorpane; tensorpane.show(sys.argv[1]); print(tensorpane.runs(sys.argv[1]).num_rows)';
  assert.equal(await run(scratch, 'python', ['-c', program, logsOf('tff-fedavg')], envWith(bin)), '6\n');
});
