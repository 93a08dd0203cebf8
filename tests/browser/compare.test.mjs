import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { zipSync } from 'fflate';
import { tensor, writeNpy } from '../../dist/index.js';
import { fixture, openViewer } from './support.mjs';

const sample = (name) => fixture(`vectors/samples/${name}`);
const npz = (arrays) =>
  zipSync(Object.fromEntries(Object.entries(arrays).map(([name, array]) => [`${name}.npy`, writeNpy(array)])));

function folderOf(t, files) {
  const dir = mkdtempSync(join(tmpdir(), 'tensorpane-compare-'));
  t.after(() => rmSync(dir, { recursive: true }));
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), bytes);
  }
  return dir;
}

async function openCompare(t, source) {
  const page = await openViewer(t, source);
  await page.getByRole('tab', { name: 'Compare' }).click();
  return page.locator('tensorpane-compare');
}

const picker = (panel, name) => panel.getByRole('combobox', { name, exact: true });
const outputRow = (panel, name) =>
  panel.getByRole('table', { name: 'Outputs' }).locator('tbody tr').filter({ hasText: name });

test('the samples folder opens on quantized against float, with labels', async (t) => {
  const panel = await openCompare(t, { dir: fixture('vectors/samples') });
  const [{ output: expected }] = JSON.parse(readFileSync(sample('digits-expected.json'))).cases;
  for (const head of ['logits', 'reconstruction']) {
    const { meanAbsoluteError, sqnrDb } = expected[head].wholeTensor;
    const text = await outputRow(panel, head).innerText();
    for (const value of [meanAbsoluteError, sqnrDb])
      assert.ok(text.includes(String(Number(value.toPrecision(4)))), text);
  }
  assert.match(await outputRow(panel, 'logits').innerText(), /95\.5% against 96%/);
  assert.match(await picker(panel, 'Candidate').inputValue(), /digits-quantized\.npz$/);

  await panel.getByRole('slider', { name: 'Threshold' }).press('End');
  await panel.getByText('200 of 200 samples pass').waitFor();
  await panel.getByRole('slider', { name: 'Threshold' }).press('Home');
  await panel.getByText(/^\s*0 of 200 samples pass/).waitFor();

  await panel.getByRole('button', { name: 'Output logits' }).press('ArrowDown');
  await panel.getByText('the 10 of 64 that differ most').waitFor();
  await panel.getByRole('button', { name: 'Swap' }).click();
  await panel.getByText('96% against 95.5%').waitFor();
});

test('raw int8 outputs are dequantised', async (t) => {
  const panel = await openCompare(t, { files: [sample('digits-int8.npz'), sample('digits-float.npz')] });
  await panel.getByText(/Dequantised with the candidate's/).waitFor();
  assert.match(await outputRow(panel, 'logits').innerText(), /int8 against float32[^]*38\.56 dB/);
});

test('one file alone says what is missing', async (t) => {
  const panel = await openCompare(t, { files: [sample('digits-float.npz')] });
  await panel.getByText(/Add the outputs to check against digits-float\.npz/).waitFor();
});

test('folders of samples are stacked and paired by name', async (t) => {
  const dir = folderOf(t, {
    'float/s1.npy': writeNpy([1, 0]),
    'float/s2.npy': writeNpy([1, 0]),
    'float/s3.npy': writeNpy([0, 1]),
    'float/s10.npy': writeNpy([0, 1]),
    'quant/s1.npy': writeNpy([1, 0.5]),
    'quant/s3.npy': writeNpy([0, 1]),
    'quant/s10.npy': writeNpy([4, 1]),
    'labels.npy': writeNpy([0, 0, 1, 1]),
  });
  const panel = await openCompare(t, { dir });
  await panel.getByText(/only in .*float\/ are left out: s2/).waitFor();
  assert.match(await outputRow(panel, 'output').innerText(), /3 × 2[^]*66\.66% against 100%/);
  const worst = panel.getByRole('table', { name: 'Worst samples' }).getByRole('button');
  assert.deepEqual(await worst.allInnerTexts(), ['s10', 's1', 's3']);

  await worst.nth(1).click();
  const values = panel.getByRole('group', { name: 'Values of sample s1', exact: true });
  assert.match(await values.getByRole('row').last().innerText(), /1\s+0\.5\s+0\s+\+0\.5/);
  // The errors are 2, 0.25 and 0, and the test is strict.
  await panel.getByRole('spinbutton', { name: 'Error below' }).fill('0.25');
  await panel.getByRole('spinbutton', { name: 'Error below' }).press('Enter');
  await panel.getByText('1 of 3 samples pass').waitFor();
});

test('a sample of another shape is named', async (t) => {
  const [pair, triple] = [writeNpy([1, 2]), writeNpy([1, 2, 3])];
  const dir = folderOf(t, { 'a/0.npy': pair, 'a/1.npy': pair, 'b/0.npy': pair, 'b/1.npy': triple });
  const panel = await openCompare(t, { dir });
  assert.match(await panel.getByRole('alert').innerText(), /b\/1\.npy cannot be stacked.*\[3\] differs/);
});

test('a sample that lacks an output is named', async (t) => {
  const files = Object.fromEntries(
    ['a/0', 'a/1', 'a/2', 'b/0', 'b/1'].map((path) => [`${path}.npz`, npz({ x: 1, y: 2 })]),
  );
  const panel = await openCompare(t, { dir: folderOf(t, { ...files, 'b/2.npz': npz({ x: 1 }) }) });
  assert.match(await panel.getByRole('alert').innerText(), /b\/2\.npz cannot be stacked.*"y" is missing/);
});

test('outputs that cannot be compared are explained, and the rest still are', async (t) => {
  const dir = folderOf(t, {
    'original.npz': npz({ scores: [1, 2], boxes: tensor([[1, 2]]), names: ['a'], gone: 1 }),
    'ported.npz': npz({ scores: [NaN, 2], boxes: tensor([[1], [2]]), names: ['a'], added: 1 }),
    'labels.npy': writeNpy([5, 6, 7]),
  });
  const panel = await openCompare(t, { dir });
  assert.deepEqual((await panel.getByRole('list', { name: 'Not compared' }).innerText()).split('\n'), [
    'boxes · The candidate has shape [2, 1] and the reference [1, 2]. They are the same size, so one may be reshaped or transposed.',
    'names · Its dtype is string, and errors are measured on real numbers.',
    'gone · Only the reference has it.',
    'added · Only the candidate has it.',
  ]);
  await panel.getByText('1 of 2 samples pass').waitFor();
  await panel.getByText(/1 sample with a NaN or infinite error/).waitFor();
  await panel.getByText(/labels\.npy give no accuracy/).waitFor();
  await picker(panel, 'Labels').selectOption('');
  await panel.getByText(/give no accuracy/).waitFor({ state: 'detached' });
});
