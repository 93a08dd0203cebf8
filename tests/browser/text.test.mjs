// Logged text: raw, and as Markdown with the HTML that TensorBoard allows.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { event } from '../event-writer.mjs';
import { summary } from '../summary-writer.mjs';
import { log, text } from './made-logs.mjs';
import { button, card, eventually, newPage, openBytes, openViewer, scratch } from './support.mjs';

const withTexts = (t, ...values) => log(scratch(t), 'run', [event(0, 1, ...values)]);
const articleOf = (page, tag) => card(page, `${tag}, run`).locator('article');
const namesIn = (article) =>
  article.locator(':scope > :not(small), :scope > * *').evaluateAll((all) => all.map(({ localName }) => localName));

test('the raw view has exactly what was logged, and is kept for its card', async (t) => {
  const config = '\n  lr: 1e-3  \n\t# __init__ *a* <br> &amp;\r\n\n';
  const cells = [' **a** ', 'b\nc', '', '|'];
  const dir = withTexts(
    t,
    text('n/config', config),
    summary.text('n/grid', [2, 2], cells),
    summary.text('n/cube', [2, 1, 2], cells),
  );
  const page = await openViewer(t, { dir });
  const raw = (tag) => articleOf(page, tag).locator('pre').allTextContents();
  await button(card(page, 'n/config, run'), 'Raw').click();
  await eventually(() => raw('n/config'), [config]);
  await eventually(() => page.url(), /raw/);
  await page.reload();
  await eventually(() => raw('n/config'), [config]);
  assert.equal(await articleOf(page, 'n/grid').locator('strong').innerText(), 'a');
  await button(card(page, 'n/grid, run'), 'Raw').press('Enter');
  await eventually(() => raw('n/grid'), cells);
  assert.deepEqual(await raw('n/cube'), ['[0, 0, 0]\t **a** \n[0, 0, 1]\tb\nc\n[1, 0, 0]\t\n[1, 0, 1]\t|']);
});

test("TensorBoard's tags are rendered, and the tokens of a model stay text", async (t) => {
  const sample = '<think>\n*so* x <a and b> y <unk>\n</think><s>one</s><|endoftext|><!-- c --><?d <b>e</b> <p';
  const markup = 'a<br>\nb\n\n<pre>x:  <unk></pre>\n\n<TABLE><tr><td colspan=2>c</td></tr></TABLE>\n\n`<br> <s>`';
  const page = await openViewer(t, { dir: withTexts(t, text('n/sample', sample), text('n/markup', markup)) });
  assert.equal(await articleOf(page, 'n/sample').locator('p').innerText(), sample.replaceAll('*', ''));
  assert.deepEqual(await namesIn(articleOf(page, 'n/sample')), ['p', 'em']);
  const rendered = articleOf(page, 'n/markup');
  assert.deepEqual(await rendered.locator('p, pre, td[colspan]').allInnerTexts(), [
    'a\nb',
    'x:  <unk>',
    'c',
    '<br> <s>',
  ]);
});

const LOADERS = [
  '<img src="/asked" srcset="/asked 2x" alt="cat" onerror="window.ran=1">',
  '<a href="javascript:window.ran=1" ping="/asked" style="background:url(/asked)" id="x" class="stepper">a</a>',
  '<table background="/asked"><tr style="color:red"><td onclick="window.ran=1">b</td></tr></table>',
  '<style>@import "/asked"</style><link rel="prefetch" href="/asked"><meta http-equiv="refresh" content="0;/asked">',
  '<form action="/asked"><input type="image" src="/asked"></form><svg><image href="/asked"/></svg>',
  '<video poster="/asked"></video><iframe src="/asked"></iframe><base href="/asked"><script>window.ran=1</script>',
].join('\n\n');

/** The offline page under one more policy, showing a text. */
async function underPolicy(t, policy, string) {
  const requests = [];
  const body = readFileSync(new URL('../../dist/tensorpane.html', import.meta.url));
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(200, { 'Content-Type': 'text/html', 'Content-Security-Policy': policy, Connection: 'close' });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  const page = await newPage(t, `http://127.0.0.1:${server.address().port}/`);
  await page.evaluate(() => {
    window.refused = [];
    window.addEventListener('securitypolicyviolation', (event) => window.refused.push(event.effectiveDirective));
  });
  const file = `${withTexts(t, text('note', string))}/run/events.out.tfevents.1`;
  await openBytes(page, { 'run/events.out.tfevents.1': readFileSync(file) });
  await articleOf(page, 'note').waitFor();
  return { page, requests, article: articleOf(page, 'note') };
}

test('nothing in it runs, styles or loads, and Trusted Types allow it', async (t) => {
  const policy = "style-src-attr 'none'; require-trusted-types-for 'script'";
  const { page, requests, article } = await underPolicy(t, policy, LOADERS);
  assert.deepEqual([...new Set(await namesIn(article))].sort(), ['a', 'p', 'table', 'tbody', 'td', 'tr']);
  const attributes = (all) => all.flatMap((element) => element.getAttributeNames());
  assert.deepEqual(await article.locator('a, p, table, table *').evaluateAll(attributes), []);
  assert.match(await article.innerText(), /\[image: cat\][^]*<style>[^]*<svg>[^]*<script>/);
  assert.deepEqual(requests, ['/']);
  const { ran, refused } = await page.evaluate(() => ({ ran: window.ran, refused: window.refused }));
  assert.deepEqual([ran, refused.filter((directive) => directive.startsWith('style'))], [undefined, []]);
});

test("a page that refuses the sanitiser's policy gets plain text", async (t) => {
  const policy = "trusted-types lit-html; require-trusted-types-for 'script'";
  const { article } = await underPolicy(t, policy, '**a**<br>b');
  assert.equal(await article.locator('pre').textContent(), '**a**<br>b');
});
