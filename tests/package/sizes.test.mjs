// Users pay for what they import: what each bundler emits for it is within its budget, and still works.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import * as vite from 'vite';
import webpack from 'webpack';
import { downloadSize } from '../../scripts/budgets.mjs';
import { pkg } from '../../scripts/setup.mjs';
import { install, writeFiles } from './support.mjs';

const { project } = await install();
const ONE_FUNCTION = 90_000;

test('no function but those that open logs costs more than the budget for one', async () => {
  const names = Object.keys(await import('tensorpane')).filter((name) => !/^(open|create)Logs$/.test(name));
  assert.ok(names.length > 30);
  for (const name of names) {
    const size = await downloadSize(`export { ${name} } from 'tensorpane'`);
    assert.ok(size <= ONE_FUNCTION, `${name} costs ${size} bytes`);
  }
});

/** Each gives the files that load before anything is asked for, with the entry first. */
const BUNDLERS = {
  async Vite(folder) {
    const rollupOptions = { input: join(folder, 'main.js'), preserveEntrySignatures: 'strict' };
    const build = { rollupOptions, modulePreload: false };
    const { output } = await vite.build({ root: folder, configFile: false, logLevel: 'error', build });
    const needed = new Set([output.find(({ isEntry }) => isEntry).fileName]);
    for (const name of needed) {
      for (const imported of output.find(({ fileName }) => fileName === name).imports) needed.add(imported);
    }
    return [...needed].map((name) => join(folder, 'dist', name));
  },
  async webpack(folder) {
    const output = { path: join(folder, 'out'), filename: 'main.js', module: true, library: { type: 'module' } };
    const options = { mode: 'production', context: folder, entry: './main.js', experiments: { outputModule: true } };
    const stats = await promisify(webpack)({ ...options, output });
    assert.deepEqual(stats.toJson('errors-only').errors, []);
    return [join(folder, 'out/main.js')];
  },
};

/** With no `init()` and no `await`, except where the function itself is asynchronous. */
const USES = {
  meanAbsoluteError: (measure) => assert.equal(measure([1, 5], [2, 2]), 2),
  extractAndRewrapMetrics: (rewrap) => assert.deepEqual(rewrap({ a: 1 }, { path: ['a'] }), { model_metrics: 1 }),
  analyzePipeline: (analyze) => assert.throws(() => analyze(Uint8Array.of(0xff)), { code: /SNAPSHOT|MODEL/ }),
  async openLogs(openLogs) {
    const logs = await openLogs([
      { path: 'run/a.csv', bytes: Buffer.from('step,loss\n0,0.5\n') },
      { path: 'run/hparams.yaml', bytes: Buffer.from('lr: 0.25\n') },
    ]);
    const { values } = await logs.scalars('run/a.csv', 'loss');
    assert.deepEqual([[...values], await logs.hparams('run/a.csv')], [[0.5], { lr: 0.25 }]);
    await logs.close();
  },
};

for (const [bundler, bundle] of Object.entries(BUNDLERS)) {
  for (const [i, [program, budget]] of Object.entries(pkg.gzipBudgets).entries()) {
    test(`${bundler}: ${program}`, async (t) => {
      const files = await bundle(writeFiles(join(project, `size-${bundler}-${i}`), { 'main.js': program }));
      const size = files.reduce((sum, file) => sum + gzipSync(readFileSync(file), { level: 9 }).length, 0);
      t.diagnostic(`${size} bytes gzipped`);
      assert.ok(size <= budget, `${size} bytes`);
      const name = /\{ (\w+) \}/.exec(program)?.[1];
      if (name) await USES[name]((await import(pathToFileURL(files[0])))[name]);
      else assert.match(readFileSync(files[0], 'utf8'), /tensor-pane/);
    });
  }
}
