// Descriptions, display names, audio labels, custom charts and embeddings.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { CLI } from '../api/cli-support.mjs';
import { event } from '../event-writer.mjs';
import { summary } from '../summary-writer.mjs';
import { log, scalars } from './made-logs.mjs';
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

const NOTES = fixture('kinds/notes-and-labels');

async function showsNotes(page) {
  const search = (pattern) => page.getByRole('searchbox', { name: /tags/i }).fill(pattern);
  await openTab(page, 'Not drawn');
  await page.getByRole('row', { name: 'mesh_1 Mesh mesh' }).waitFor();
  await openTab(page, 'Projector');
  await page.getByText(/^\d+ points, \d+ dimensions$/).waitFor();
  await openTab(page, 'Custom charts');
  await card(page, 'c/lookahead').getByText('“(?!val).*loss” cannot be used: look-ahead').waitFor();
  await hasLines(card(page, 'c/plain'), 2);
  await hasLines(card(page, 'c/loss'), 1);
  await hasLines(card(page, 'c/acc'), 1);
  await search('display-mark');
  await card(page, 'v1/scalar_summary').getByRole('heading', { name: 'DISPLAY-MARK v1/scalar_summary' }).waitFor();
  await search('audio_summary');
  await card(page, 'clip/audio_summary').getByText('LABEL-MARK').waitFor();
  await search('svg');
  await card(page, 'svg').getByText('SVG is not shown').waitFor();
  await search('^loss$');
  await button(page, 'About loss').click();
  await page.getByText('DESCRIPTION-MARK').waitFor();
}

test('they are shown from a picked folder', async (t) => {
  const page = await openViewer(t, { folder: NOTES });
  await showsNotes(page);
  assert.deepEqual(await seriousFindings(page), []);
});

test('they are shown in a report', async (t) => {
  const file = join(scratch(t), 'report.html');
  spawnSync(process.execPath, [CLI, 'report', NOTES, '-o', file]);
  await showsNotes(await newPage(t, pathToFileURL(file).href));
});

test('every kind of card has its description at a tap, and runs that disagree are named', async (t) => {
  const about = (unit) => ({ name: `In ${unit}`, description: `Counted in **${unit}**<script>` });
  const values = (about) => [
    summary.scalar('scalar', 1, about),
    summary.histogram('histogram', [[0, 1, 1]], about),
    summary.prCurve('pr', [[1], [1], [1], [1], [0.5], [0.5]], about),
    summary.text('text', [], ['words'], about),
    summary.images('image', [1, 1], [], about),
    summary.audio('audio', [], about),
  ];
  const dir = log(scratch(t), 'a', [event(0, 1, ...values(about('nats')))]);
  log(dir, 'b', [event(0, 1, summary.scalar('scalar', 1, about('bits')))]);
  const options = { viewport: { width: 390, height: 2200 }, hasTouch: true, isMobile: true };
  const page = await openViewer(t, { dir, view: { search: 'In nats' }, ...options });
  for (const tag of ['histogram', 'pr', 'text', 'image', 'audio']) {
    await page.getByRole('heading', { name: `In nats ${tag}` }).waitFor();
    await button(page, `About ${tag}`).tap();
    await page.getByText('Counted in nats<script>').locator('strong').waitFor();
    await button(page, `About ${tag}`).tap();
    await page.getByText('Counted in').waitFor({ state: 'detached' });
  }
  await page.getByRole('heading', { name: 'scalar', exact: true }).waitFor();
  await button(page, 'About scalar').tap();
  await eventually(
    () => page.locator(':popover-open p').allInnerTexts(),
    (texts) =>
      ['In nats\nscalar, in a', 'In bits\nscalar, in b', 'Counted in bits<script>'].every((text) =>
        texts.includes(text),
      ),
  );
});

test('custom charts from several runs are all shown, and say what they lack', async (t) => {
  const points = scalars([0, 1], { loss: Number, acc: Number });
  const layout = (...charts) => event(0, 1, summary.layout('', ...charts));
  const shared = { title: 'same', patterns: ['loss', 'Acc'] };
  const dir = log(scratch(t), 'a', [
    ...points,
    layout(shared),
    layout({ title: 'band', margin: ['loss', 'low', 'acc'] }),
  ]);
  log(dir, 'b', [...points, layout(shared, { title: 'same', patterns: ['acc'] }, { patterns: ['(loss'] })]);
  const page = await openViewer(t, { dir, view: { tab: 'custom' } });
  await hasLines(card(page, 'same'), 2);
  await hasLines(card(page, 'same (2)'), 2);
  assert.deepEqual(await page.locator('tensorpane-chart h3').allInnerTexts(), ['same', 'band', 'same (2)', '(loss']);
  await card(page, 'same').getByText('The pattern “Acc” matches no tag.').waitFor();
  await card(page, 'band').getByText('There is no tag “low”.').waitFor();
  await card(page, '(loss').getByText('cannot be used: invalid regular expression').waitFor();
});
