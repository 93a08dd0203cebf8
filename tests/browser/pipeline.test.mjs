import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import axe from 'axe-core';
import { encodeModelProto } from '../../dist/index.js';
import { fixture, openViewer } from './support.mjs';

const snapshot = (name) => fixture(`pipelines/${name}`);
const facts = (name) => JSON.parse(readFileSync(snapshot(`${name}.json`)));

async function openPanel(t, source) {
  const page = await openViewer(t, source);
  await page.getByRole('tab', { name: 'Pipeline' }).click();
  return page.locator('tensorpane-pipeline');
}

function scratch(t) {
  const dir = mkdtempSync(join(tmpdir(), 'tensorpane-'));
  t.after(() => rmSync(dir, { recursive: true }));
  return dir;
}

const cells = (panel, table, row) =>
  panel.getByRole('table', { name: table }).getByRole('row', { name: row }).getByRole('cell');

test('the verdict, the graph and the table agree on the bottleneck, with the readers folded', async (t) => {
  const panel = await openPanel(t, { files: [snapshot('interleave_first_cycle.pb')] });
  await panel.getByRole('heading', { name: /^Map #6, in each of 18 readers, is the bottleneck/ }).waitFor();
  assert.match(await panel.getByRole('list', { name: 'Advice' }).innerText(), /num_parallel_calls=6/);
  assert.match(await panel.locator('svg .bottleneck').textContent(), /Map × 18/);
  assert.equal(await panel.locator('svg .node').count(), 9);
  const [share, time, , , , size] = await cells(panel, 'Nodes', /bottleneck/).allInnerTexts();
  assert.deepEqual([parseInt(share) > 90, time, size], [true, '20.8 ms', '64 KiB']);
  assert.match(await panel.locator('pre').last().innerText(), /get_model_proto/);
});

test('a slider predicts what was measured after that change, and Reset undoes it', async (t) => {
  const { fix } = facts('slow_sequential_map');
  const panel = await openPanel(t, { files: [snapshot('slow_sequential_map.pb')] });
  const estimate = panel.getByRole('status').filter({ hasText: 'estimated' });
  const gain = estimate.getByText('× as fast');
  await panel.getByRole('slider', { name: 'Map #4' }).fill(String(fix.parallelism));
  await gain.waitFor();
  assert.ok(Math.abs(parseFloat(await estimate.innerText()) / fix.measured.elements_per_second - 1) < 0.1);
  await panel.getByRole('button', { name: 'Reset' }).click();
  await gain.waitFor({ state: 'detached' });
  await panel.getByRole('button', { name: 'Try the advice' }).click();
  await gain.waitFor();
});

test('the headline has both gains, and the advice its lines; trying it enlarges the pool', async (t) => {
  const panel = await openPanel(t, { files: [snapshot('default-pool/map_sequential.pb')] });
  await panel.getByRole('heading', { name: /16× as fast if the work waits.* 2\.0× if it computes/ }).waitFor();
  assert.match(await panel.getByRole('group', { name: 'Python to paste' }).innerText(), /threadpool_size = 16\n/);
  const estimate = panel.getByRole('status').filter({ hasText: 'estimated' });
  await panel.getByRole('slider', { name: 'Map #5' }).fill('16');
  await estimate.getByText('on a full pool of 2 threads').waitFor();
  await panel.getByRole('button', { name: 'Try the advice' }).click();
  await estimate.getByText('16× as fast').waitFor();
  assert.equal(await panel.getByRole('slider', { name: 'Thread pool' }).inputValue(), '16');
});

test('on a phone, the lines to paste scroll and the advice stays on the screen', async (t) => {
  const viewport = { width: 360, height: 800 };
  const panel = await openPanel(t, { files: [snapshot('default-pool/map_16_calls.pb')], viewport });
  const { x, width } = await panel.getByRole('listitem').first().boundingBox();
  assert.ok(x + width < viewport.width, `the advice ends at ${x + width}`);
});

test('a pool that the snapshot does not show is assumed aloud, and can be set', async (t) => {
  const panel = await openPanel(t, { files: [snapshot('default-pool/interleave_8_calls_pool_16.pb')] });
  const assumed = panel.getByRole('heading', { name: /an assumed pool of 2 threads/ });
  await assumed.waitFor();
  const field = panel.getByRole('spinbutton', { name: 'Threads in the pool' });
  await field.fill('16');
  await field.press('Enter');
  await assumed.waitFor({ state: 'detached' });
  const rate = parseFloat(await panel.getByRole('status').filter({ hasText: 'estimated' }).innerText());
  assert.ok(Math.abs(rate / facts('default-pool/elements-per-second')['interleave_8_calls_pool_16.pb'] - 1) < 0.35);
  await panel.getByRole('button', { name: 'Use the default' }).click();
  await assumed.waitFor();
});

test("the budgets lead to TensorFlow's choices, beside the value in force", async (t) => {
  const panel = await openPanel(t, { files: [snapshot('autotuned_cpu_capped.pb')] });
  await panel.getByRole('slider', { name: 'RAM budget' }).fill('30');
  for (const cores of [2, 16]) {
    await panel.getByRole('slider', { name: 'CPU budget' }).fill(String(cores));
    const runs = facts('autotuned_cpu_capped').oracle.optimisations;
    const choices = ['MAX_PARALLELISM', 'HILL_CLIMB', 'GRADIENT_DESCENT', 'STAGE_BASED'].map((algorithm) => {
      const run = runs.find((r) => r.algorithm === algorithm && r.cpu_budget === cores && r.ram_budget === 2 ** 30);
      return run.values['3/parallelism'];
    });
    await panel.getByRole('row', { name: `ParallelMapV2 #3 parallelism 3 ${choices.join(' ')}` }).waitFor();
  }
});

test('the table sorts from the keyboard, and axe finds nothing serious', async (t) => {
  const panel = await openPanel(t, { files: [snapshot('unbatch.pb')] });
  const table = panel.getByRole('table', { name: 'Nodes' });
  const first = table.getByRole('rowheader').first();
  await first.filter({ hasText: 'ParallelMapV2 #3' }).waitFor();
  await table.getByRole('button', { name: 'Time per element' }).press('Enter');
  await first.filter({ hasText: 'ParallelMapV2 #5' }).waitFor();
  await table.getByRole('button', { name: 'Node' }).press('Enter');
  await first.filter({ hasText: 'BatchV2' }).waitFor();
  await table.getByRole('button', { name: 'Node' }).press('Enter');
  await first.filter({ hasText: 'Unbatch' }).waitFor();

  await panel.getByRole('table', { name: 'Optimisers' }).waitFor();
  await panel.page().evaluate(axe.source);
  const { violations } = await panel.evaluate((element) => globalThis.axe.run(element));
  assert.deepEqual(
    violations.filter(({ impact }) => impact === 'serious' || impact === 'critical'),
    [],
  );
});

test('a log directory offers its snapshots in any format, and not its saved model', async (t) => {
  const dir = scratch(t);
  mkdirSync(join(dir, 'run'));
  copyFileSync(snapshot('unbatch.pb'), join(dir, 'run/a.pb'));
  writeFileSync(join(dir, 'run/b.json'), JSON.stringify(facts('well_tuned').message));
  copyFileSync(snapshot('slow_sequential_map.pbtxt'), join(dir, 'run/c.pbtxt'));
  writeFileSync(join(dir, 'run/saved_model.pb'), Buffer.from('080112090a0722057365727665', 'hex'));
  const panel = await openPanel(t, { dir });
  const choice = panel.getByRole('combobox', { name: 'Snapshot' });
  await panel.getByRole('heading', { name: /^ParallelMapV2 #3 is the bottleneck/ }).waitFor();
  assert.deepEqual(await choice.getByRole('option').allTextContents(), ['run/a.pb', 'run/b.json', 'run/c.pbtxt']);
  await choice.selectOption('run/b.json');
  await panel.getByRole('heading', { name: /^The consumer is the bottleneck/ }).waitFor();
  await choice.selectOption('run/c.pbtxt');
  assert.match(await panel.getByRole('alert').innerText(), /^run\/c\.pbtxt: .*text format.*SerializeToString/);
});

test('a huge snapshot shows its heaviest nodes', async (t) => {
  const nodes = {};
  for (let id = 1; id <= 20_000; id++) {
    const counters = { numElements: 100, processingTime: id === 12_345 ? 1e12 : 1e6 };
    nodes[id] = {
      id,
      name: 'Map',
      nodeClass: 'KNOWN_RATIO',
      ratio: 1,
      inputs: id < 20_000 ? [id + 1] : [],
      ...counters,
    };
  }
  const file = join(scratch(t), 'deep.pb');
  writeFileSync(file, encodeModelProto({ nodes, output: 1 }));
  const panel = await openPanel(t, { files: [file] });
  await panel.getByText(/lighter nodes left out/).waitFor();
  assert.match(await panel.locator('svg .bottleneck').textContent(), /Map #12345/);
  assert.ok((await panel.locator('svg .node').count()) < 100);
});
