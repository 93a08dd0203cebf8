import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { zipSync } from 'fflate';
import { tensor, writeNpy } from '../../dist/index.js';
import { filesOf, layouts } from '../api/compare-support.mjs';
import { eventually, fixture, openViewer, seriousFindings } from './support.mjs';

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

  await panel.getByRole('button', { name: 'Output reconstruction' }).click();
  await panel.getByText('the 10 of 64 that differ most').waitFor();
  await panel.getByRole('button', { name: 'Swap' }).click();
  await outputRow(panel, 'logits').getByText('96% against 95.5%').waitFor();
});

test('raw int8 outputs are dequantised', async (t) => {
  const panel = await openCompare(t, { files: [sample('digits-int8.npz'), sample('digits-float.npz')] });
  await panel.getByText(/The candidate's logits is dequantised by logits_scale/).waitFor();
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
  await panel.getByText(/Left out 1 sample found only in .*float\/: s2/).waitFor();
  assert.match(await outputRow(panel, 'output').innerText(), /3 × 2[^]*66\.67% against 100%/);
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

test('a sample that lacks an output is named, and the rest are compared', async (t) => {
  const files = Object.fromEntries(
    ['a/0', 'a/1', 'a/2', 'b/0', 'b/1'].map((path) => [`${path}.npz`, npz({ x: 1, y: 2 })]),
  );
  const panel = await openCompare(t, { dir: folderOf(t, { ...files, 'b/2.npz': npz({ x: 1 }) }) });
  await panel.getByText('y: left out 1 sample, 2. Only the reference has it.').waitFor();
  await panel.getByText(/Every compared sample\s+is identical/).waitFor();
});

/** The tests of the tasks try many more, without a browser. */
const DROPPED = [
  'npz-per-sample',
  'per-channel-scales',
  'file-per-output',
  'file-per-output-same-shape',
  'flat-names',
  'three-precisions',
  'embedding-beside-logits',
  'ignored-labels',
  'binary',
  'slash-in-name',
];

const rounded = (value) => {
  const number = Number(value.toPrecision(4));
  return number < 1e-3 ? number.toExponential() : String(number);
};
const share = (value) => `${Math.round(value * 1e4) / 100}%`;

/** Checks the row of each name for a figure. */
async function showsErrors(table, errors, accuracy = {}) {
  for (const [name, error] of Object.entries(errors)) {
    const row = table.locator('tbody tr').filter({ hasText: name });
    const text = await eventually(
      () => row.innerText(),
      (text) => text.split(/\s+/).includes(rounded(error)),
    );
    assert.equal(/[\d.]+% against [\d.]+%/.exec(text)?.[0], accuracy[name]?.map(share).join(' against '));
  }
}

for (const layout of DROPPED) {
  test(`${layout} is right as it is dropped`, async (t) => {
    const { errors, accuracy, candidates = {} } = layouts[layout];
    const panel = await openCompare(t, { folder: folderOf(t, filesOf(layout)) });
    await showsErrors(panel.getByRole('table', { name: 'Outputs' }), errors, accuracy);
    await showsErrors(panel.getByRole('table', { name: 'Candidates' }), candidates);
  });
}

test('integers without a scale get a question in place of a verdict, and the answer is kept in the view', async (t) => {
  const { errors, accuracy, answer } = layouts['no-scale'];
  const panel = await openCompare(t, { dir: folderOf(t, filesOf('no-scale')) });
  await panel.getByText(/is int8, and its scale is missing/).waitFor();
  assert.equal(await panel.getByRole('table').count(), 0);
  await panel.getByRole('textbox', { name: 'Scale' }).fill(String(answer.scale));
  await panel.getByRole('textbox', { name: 'Zero point' }).fill(String(answer.zeroPoint));
  await panel.getByRole('button', { name: 'Apply' }).click();
  await eventually(() => decodeURIComponent(panel.page().url()), /zeroPoint0/);
  await panel.page().reload();
  await showsErrors(panel.getByRole('table', { name: 'Outputs' }), errors, accuracy);
  assert.deepEqual(await seriousFindings(panel.page()), []);
});

test('a file that comes later is shown if it fits, and offered if not', async (t) => {
  const dir = folderOf(t, { ...filesOf('three-precisions'), 'other.npz': npz({ depth: [1.5] }) });
  const panel = await openCompare(t, { files: ['out_fp32.npy', 'out_fp8.npy'].map((name) => join(dir, name)) });
  await picker(panel, 'Reference').selectOption('out_fp32.npy');
  await panel.page().locator('#files').setInputFiles(join(dir, 'out_fp16.npy'));
  await showsErrors(panel.getByRole('table', { name: 'Candidates' }), layouts['three-precisions'].candidates);
  await panel.page().locator('#files').setInputFiles(join(dir, 'other.npz'));
  await panel.getByRole('group', { name: 'Also open' }).getByRole('button', { name: 'other.npz' }).click();
  await eventually(() => picker(panel, 'Reference').inputValue(), 'other.npz');
});

test('outputs that cannot be compared are explained, and the rest still are', async (t) => {
  const dir = folderOf(t, {
    'original.npz': npz({
      scores: [1, 2],
      boxes: tensor([
        [1, 2, 3],
        [4, 5, 6],
      ]),
      names: ['a'],
      gone: 1,
    }),
    'ported.npz': npz({
      scores: [NaN, 2],
      boxes: tensor([
        [1, 4],
        [2, 5],
        [3, 6],
      ]),
      names: ['a'],
      added: 1,
    }),
    'labels.npy': writeNpy([5, 6, 7]),
  });
  const panel = await openCompare(t, { dir });
  assert.deepEqual((await panel.getByRole('list', { name: 'Not compared' }).innerText()).split('\n'), [
    'gone · Only the reference has it.',
    'added · Only the candidate has it.',
    'boxes · The candidate has shape [3, 2] and the reference [2, 3]. They are the same size, so one may be reshaped or transposed.',
    'names · Its dtype is string, and errors are measured on real numbers.',
  ]);
  await panel.getByText('1 of 2 samples pass').waitFor();
  await panel.getByText(/1 sample with a NaN or infinite error/).waitFor();
  await panel.getByText(/labels\.npy give no accuracy/).waitFor();
  await picker(panel, 'Labels').selectOption('');
  await panel.getByText(/give no accuracy/).waitFor({ state: 'detached' });
});
