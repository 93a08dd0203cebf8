// The Projector panel. Its figures are scikit-learn's, from tests/fixtures/projector/write.py.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { zipSync } from 'fflate';
import { writeNpy } from '../../dist/node.js';
import { tensorpane } from '../api/cli-support.mjs';
import { random, write } from '../api/logs-support.mjs';
import { host } from '../package/host.mjs';
import { log, range, scalars } from './made-logs.mjs';
import {
  button,
  card,
  eventually,
  fixture,
  hasLines,
  newPage,
  openTab,
  openViewer,
  scratch,
  seriousFindings,
} from './support.mjs';

const logsOf = (name) => fixture(`projector/logs/${name}`);
const EXPECTED = JSON.parse(readFileSync(fixture('projector/expected.json'), 'utf8'));
const FEATURES = '00020/encoder%2ffeatures';
const view = { tab: 'projector' };
const MARGIN = 48;

const canvas = (page) => page.getByRole('img', { name: /^The points/ });
const rowsOf = (page, name) => page.getByRole('list', { name }).getByRole('button');
const searchBox = (page) => page.getByRole('searchbox', { name: 'Search points' });
const percent = (share) => `${(100 * share).toFixed(1)}%`;

async function choose(page, text) {
  await searchBox(page).fill(text);
  await searchBox(page).press('Enter');
}

async function expectShares(page, { shares }, [x, y] = [1, 2]) {
  await page.getByText('60 points, 13 dimensions').waitFor();
  await page.getByText(`PC ${x} (${percent(shares[x - 1])}) →`).waitFor();
  await page.getByText(`↑ PC ${y} (${percent(shares[y - 1])})`).waitFor();
}

/** Where a point should be on the page, with everything fitted at one scale. */
async function placeOf(page, point, [across, up] = EXPECTED.step20.scores) {
  const box = await canvas(page).boundingBox();
  const [left, right, bottom, top] = [across, up].flatMap((axis) => [Math.min(...axis), Math.max(...axis)]);
  const unit = Math.min((box.width - 2 * MARGIN) / (right - left), (box.height - 2 * MARGIN) / (top - bottom));
  return [
    box.x + box.width / 2 + unit * (across[point] - (left + right) / 2),
    box.y + box.height / 2 - unit * (up[point] - (bottom + top) / 2),
  ];
}

function pixelAt(target, place) {
  return target.evaluate((canvas, place) => {
    const box = canvas.getBoundingClientRect();
    const [x, y] = place ? [place[0] - box.x, place[1] - box.y] : [canvas.width / 2, canvas.height / 2];
    return [...canvas.getContext('2d').getImageData(x, y, 1, 1).data.slice(0, 3)];
  }, place);
}

async function expectNeighbours(page, wanted) {
  const listed = async () => (await rowsOf(page, 'Nearest neighbours').allInnerTexts()).slice(0, 10);
  const parsed = async () => (await listed()).map((row) => /#(\d+)\s+(\S+)$/.exec(row).slice(1).map(Number));
  await eventually(
    parsed,
    wanted.map(([point, distance]) => [point, Number(distance.toPrecision(4))]),
  );
}

async function expectAll(page) {
  await openTab(page, 'Projector');
  await expectShares(page, EXPECTED.step20);
  await choose(page, 'fish7');
  await expectNeighbours(page, EXPECTED.step20.cosine);
  assert.deepEqual(await pixelAt(page.locator('aside .point canvas')), [4 * 7, 0, 0]);
}

/** PyTorch's embedding, beside a run. */
function copied(t) {
  const dir = scratch(t);
  cpSync(logsOf('torch'), dir, { recursive: true });
  return log(dir, '.', scalars(range(3), { loss: Number }));
}

test('it works from a drop, the command, an archive, a report and both kinds of site', async (t) => {
  const [dir, out] = [copied(t), scratch(t)];
  await expectAll(await openViewer(t, { folder: dir }));
  await expectAll(await openViewer(t, { dir }));
  const paths = [
    'projector_config.pbtxt',
    ...['tensors.tsv', 'metadata.tsv', 'sprite.png'].map((name) => `${FEATURES}/${name}`),
  ];
  const zip = write(
    out,
    'logs.zip',
    zipSync(Object.fromEntries(paths.map((path) => [path, readFileSync(join(dir, path))]))),
  );
  await expectAll(await openViewer(t, { files: [zip] }));
  await expectAll(await openViewer(t, { dir: zip }));
  const made = async (command, name, ...flags) => {
    assert.equal((await tensorpane(command, dir, '-o', join(out, name), ...flags)).code, 0);
    return join(out, name);
  };
  await expectAll(await newPage(t, pathToFileURL(await made('report', 'report.html')).href));
  await expectAll(await newPage(t, (await host(t, await made('site', 'site'))).url));
  await expectAll(await newPage(t, (await host(t, await made('site', 'copy', '--copy-logs'))).url));
});

test('a list opens as reports have stored it', async (t) => {
  const dir = scratch(t);
  cpSync(join(logsOf('torch'), '00020'), join(dir, '00020'), { recursive: true });
  cpSync(fixture('formats/embeddings'), dir, { recursive: true });
  await expectAll(await openViewer(t, { folder: dir }));
});

test('each point is drawn where PCA puts it, and can be clicked there after a pan', async (t) => {
  const page = await openViewer(t, { dir: logsOf('torch') });
  await expectShares(page, EXPECTED.step20);
  const { scores } = EXPECTED.step20;
  const outermost = scores[0].indexOf(Math.min(...scores[0]));
  const [x, y] = await placeOf(page, outermost);
  await eventually(() => pixelAt(canvas(page), [x, y]), [4 * outermost, 0, 0]);
  await page.mouse.move(x + 200, y);
  await page.mouse.down();
  await page.mouse.move(x + 240, y + 30, { steps: 4 });
  await page.mouse.up();
  await page.mouse.move(x + 40, y + 30);
  await eventually(
    () => page.getByRole('tooltip').innerText(),
    new RegExp(`^#${outermost}\\s+word\\s+[a-z]+${outermost}\\s`),
  );
  await page.mouse.wheel(0, -100);
  await page.mouse.click(x + 40, y + 30);
  await page.getByRole('heading', { name: `Point #${outermost}` }).waitFor();
  assert.deepEqual(await seriousFindings(page), []);
});

test('steps from before a resume are there too, and the link keeps every choice', async (t) => {
  const page = await openViewer(t, { dir: logsOf('torch') });
  await expectShares(page, EXPECTED.step20);
  await choose(page, '#7');
  await page.getByRole('slider', { name: 'Step' }).press('ArrowLeft');
  await page.getByText('step 10').waitFor();
  await page.getByLabel('Up', { exact: true }).selectOption('3');
  await page.getByLabel('Distance').selectOption('euclidean');
  await eventually(() => decodeURIComponent(page.url()), /euclidean/);
  await page.reload();
  await expectShares(page, EXPECTED.step10, [1, 3]);
  await expectNeighbours(page, EXPECTED.step10.euclidean);
  assert.deepEqual(await pixelAt(page.locator('aside .point canvas')), [4 * 7, 0, 0]);
});

test('it colours by classes or by numbers, and metadata stays text', async (t) => {
  const page = await openViewer(t, { dir: logsOf('torch') });
  const key = async () => (await rowsOf(page, 'Colours').allInnerTexts()).map((row) => row.replace(/\s+/g, ' ').trim());
  await eventually(key, ['bird 20', 'fish 20', 'tree 20']);
  await page.getByLabel('Pictures').uncheck();
  await page.getByLabel('Names').uncheck();
  const place = await placeOf(page, 0);
  const isFaded = async () => Math.min(...(await pixelAt(canvas(page), place))) > 180;
  await eventually(isFaded, false);
  await rowsOf(page, 'Colours').nth(1).click();
  await eventually(isFaded, true);
  await page.getByLabel('Colour by').selectOption({ label: 'score' });
  await eventually(() => page.getByRole('complementary', { name: 'Points' }).innerText(), /\b0\s+14\.75\s*$/);

  await page.getByLabel('Embedding').selectOption({ label: 'tokens' });
  await page.getByText('6 points, 13 dimensions').waitFor();
  await searchBox(page).fill('ONERROR');
  await eventually(() => rowsOf(page, 'Matches').innerText(), /^<img src=x onerror=alert\(1\)>\s+#2/);
  assert.equal(await page.locator('img').count(), 0);
});

test('a matrix takes its labels from the array beside it, and labels alone bring no tab', async (t) => {
  const [points, labels] = ['points.npy', 'labels.npy'].map((name) => join(logsOf('arrays'), name));
  const page = await openViewer(t, { files: [points, labels] });
  await openTab(page, 'Projector');
  await expectShares(page, EXPECTED.step20);
  await eventually(() => rowsOf(page, 'Colours').count(), 3);
  const other = await openViewer(t, { files: [labels] });
  await eventually(() => other.getByRole('tab').allInnerTexts(), ['Compare']);
});

test('raw values are read, and a checkpoint gets the way to export it', async (t) => {
  const page = await openViewer(t, { dir: logsOf('tensorflow') });
  await expectShares(page, EXPECTED.step20);
  await choose(page, 'word7');
  await expectNeighbours(page, EXPECTED.step20.cosine);
  await page.getByLabel('Embedding').selectOption({ index: 0 });
  await page.getByText('reader.get_tensor("embedding/.ATTRIBUTES/VARIABLE_VALUE")').waitFor();
});

test('UMAP follows its seed, here and in the command', async (t) => {
  const umap = { tab: 'projector', panels: { projector: { method: 'umap', pictures: false } } };
  async function picture(page) {
    await page.getByText('UMAP keeps neighbours').waitFor();
    await page.getByRole('progressbar', { name: 'UMAP' }).waitFor({ state: 'detached' });
    return canvas(page).evaluate(async (canvas) => {
      await new Promise(requestAnimationFrame);
      return canvas.toDataURL();
    });
  }
  const page = await openViewer(t, { dir: logsOf('torch'), view: umap });
  const first = await picture(page);
  assert.ok(first === (await picture(await openViewer(t, { dir: logsOf('torch'), view: umap }))));
  await page.getByRole('spinbutton', { name: 'Seed' }).fill('1');
  await page.keyboard.press('Enter');
  await eventually(async () => (await picture(page)) === first, false);
});

test('a long UMAP shows its progress, says that it samples, and can be cancelled', async (t) => {
  const [dir, next] = [scratch(t), random(1)];
  const data = new Float32Array(12_000 * 8).map(next);
  writeFileSync(join(dir, 'many.npy'), writeNpy({ dtype: 'float32', shape: [12_000, 8], data }));
  const page = await openViewer(t, { folder: dir });
  await openTab(page, 'Projector');
  await button(page, 'UMAP').click();
  await page.getByText('UMAP shows a random 10,000 of the 12,000 points').waitFor();
  await eventually(
    () => page.getByRole('progressbar', { name: 'UMAP' }).evaluate(({ value }) => value > 0 && value < 1),
    true,
  );
  await button(page, 'Cancel').click();
  await page.getByText('of the variance').waitFor();
  await page.locator('tensorpane-projector:not([data-busy])').waitFor();
});

test('a damaged file costs only what it holds, and is read again once it is mended', async (t) => {
  const dir = copied(t);
  const [vectors, metadata, sprite] = ['tensors.tsv', 'metadata.tsv', 'sprite.png'].map((name) =>
    join(dir, FEATURES, name),
  );
  const whole = readFileSync(vectors, 'utf8');
  writeFileSync(vectors, whole.slice(0, whole.lastIndexOf('\t')));
  writeFileSync(metadata, 'a\nb\n');
  writeFileSync(sprite, 'no picture');
  const page = await openViewer(t, { dir, view });
  await page
    .getByRole('alert')
    .getByText(`${FEATURES}/tensors.tsv: line 60 has 12 values, but the first has 13`)
    .waitFor();
  await openTab(page, 'General');
  await hasLines(card(page, 'loss'), 1);
  await openTab(page, 'Projector');
  writeFileSync(vectors, whole.replace(/^\S+/, 'nan'));
  await button(page, /^Refresh/).click();
  await page.getByText('60 points, 13 dimensions').waitFor();
  await page
    .getByText(/an infinity: 1 point\. .*metadata.tsv: it has 2 rows for 60 points.*sprite.png: it is no picture/)
    .waitFor();
});

test("a matrix has its own labels and not its neighbour's, and many numbered classes stay classes", async (t) => {
  const [dir, next] = [scratch(t), random(2)];
  for (const [part, classes] of Object.entries({ test: 2, train: 30 })) {
    const [points, labels] = [new Float32Array(90 * 3).map(next), new Int32Array(90).map((_, i) => i % classes)];
    writeFileSync(join(dir, `${part}_x.npy`), writeNpy({ dtype: 'float32', shape: [90, 3], data: points }));
    writeFileSync(join(dir, `${part}_y.npy`), writeNpy({ dtype: 'int32', shape: [90], data: labels }));
  }
  const page = await openViewer(t, { dir, view: { ...view, panels: { projector: { file: 'train_x.npy' } } } });
  await eventually(() => rowsOf(page, 'Colours').count(), 30);
  assert.doesNotMatch(await page.getByLabel('Colour by').innerText(), /test_y/);
  await searchBox(page).fill('7');
  await page.getByText('3 matches').waitFor();
});

test('a header that may be a label gets a notice, and a search prefers its own letter case', async (t) => {
  const dir = scratch(t);
  writeFileSync(join(dir, 'projector_config.pbtxt'), 'embeddings { tensor_path: "v.tsv" metadata_path: "m.tsv" }');
  writeFileSync(join(dir, 'v.tsv'), '1\t2\n3\t5\n4\t4\n');
  writeFileSync(join(dir, 'm.tsv'), 'cat\nthen\nThe\nthe\n');
  const page = await openViewer(t, { dir });
  await page.getByText('“cat”, is taken for a header').waitFor();
  await choose(page, 'the');
  await page.getByRole('heading', { name: 'Point #2' }).waitFor();
});
