// Every card and panel in a registry has a fixture, and is seen to show it.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { EVENTS, text } from './made-logs.mjs';
import { event, header } from '../event-writer.mjs';
import { button, eventually, fixture, newPage, openBytes, openTab, openViewer } from './support.mjs';

const root = new URL('../../', import.meta.url);

/** A registry's exports, and the files that it takes before anything loads on demand. */
async function registry(path) {
  const onDemand = ({ kind }) => (kind === 'dynamic-import' ? { external: true } : undefined);
  const { outputFiles, metafile } = await build({
    absWorkingDir: fileURLToPath(root),
    entryPoints: [path],
    bundle: true,
    format: 'esm',
    platform: 'node',
    write: false,
    metafile: true,
    plugins: [{ name: 'leave-out', setup: (builder) => builder.onResolve({ filter: /./ }, onDemand) }],
  });
  const exports = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  return { ...exports, files: Object.keys(metafile.inputs) };
}

const { CARDS } = await registry('www/viewer/cards/registry.ts');
const { PANELS, files: panelFiles } = await registry('www/panels/registry.ts');
const fixtureOf = (folder, id) => JSON.parse(readFileSync(fixture(`${folder}/${id}.json`), 'utf8'));

/** Opens a fixture's `folder` or `files`. */
const openFixture = (t, { folder, files }, view) =>
  openViewer(t, { folder: folder && fixture(folder), files: files?.map(fixture), view });

test('ids are distinct, each has a fixture, and no fixture is left over', () => {
  for (const [folder, definitions] of Object.entries({ cards: CARDS, panels: PANELS })) {
    assert.deepEqual(readdirSync(fixture(folder)).sort(), definitions.map(({ id }) => `${id}.json`).sort());
  }
});

test("no id is one of the viewer's own", () => {
  for (const { id } of CARDS) assert.doesNotMatch(id, /^(all|custom)$|:/);
  for (const { id } of PANELS) assert.doesNotMatch(id, /^(search|pinned|custom|runs|other)$|:/);
});

test('the list of panels takes no package and nothing of the viewer, since workers bundle it', () => {
  assert.ok(panelFiles.length > PANELS.length);
  const heavy = panelFiles.filter((file) => /node_modules|^www\/(viewer|core)\//.test(file));
  assert.deepEqual(heavy, []);
});

for (const { id, element } of CARDS) {
  test(`the card "${id}" shows its fixture, pinned and filtered by a link`, async (t) => {
    const { tag, shows, ...logs } = fixtureOf('cards', id);
    const page = await openFixture(t, logs, { tab: 'pinned', kind: id, pins: [`${id}:${tag}`] });
    const card = page.locator(element).first();
    await card.locator(shows).first().waitFor();
    assert.equal(await button(card, `Pin ${tag}`).getAttribute('aria-pressed'), 'true');
    assert.equal(await page.getByRole('combobox', { name: 'Kind' }).inputValue(), id);
  });
}

for (const { id, title, element } of PANELS) {
  test(`the panel "${id}" shows its fixture`, async (t) => {
    const { shows, ...logs } = fixtureOf('panels', id);
    const page = await openFixture(t, logs);
    await openTab(page, title);
    await page.locator(element).locator(shows).first().waitFor();
  });
}

test('a link that filters by an unknown card is reset, with a notice', async (t) => {
  const page = await openViewer(t, { view: { kind: 'hologram' } });
  await page.getByText('Part of the saved view is damaged, and was reset: kind.').waitFor();
});

/** A page with the package's own modules. `answer` may delay a request for one, or give a status in its place. */
async function openPackage(t, files, answer) {
  const server = createServer(async (request, response) => {
    const name = /^\/([\w-]+\.js)$/.exec(request.url)?.[1];
    const page = '<script type="module" src="viewer.js"></script><tensor-pane style="height: 800px"></tensor-pane>';
    const body = name ? readFileSync(new URL(`dist/${name}`, root), 'utf8') : page;
    response.writeHead((await answer(body)) ?? 200, { 'content-type': name ? 'text/javascript' : 'text/html' });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  const page = await newPage(t, `http://127.0.0.1:${server.address().port}/`);
  await openBytes(page, files);
  return page;
}

const NOTE = Buffer.concat([header(), event(0, 1, text('note', 'Some **bold** words'))]);

test("a panel's code is fetched when its tab opens, and again on request if that fails", async (t) => {
  const waiting = [];
  const answer = (code) => (code.includes('Features by gain') ? new Promise((resolve) => waiting.push(resolve)) : 200);
  const page = await openPackage(t, { [EVENTS]: NOTE }, answer);
  await page.locator('article strong').waitFor();
  assert.equal(waiting.length, 0);

  await openBytes(page, { 'batch.npz': readFileSync(fixture('vectors/samples/boosting-batch.npz')) });
  await openTab(page, 'Splits');
  await page.getByText('Loading Splits…').waitFor();
  await eventually(() => waiting.length, 1);
  waiting[0](503);
  assert.match(await page.getByRole('alert').innerText(), /The code of the Splits panel could not be loaded/);

  await button(page, 'Try again').click();
  await eventually(() => waiting.length, 2);
  waiting[1](200);
  await page.getByRole('table', { name: 'Features by gain' }).waitFor();
});

test('text is shown plain, with a notice, if the Markdown parser cannot be fetched', async (t) => {
  const page = await openPackage(t, { [EVENTS]: NOTE }, (code) => (code.includes('atxHeading') ? 503 : 200));
  await page.getByText('The Markdown parser could not be loaded').waitFor();
  assert.equal(await page.locator('article pre').innerText(), 'Some **bold** words');
});
