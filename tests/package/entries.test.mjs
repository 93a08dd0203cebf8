import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { expectedOf, logsOf } from '../api/cli-support.mjs';
import { install, newProject, root, run, userEnv, writeFiles } from './support.mjs';

const { project, tarball } = await install();
const tool = (name, ...args) => run(project, join(root, 'node_modules/.bin', name), args, userEnv);
const evaluate = async (code, ...flags) =>
  JSON.parse(await run(project, 'node', [...flags, '--input-type=module', '-e', code]));
const TAG = 'client_work/train/loss';
const losses = expectedOf('tff-fedavg')['fedavg/seed0'].scalars[TAG].values;

test('publint and are-the-types-wrong find nothing', async () => {
  assert.match(await tool('publint', 'run', tarball, '--strict'), /All good/);
  const files = ['tensorpane.wasm', 'tensorpane.html', 'worker.js'];
  assert.match(
    await tool('attw', tarball, '--profile', 'esm-only', '--exclude-entrypoints', ...files),
    /"tensorpane\/viewer"/,
  );
});

test("it installs alone, and holds no path of the builder's", () => {
  assert.deepEqual(
    readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.')),
    ['tensorpane'],
  );
  const dist = join(project, 'node_modules/tensorpane/dist');
  for (const name of readdirSync(dist).filter((name) => name !== 'types')) {
    const text = readFileSync(join(dist, name), 'latin1');
    assert.ok(!text.includes(root) && !text.includes(join(homedir(), '.c')), name);
  }
});

test('its types need no other package, and catch mistakes', async () => {
  const compilerOptions = { strict: true, noEmit: true, target: 'ES2022', module: 'NodeNext', types: [] };
  writeFiles(project, {
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['use.ts'] }),
    'use.ts': `
      import { type Logs, mean, meanAbsoluteError, openLogs } from 'tensorpane';
      import { createLogs } from 'tensorpane/node';
      import { init } from 'tensorpane/slim';
      import type { View } from 'tensorpane/viewer';
      import 'tensorpane/slim/viewer';
      await init({ wasm: 'tensorpane.wasm' });
      const logs: Logs = Math.random() ? createLogs() : await openLogs('logs/');
      export const values: Float64Array = (await logs.scalars('run', 'loss')).values;
      export const error: number = mean(meanAbsoluteError).update([1], [2]).finish();
      const pane = document.createElement('tensor-pane');
      pane.logs = document.createElement('tensor-chart').logs = logs;
      pane.view = { smoothing: 0.9 };
      pane.addEventListener('viewchange', (event) => event.detail.tab satisfies View['tab'] | undefined);
      // @ts-expect-error A promise is not logs.
      pane.logs = openLogs('logs/');
      // @ts-expect-error A tag is needed.
      await logs.scalars('run');`,
  });
  assert.equal(await tool('tsc'), '');
});

test("both elements have types in React's JSX, which do no harm where React has none", async () => {
  const app = newProject('jsx');
  const copy = (from, name) =>
    cpSync(join(from, 'node_modules', name), join(app, 'node_modules', name), { recursive: true });
  const check = (file) => {
    const compilerOptions = {
      strict: true,
      noEmit: true,
      target: 'ES2022',
      module: 'NodeNext',
      jsx: 'react-jsx',
      types: [],
    };
    writeFiles(app, { 'tsconfig.json': JSON.stringify({ compilerOptions, files: [file] }) });
    return run(app, join(root, 'node_modules/.bin/tsc'), [], userEnv);
  };
  writeFiles(app, {
    'plain.ts': `import 'tensorpane/viewer';`,
    'app.tsx': `
      import { useRef } from 'react';
      import { createLogs } from 'tensorpane';
      import type { TensorPaneElement } from 'tensorpane/viewer';
      const ref = useRef<TensorPaneElement>(null);
      export const right = [
        <tensor-pane key="a" ref={ref} logs={createLogs()} view={{ logY: true }} style={{ height: 600 }}
          onviewchange={(event) => event.detail.tab.length} />,
        <tensor-chart src="/runs/" tag="loss" smoothing={0.9} log-y className="wide" theme="dark" />,
      ];
      // @ts-expect-error There is no such theme.
      export const theme = <tensor-pane theme="blue" />;
      // @ts-expect-error A tag is needed.
      export const tag = <tensor-chart src="/runs/" />;`,
  });
  copy(project, 'tensorpane');
  copy(root, 'react');
  assert.equal(await check('plain.ts'), '');
  for (const name of ['@types/react', 'csstype']) copy(root, name);
  assert.equal(await check('app.tsx'), '');
});

test('Node opens a directory, and exits by itself', async () => {
  const values = await evaluate(`
    import { openLogs } from 'tensorpane/node';
    const logs = await openLogs(${JSON.stringify(logsOf('tff-fedavg'))});
    console.log(JSON.stringify([...(await logs.scalars('fedavg/seed0', '${TAG}')).values]));`);
  assert.deepEqual(values, losses);
  assert.match(
    await run(project, 'npx', ['--offline', 'tensorpane', 'inspect', logsOf('tff-fedavg')]),
    /^6 runs, 13 tags/m,
  );
});

for (const [entry, setUp] of Object.entries({
  tensorpane: '',
  'tensorpane/slim': `await api.init({ wasm: readFileSync(createRequire(process.cwd() + '/').resolve('tensorpane/tensorpane.wasm')) });`,
})) {
  test(`${entry} works in Node too`, async () => {
    const result = await evaluate(`
      import { readFileSync } from 'node:fs';
      import { createRequire } from 'node:module';
      import * as api from '${entry}';
      ${setUp}
      const logs = await api.openLogs({ path: 'a.csv', bytes: Buffer.from('step,loss\\n0,0.5\\n') });
      console.log(JSON.stringify([api.meanAbsoluteError([1, 5], [2, 2]), ...(await logs.scalars('a.csv', 'loss')).values]));
      await logs.close();`);
    assert.deepEqual(result, [2, 0.5]);
  });
}

test('importing any entry on a server does no harm', async () => {
  const added = await evaluate(`
    const before = new Set(Object.getOwnPropertyNames(globalThis));
    WebAssembly.Module = WebAssembly.compile = () => process.exit(3);
    for (const entry of ['', '/viewer', '/node', '/slim', '/slim/viewer']) await import('tensorpane' + entry);
    console.log(JSON.stringify(Object.getOwnPropertyNames(globalThis).filter((name) => !before.has(name))));`);
  // Lit counts its copies in globals of its own. A stand-in for the DOM would mislead other libraries.
  assert.deepEqual(
    added.filter((name) => !/^(lit|reactiveElement)/.test(name)),
    [],
  );
});
