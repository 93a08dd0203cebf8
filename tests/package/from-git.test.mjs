import assert from 'node:assert/strict';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { logsOf } from '../api/cli-support.mjs';
import { committedCopy, newProject, root, run, scratch, userEnv } from './support.mjs';

test('installed from a git URL, it builds itself and runs', async () => {
  const url = await committedCopy();

  // Other people's crates need not be compiled again. Ours is, since its files are newer.
  const [built, target] = [process.env.CARGO_TARGET_DIR ?? join(root, 'target'), join(scratch, 'target')];
  for (const name of ['wasm', 'wasm32-unknown-unknown/wasm'].filter((name) => existsSync(join(built, name))))
    cpSync(join(built, name), join(target, name), { recursive: true, preserveTimestamps: true });

  const project = newProject('project');
  const flags = ['--prefer-offline', '--no-audit', '--no-fund'];
  await run(project, 'npm', ['install', ...flags, url], {
    ...userEnv,
    CARGO_TARGET_DIR: target,
  });

  assert.match(
    await run(project, 'npx', ['--offline', 'tensorpane', 'inspect', logsOf('tff-fedavg')]),
    /^6 runs, 13 tags/m,
  );
  const code = `import { meanAbsoluteError } from 'tensorpane'; console.log(meanAbsoluteError([1, 5], [2, 2]));`;
  assert.equal(await run(project, 'node', ['--input-type=module', '-e', code]), '2\n');
  assert.ok(existsSync(join(project, 'node_modules/tensorpane/dist/types/viewer.d.ts')));
});
