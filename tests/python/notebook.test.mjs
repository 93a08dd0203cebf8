// The installed wheel's widget, in a real JupyterLab and Jupyter Notebook.
import assert from 'node:assert/strict';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { log, range, scalars } from '../browser/made-logs.mjs';
import {
  button,
  card,
  corpus,
  downloaded,
  eventually,
  expectTrueValues,
  exportChart,
  fixture,
  hasLines,
  newPage,
  openTab,
} from '../browser/support.mjs';
import { openNotebook, startJupyter } from './jupyter.mjs';
import { installBesideJupyter, newFolder, root } from './support.mjs';

const { env } = await installBesideJupyter();
const server = await startJupyter(newFolder('notebooks'), env);
after(() => server.stop());

const LOSSES = { canary_a: (step) => 8 / (step + 1), canary_b: (step) => 1 + step / 64 };
const VALUES = Object.fromEntries(Object.entries(LOSSES).map(([run, at]) => [run, range(50, at)]));
for (const [run, at] of Object.entries(LOSSES)) {
  log(join(server.folder, 'runs'), run, scalars(range(50), { 'train/loss': at, 'val/secret_score': () => 0.123456 }));
}

const SHOW = 'import tensorpane\nviewer = tensorpane.show("runs", {"tab": "tag:train"})\nviewer';
const NODES = '[one.pid for one in __import__("psutil").Process().children(recursive=True)]';

/** It keeps the kernel busy until `release` makes a file, and meanwhile logs a new run. */
const training = (name) => `import os, time
os.makedirs("${name}/new")
with open("${name}/new/metrics.csv", "w", buffering=1) as file:
    file.write("step,loss\\n")
    step = 0
    while not os.path.exists("${name}.stop"):
        file.write(f"{step},{1 / (step + 1)}\\n")
        step += 1
        busy = time.time()
        while time.time() - busy < 0.05: pass`;
const release = (name) => writeFileSync(join(server.folder, `${name}.stop`), '');
const pointsIn = async (page, chart) =>
  String(await exportChart(page, chart, 'CSV'))
    .trim()
    .split('\n').length - 1;

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    if (error.code === 'ESRCH') return false;
    throw error;
  }
}

async function open(t, name, cells, host) {
  // Jupyter Notebook has errors of its own as it starts. Our scripts come from blobs.
  const isOurs = (stack) => !/^\s+at .*\/static\/notebook\//.test(stack.split('\n')[1]);
  const page = await newPage(t, `${server.origin}/api`, { viewport: { width: 1400, height: 1100 }, isOurs });
  return { page, notebook: await openNotebook(server, page, name, cells, host) };
}

for (const host of ['lab', 'notebook']) {
  test(`${host}: a cell shows the true values, and no request leaves the kernel's channel`, async (t) => {
    const { page, notebook } = await open(t, `values-${host}`, [SHOW], host);
    const asked = [];
    page.on('request', (request) => asked.push(new URL(request.url())));
    await notebook.run(0);
    await hasLines(card(page, 'train/loss'), 2);
    await expectTrueValues(page, card(page, 'train/loss'), VALUES);
    const isJupyters = ({ protocol, pathname }) => protocol === 'blob:' || /^\/(api|lab|static)\//.test(pathname);
    assert.deepEqual(asked.filter((url) => !isJupyters(url)).map(String), []);
  });

  test(`${host}: it follows a run that a later cell is training, in a folder that did not exist`, async (t) => {
    const name = `live-${host}`;
    const cells = [`%load_ext tensorpane\n%tensorpane --logdir ${name} --reload_interval 0.5`, training(name)];
    const { page, notebook } = await open(t, name, cells, host);
    t.after(() => release(name));
    await notebook.command('notebook:run-all-cells');
    const chart = card(page, 'loss');
    await hasLines(chart, 1);
    const before = await pointsIn(page, chart);
    await eventually(
      () => pointsIn(page, chart),
      (points) => points > before + 20,
    );
    // A server culls a kernel that seems idle.
    const state = async () => (await notebook.kernelOnServer()).execution_state;
    assert.equal(await state(), 'busy');

    await notebook.command('notebook:interrupt-kernel');
    await eventually(state, 'idle');
    await eventually(
      () => pointsIn(page, chart),
      await notebook.valueOf(`len(open("${name}/new/metrics.csv").readlines()) - 1`),
    );
    assert.equal(await page.getByRole('alert').filter({ hasText: 'again' }).count(), 0);
  });
}

test('a kernel that cannot answer during a cell says so, and catches up', async (t) => {
  log(join(server.folder, 'blocked'), 'old', scalars(range(5), { loss: () => 1 }));
  const cells = [
    // As with ipykernel 6.
    'import tensorpane._busy_kernel as busy\nbusy.NEEDED = ["absent"]',
    'import tensorpane\ntensorpane.show("blocked", reload_interval=0.5)',
    training('blocked'),
  ];
  const { page, notebook } = await open(t, 'blocked', cells);
  t.after(() => release('blocked'));
  await notebook.run(0);
  await notebook.run(1);
  await hasLines(card(page, 'loss'), 1);
  await notebook.start(2);
  await page.getByText('The kernel is busy').waitFor();
  release('blocked');
  await hasLines(card(page, 'loss'), 2);
  await page.getByText('The kernel is busy').waitFor({ state: 'detached' });
});

test('the view goes both ways, and typing in the viewer is no shortcut of Jupyter', async (t) => {
  const { page, notebook } = await open(t, 'view', [SHOW, 'viewer.view = {"tab": "tag:val", "hidden": ["canary_a"]}']);
  await notebook.run(0);
  await button(page, 'Log y').click();
  await eventually(() => notebook.valueOf('[viewer.view["logY"], viewer.view["tab"]]'), [true, 'tag:train']);
  await page.getByPlaceholder('Search tags').click();
  await page.keyboard.type('dd abm x00');
  await eventually(() => notebook.valueOf('viewer.view["search"]'), 'dd abm x00');
  assert.equal(await page.locator('.jp-Notebook .jp-CodeCell').count(), 2);

  await notebook.run(1);
  await hasLines(card(page, 'val/secret_score'), 1);
  assert.equal(await button(page, 'Log y').getAttribute('aria-pressed'), 'false');

  await notebook.valueOf('setattr(viewer, "view", {"smoothing": 7})');
  await page.getByText('was reset: smoothing').waitFor();
  await eventually(() => notebook.valueOf('viewer.view["smoothing"]'), 'auto');
});

test('the saved notebook has none of the logs, even with the state of its widgets', async (t) => {
  const { page, notebook } = await open(t, 'saved', [SHOW]);
  await notebook.run(0);
  await hasLines(card(page, 'train/loss'), 2);
  await openTab(page, 'val');
  await hasLines(card(page, 'val/secret_score'), 2);
  await eventually(() => notebook.valueOf('viewer.view["tab"]'), 'tag:val');
  const saved = await notebook.save();
  assert.match(saved, /widget-state/);
  assert.doesNotMatch(saved, /canary|secret_score|0\.12345/);
  assert.ok(saved.length < 12_000, `${saved.length} bytes`);
});

test('a reloaded page shows it again, on the same view', async (t) => {
  const { page, notebook } = await open(t, 'reloaded', [SHOW]);
  await notebook.run(0);
  await openTab(page, 'val');
  await eventually(() => notebook.valueOf('viewer.view["tab"]'), 'tag:val');
  await notebook.save();
  await page.reload();
  await hasLines(card(page, 'val/secret_score'), 2);
});

test('no process outlasts its output, its widget or its kernel', async (t) => {
  const { page, notebook } = await open(t, 'processes', [SHOW, 'viewer.close()', 'viewer']);
  const onlyNode = async (other) => {
    await hasLines(card(page, 'train/loss'), 2);
    const isOne = (pids) => pids.length === 1 && pids[0] !== other;
    return (await eventually(() => notebook.valueOf(NODES), isOne))[0];
  };
  await notebook.run(0);
  const first = await onlyNode();
  await notebook.run(0);
  const second = await onlyNode(first);

  await notebook.command('notebook:clear-all-cell-outputs');
  await eventually(() => isRunning(second), false);
  await notebook.run(2);
  const third = await onlyNode(second);

  await notebook.run(1);
  assert.equal(isRunning(third), false);
  await page.locator('tensor-pane').waitFor({ state: 'detached' });

  await notebook.run(0);
  const fourth = await onlyNode(third);
  await notebook.kernel('restartKernel');
  await eventually(() => isRunning(fourth), false);
  await page.getByText(/The kernel has stopped.*Run this cell again/).waitFor();
});

test('a process that is killed is reported', async (t) => {
  const { page, notebook } = await open(t, 'killed', [SHOW]);
  await notebook.run(0);
  await hasLines(card(page, 'train/loss'), 2);
  process.kill((await notebook.valueOf(NODES))[0], 'SIGKILL');
  await page.getByText(/signal 9.*Run this cell again/).waitFor();
  await hasLines(card(page, 'train/loss'), 2);
});

test('one widget in two cells goes on in the one that stays', async (t) => {
  const { page, notebook } = await open(t, 'twice', [SHOW, 'viewer']);
  await notebook.run(0);
  await notebook.run(1);
  await hasLines(card(notebook.cell(1), 'train/loss'), 2);
  await notebook.select(0);
  await notebook.command('notebook:clear-cell-output');
  await eventually(() => page.locator('tensor-pane').count(), 1);
  // The notebook is still closing the gap, and a click is lost if the tab moves between its press and its release.
  await page.getByRole('tab', { name: 'val', exact: true }).press('Enter');
  await page.getByRole('tab', { name: 'val', selected: true }).waitFor();
  await hasLines(card(page, 'val/secret_score'), 2);
});

test('images, panels, a long export and another step column come through the kernel', async (t) => {
  const folder = join(server.folder, 'kinds');
  t.after(() => rmSync(folder, { recursive: true }));
  cpSync(corpus('pytorch'), folder, { recursive: true });
  for (const name of ['digits-float.npz', 'digits-quantized.npz'])
    cpSync(fixture(`vectors/samples/${name}`), join(folder, name));
  const noise = (step) => Math.sin(step * step);
  const rows = range(200_000, (step) => `${step},${2 * step},${noise(step)}\n`);
  writeFileSync(join(folder, 'long.csv'), `step,tokens,noise\n${rows.join('')}`);
  const cells = [
    'import tensorpane\nviewer = tensorpane.show("kinds", {"search": ".", "kind": "image"})\nviewer',
    'viewer.view = {"tab": "compare"}',
    'viewer.view = {"search": "^noise$", "stepColumn": "tokens", "solo": ["long.csv"]}',
  ];
  const { page, notebook } = await open(t, 'kinds', cells);
  await notebook.run(0);
  await eventually(
    () =>
      page
        .locator('tensor-pane img')
        .first()
        .evaluate((image) => image.naturalWidth > 0),
    true,
  );
  await notebook.run(1);
  await page.locator('tensorpane-compare table').first().waitFor();
  await notebook.run(2);
  await hasLines(card(page, 'noise'), 1);
  const lastRow = async () => {
    await button(page.locator('tensor-pane'), 'Export').click();
    const csv = await downloaded(page, () => button(page, 'CSV').click());
    const lines = String(csv).trim().split('\n');
    return [lines.length - 1, lines.at(-1)];
  };
  await eventually(lastRow, [200_000, `long.csv,noise,399998,,${noise(199_999)},false`]);
});

test("it takes the notebook's theme", async (t) => {
  const { page, notebook } = await open(t, 'theme', [SHOW]);
  await notebook.run(0);
  for (const theme of ['Dark', 'Light']) {
    await notebook.command('apputils:change-theme', { theme: `JupyterLab ${theme}` });
    await eventually(() => page.locator('tensor-pane').getAttribute('theme'), theme.toLowerCase());
  }
});

test('the example notebook shows its runs as they train', async (t) => {
  cpSync(join(root, 'examples/notebook.ipynb'), join(server.folder, 'example.ipynb'));
  const { page, notebook } = await open(t, 'example');
  await notebook.command('notebook:run-all-cells');
  await notebook.untilRun();
  assert.doesNotMatch(await notebook.save(), /"output_type": "error"/);
  await notebook.cell(2).scrollIntoViewIfNeeded();
  await hasLines(notebook.cell(2).locator('[data-lines]').first(), 6);
  assert.equal(await page.getByRole('alert').filter({ hasText: 'again' }).count(), 0);
});
