// Every kind of summary besides scalars.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { event, value } from '../event-writer.mjs';
import { log, range, scalars, text } from './made-logs.mjs';
import {
  button,
  card,
  corpus,
  eventually,
  expected,
  exportChart,
  hasLines,
  openTab,
  openViewer,
  scratch,
  svgTexts,
  tooltipAt,
} from './support.mjs';

const hashes = (elements) =>
  elements
    .evaluateAll((all) =>
      Promise.all(
        all.map(({ src }) =>
          fetch(src)
            .then(
              (response) => response.bytes(),
              () => [],
            )
            .then((bytes) => [...bytes]),
        ),
      ),
    )
    .then((all) => all.map((bytes) => createHash('sha256').update(Buffer.from(bytes)).digest('hex')));

test('histograms are ridgelines or bands, and an extreme step does not flatten the others', async (t) => {
  // Step s is uniform from s to s + 10.
  const steps = range(12, (step) => [
    [step, step + 5, 50],
    [step + 5, step + 10, 50],
  ]);
  steps[5] = [[-1e30, 1e30, 100]];
  steps[7] = [[0, Infinity, 100]];
  const records = steps.map((buckets, step) =>
    event(step, step, value.histogram('w', buckets), value.simple('w', step)),
  );
  const page = await openViewer(t, { dir: log(scratch(t), 'run', records) });
  const histogram = card(page, 'w, run');
  await hasLines(card(page, 'w'), 1);
  await histogram.getByText('2 steps out of range or not finite: 5, 7').waitFor();
  assert.deepEqual((await tooltipAt(histogram, 0.7, 1)).toSpliced(1, 1), [
    ['Step 11', ''],
    ['max', '21'],
    ['median', '16'],
    ['min', '11'],
  ]);
  assert.ok(svgTexts(await exportChart(page, histogram, 'SVG')).includes('20'));
  await button(histogram, 'Bands').click();
  const uniform = [
    ['max', '10'],
    ['93%', '9.332'],
    ['84%', '8.413'],
    ['median', '5'],
    ['16%', '1.587'],
    ['7%', '0.668'],
    ['min', '0'],
  ];
  await eventually(() => tooltipAt(histogram, 0), [['Step 0', ''], ...uniform]);
  assert.match(
    String(await exportChart(page, histogram, 'CSV')),
    /^run,tag,step,left,right,count,superseded\nrun,w,0,0,5,50,false\n/,
  );
  await page.getByRole('combobox', { name: 'Kind' }).selectOption('Histograms');
  await card(page, 'w').waitFor({ state: 'detached' });
  assert.equal(await histogram.count(), 1);
});

test('images follow the step slider and zoom, and audio plays', async (t) => {
  const page = await openViewer(t, { dir: corpus('tf2-summary'), view: { search: 'inputs|tone' } });
  const { images, audio } = expected('tf2-summary')['all-kinds'];
  const inputs = card(page, 'inputs');
  await eventually(() => hashes(inputs.locator('img')), images.inputs.values.at(-1).sha256);
  await inputs.getByRole('slider').fill('1');
  await eventually(() => hashes(inputs.locator('img')), images.inputs.values[1].sha256);
  await inputs.getByText(`Step ${images.inputs.steps[1]}`).waitFor();
  await button(inputs, /^Zoom into sample 2/).click();
  const zoomed = page.locator('tensorpane-lightbox img');
  await eventually(() => hashes(zoomed), [images.inputs.values[1].sha256[1]]);
  await page.getByRole('slider', { name: 'Zoom', exact: true }).fill('2');
  await eventually(
    async () => (await zoomed.boundingBox()).width,
    (width) => width > 4000,
  );
  await page.keyboard.press('Escape');
  await eventually(() => hashes(page.locator('audio')), audio.tone.values[0].sha256);
  await eventually(
    () =>
      page
        .locator('audio')
        .first()
        .evaluate((player) => player.controls && player.duration > 0),
    true,
  );
});

test('runs are side by side, each at its latest step up to the chosen one', async (t) => {
  const dir = scratch(t);
  const gif = Buffer.from('R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==', 'base64');
  log(
    dir,
    'a',
    [0, 10, 20].map((step) => event(step, step, value.image('x', gif))),
  );
  log(
    dir,
    'b',
    [5, 15].map((step) => event(step, step, value.image('x', gif))),
  );
  const page = await openViewer(t, { dir });
  const shown = () => page.locator('img').evaluateAll((all) => all.map(({ alt }) => alt));
  await eventually(shown, ['x of a at step 20, sample 1', 'x of b at step 15, sample 1']);
  const [a, b] = await Promise.all([0, 1].map((i) => page.locator('img').nth(i).boundingBox()));
  assert.ok(a.y === b.y && a.x + a.width <= b.x);
  await page.getByRole('slider', { name: 'Step of x' }).fill('2');
  await eventually(shown, ['x of a at step 10, sample 1', 'x of b at step 5, sample 1']);
});

test('text is Markdown, and tensors are tables', async (t) => {
  const page = await openViewer(t, { dir: corpus('tf2-summary'), view: { tab: 'tag:notes' } });
  const notes = expected('tf2-summary')['all-kinds'].text;
  const cells = (tag) =>
    card(page, `${tag}, all-kinds`)
      .locator('tr')
      .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim())));
  await eventually(() => cells('notes/matrix'), notes['notes/matrix'].values[0]);
  await eventually(
    () => cells('notes/vector'),
    notes['notes/vector'].values[0].map((cell) => [cell]),
  );
  assert.equal(await card(page, 'notes/table, all-kinds').locator('td strong').innerText(), 'hidden');
  assert.equal(
    await card(page, 'notes/progress, all-kinds').locator('article em').count(),
    notes['notes/progress'].steps.length,
  );
  assert.equal(
    await card(page, 'notes/html, all-kinds')
      .locator('article')
      .innerText()
      .then((text) => text.includes('<script>')),
    true,
  );
});

test('precision-recall curves follow their slider; custom and margin charts are drawn; nothing is left over', async (t) => {
  const page = await openViewer(t, { dir: corpus('pytorch'), view: { search: 'is_three' } });
  const { prCurves, otherTags } = expected('pytorch').run;
  const curve = card(page, 'is_three');
  await curve.getByRole('slider').fill('1');
  const [, row] = await eventually(
    () => tooltipAt(curve, 1, 1),
    (rows) => rows[0]?.[0] === `Step ${prCurves.is_three.steps[1]}`,
  );
  const wanted = ['precision', 'recall', 'tp', 'fp', 'tn', 'fn'].map((name) => prCurves.is_three.values[1][name][0]);
  assert.deepEqual(
    row.slice(2).map(Number),
    wanted.map((number) => (Number.isInteger(number) ? number : Number(number.toPrecision(3)))),
  );
  await openTab(page, 'Custom charts');
  await hasLines(card(page, 'Fit/losses'), 3);
  await hasLines(card(page, 'Fit/band'), 1);
  assert.match(
    String(await exportChart(page, card(page, 'Fit/band'), 'SVG')),
    /<path d="M[^"]*Z" fill="#[0-9a-f]{6}" opacity/,
  );
  // All else that it has is its graph, and the empty profile that comes with that.
  assert.deepEqual(Object.keys(otherTags).sort(), ['__run_graph__', 'step1']);
  assert.equal(await page.getByRole('tab', { name: 'Not drawn' }).count(), 0);
});

test('script-like tags, run names, text and hyperparameters stay text, and nothing remote loads', async (t) => {
  const [dir, markup] = [scratch(t), '<img src=x onerror="window.ran=1">'];
  const note = `${markup}<script>window.ran=1</script>\n\n![remote](https://example.invalid/a.png) [run](javascript:window.ran=1) [site](https://example.invalid)`;
  for (const run of [markup, 'other']) {
    log(dir, run, [...scalars([0, 1], { [`${markup}/${markup}`]: Number }), event(0, 1, text(`${markup}/note`, note))]);
    writeFileSync(join(dir, run, 'hparams.yaml'), `'${markup}': '${run}'\n`);
  }
  const page = await openViewer(t, { dir });
  await hasLines(card(page, `${markup}/${markup}`), 2);
  await page.getByRole('tab', { name: markup }).waitFor();
  assert.ok((await tooltipAt(card(page, `${markup}/${markup}`), 1)).some(([run]) => run === markup));
  const article = page.locator('article').first();
  assert.ok((await article.innerText()).includes(`[image: not loaded]<script>window.ran=1</script>`));
  assert.deepEqual(await article.locator('a[href]').evaluateAll((links) => links.map(({ protocol }) => protocol)), [
    'https:',
    'https:',
  ]);
  assert.equal(await page.locator('img').count(), 0);
  await openTab(page, 'Runs table');
  await page.getByRole('columnheader', { name: markup, exact: true }).waitFor();
  await page.getByRole('cell', { name: markup, exact: true }).waitFor();
  await page.locator('polyline').first().waitFor({ state: 'attached' });
  assert.deepEqual([await page.locator('img').count(), await page.evaluate(() => window.ran)], [0, undefined]);
});
