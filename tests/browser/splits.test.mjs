import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { unzipSync, zipSync } from 'fflate';
import { readNpz, writeNpy } from '../../dist/index.js';
import { eventually, fixture, openViewer, scratch } from './support.mjs';

const BATCH = fixture('vectors/samples/boosting-batch.npz');

async function openSplits(t, files) {
  const page = await openViewer(t, { files });
  await page.getByRole('tab', { name: 'Splits' }).click();
  return page.locator('tensorpane-splits');
}

/** The text of each cell in a table's body. */
async function cellsOf(table) {
  await table.waitFor();
  return (await table.locator('tbody tr').allInnerTexts()).map((row) => row.trim().split(/\s*\t\s*/));
}

test("each node shows TensorFlow's best split, at the head of its features", async (t) => {
  const panel = await openSplits(t, [BATCH]);
  const expected = readNpz(readFileSync(fixture('vectors/samples/boosting-expected.npz')));
  const splits = Array.from(expected.node_ids.data, (node, i) => ({
    node: String(node),
    feature: String(expected.feature_dimensions.data[i]),
    threshold: expected.thresholds.data[i],
    missing: expected.default_left.data[i] ? 'left' : 'right',
    gain: String(Number(expected.gains.data[i].toPrecision(5))),
  }));
  assert.deepEqual(
    (await cellsOf(panel.getByRole('table', { name: 'Nodes' }))).map(([node, , rule, gain]) => [node, rule, gain]),
    splits.map(({ node, feature, threshold, gain }) => [node, `f${feature} ≤ ${threshold}`, gain]),
  );

  const { node, feature, threshold, missing, gain } = splits.at(-1);
  await panel.getByRole('button', { name: `Node ${splits[0].node}`, exact: true }).press('End');
  await panel.getByRole('heading', { name: `Feature ${feature} in node ${node}` }).waitFor();
  const ranked = await cellsOf(panel.getByRole('table', { name: 'Features by gain' }));
  assert.deepEqual(ranked[0], [feature, `best ≤ ${threshold}`, missing, gain]);
  assert.ok(ranked.every((row, i) => i === 0 || Number(row[3]) <= Number(ranked[i - 1][3])));
  for (const statistic of ['Gradient', 'Hessian']) {
    await panel.getByRole('img', { name: `${statistic} by bucket, split after bucket ${threshold}` }).waitFor();
    await panel.getByRole('img', { name: `${statistic} of missing values` }).waitFor();
  }

  await panel.getByRole('button', { name: `Feature ${ranked[1][0]}`, exact: true }).click();
  await panel.getByRole('heading', { name: `Feature ${ranked[1][0]} in node ${node}` }).waitFor();
});

test('regularisation changes the gains', async (t) => {
  const panel = await openSplits(t, [BATCH]);
  // No node's gradients sum to 1000, so this l1 makes every leaf 0.
  await panel.getByRole('slider', { name: 'L1' }).press('End');
  await panel.getByText(/No split has a positive gain, so node \d+ stays a leaf/).waitFor();
  assert.equal(await panel.getByText(/^best/).count(), 0);
  await panel.getByRole('spinbutton', { name: 'Min. node weight' }).fill('1e6');
  await panel.getByRole('spinbutton', { name: 'Min. node weight' }).press('Enter');
  await panel.getByText('This node has no split').waitFor();
});

test('gradients and hessians may be vectors, and a batch that is added is shown', async (t) => {
  const path = join(scratch(t), 'vectors.npz');
  const { gradients, hessians } = readNpz(readFileSync(BATCH));
  const vector = (column) => writeNpy({ ...column, shape: [column.data.length] });
  const vectors = { 'gradients.npy': vector(gradients), 'hessians.npy': vector(hessians) };
  writeFileSync(path, zipSync({ ...unzipSync(readFileSync(BATCH)), ...vectors }));

  const panel = await openSplits(t, [BATCH]);
  const nodes = panel.getByRole('table', { name: 'Nodes' });
  const expected = await cellsOf(nodes);
  await panel.page().locator('#files').setInputFiles(path);
  await eventually(() => panel.getByRole('combobox', { name: 'Batch' }).inputValue(), 'vectors.npz');
  await panel.locator('[aria-busy=false]').waitFor();
  assert.deepEqual(await cellsOf(nodes), expected);
});

test('a batch that is incomplete or invalid says what is wrong, in its own names', async (t) => {
  const dir = mkdtempSync(join(tmpdir(), 'tensorpane-splits-'));
  t.after(() => rmSync(dir, { recursive: true }));
  const members = unzipSync(readFileSync(BATCH));
  const [incomplete, invalid] = [join(dir, 'incomplete.npz'), join(dir, 'invalid.npz')];
  writeFileSync(invalid, zipSync({ ...members, 'max_splits.npy': writeNpy(2) }));
  delete members['hessians.npy'];
  writeFileSync(incomplete, zipSync(members));

  const panel = await openSplits(t, [incomplete, invalid]);
  assert.match(await panel.getByRole('alert').innerText(), /it lacks hessians/);
  await panel.getByRole('combobox', { name: 'Batch' }).selectOption('invalid.npz');
  await panel.getByText(/node_ids\[0\] is \d+; expected at least 0 and below max_splits \(2\)/).waitFor();
});
