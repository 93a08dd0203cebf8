// Long names can be told apart, and the sidebar makes room for them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { rayName, raySettings } from '../api/run-names-support.mjs';
import { log, range, scalars } from './made-logs.mjs';
import { dragFinger, dragMouse, viewOf } from './run-gestures.mjs';
import {
  button,
  card,
  eventually,
  hasLines,
  openTab,
  openViewer,
  scratch,
  seriousFindings,
  tooltipAt,
} from './support.mjs';

const labelOf = (i) => `…${i}_${raySettings(i)}_…`;

function openTrials(t, options) {
  const dir = scratch(t);
  for (const i of range(60)) log(dir, rayName(i), scalars(range(10), { loss: () => i }));
  return openViewer(t, { dir, ...options });
}

/** The texts, with "cut" for any that does not show whole. */
const shownTexts = (locator) =>
  locator.evaluateAll((spans) =>
    spans.map((span) =>
      span.scrollWidth > span.clientWidth || span.scrollHeight > span.clientHeight + 2
        ? 'cut'
        : span.textContent.replaceAll('\n', ''),
    ),
  );
const listed = async (page) => (await shownTexts(page.locator('tensorpane-run-list .clip'))).slice(0, 12);
const separator = (page) => page.getByRole('separator', { name: 'Width of the run list' });
const sidebarWidth = async (page) => (await page.locator('.side').boundingBox()).width;

test('the list, tooltips and the table show labels, while filters and the view keep full names', async (t) => {
  const page = await openTrials(t);
  await eventually(() => listed(page), range(12, labelOf));
  await page.getByRole('checkbox', { name: rayName(0), exact: true }).click();
  await hasLines(card(page, 'loss'), 59);
  assert.deepEqual((await viewOf(page)).hidden, [rayName(0)]);
  assert.deepEqual(await listed(page), range(12, labelOf));
  await page.getByRole('searchbox', { name: 'Filter runs' }).fill('8f3a2_0001[78]');
  await hasLines(card(page, 'loss'), 2);
  assert.deepEqual(await listed(page), [17, 18].map(labelOf));
  const rows = await tooltipAt(card(page, 'loss'), 0.5);
  for (const i of [17, 18])
    assert.ok(
      rows.some(([name]) => name.includes(labelOf(i))),
      JSON.stringify(rows),
    );
  await openTab(page, 'Runs table');
  await eventually(() => shownTexts(page.locator('tbody .name')), [17, 18].map(labelOf));
  await page.getByRole('rowheader', { name: rayName(17) }).waitFor();
});

test('the full name shows for the mouse, the keyboard and a finger', async (t) => {
  const page = await openTrials(t, { hasTouch: true, view: { tab: 'runs' } });
  await page.getByText('60 of 60 runs').last().waitFor();
  const tip = page.locator('.name-tip:popover-open');
  const name = button(page, `Show only ${rayName(3)}`);
  assert.equal(await name.getAttribute('title'), rayName(3));
  await name.focus();
  await page.keyboard.press('Tab');
  await eventually(() => tip.allTextContents(), [rayName(4)]);
  await page.keyboard.press('Escape');
  await eventually(() => tip.count(), 0);
  await button(page, `Show only ${rayName(7)}`).tap();
  await eventually(() => tip.allTextContents(), [rayName(7)]);
  await page.locator('tbody .name').nth(9).tap();
  await eventually(() => tip.allTextContents(), [rayName(9)]);
});

test('a phone shows every label of the table whole', async (t) => {
  const page = await openTrials(t, { viewport: { width: 390, height: 800 }, view: { tab: 'runs' } });
  await eventually(async () => (await shownTexts(page.locator('tbody .name'))).slice(0, 12), range(12, labelOf));
  assert.equal(await separator(page).count(), 0);
});

test('the sidebar is resized by mouse, finger and keyboard, and keeps its width', async (t) => {
  const page = await openTrials(t, { hasTouch: true });
  const hasWidth = (width) => eventually(() => sidebarWidth(page), width);
  await hasWidth(264);
  await dragMouse(page, [265, 300], [365, 340]);
  await hasWidth(364);
  await dragFinger(page, [366, 300], [306, 280]);
  await hasWidth(304);
  await separator(page).press('ArrowRight');
  await hasWidth(328);
  assert.equal(await separator(page).getAttribute('aria-valuenow'), '328');
  await eventually(() => decodeURIComponent(page.url()), /"sidebarWidth":328/);
  await page.reload();
  await hasWidth(328);
  await dragMouse(page, [329, 300], [1399, 300]);
  await hasWidth(0.6 * 1400);
  await dragMouse(page, [841, 300], [0, 300]);
  await hasWidth(180);
  await eventually(() => listed(page), range(12, labelOf));
  assert.deepEqual(await seriousFindings(page), []);
});

test('a double click fits the sidebar to the full names, and another resets it', async (t) => {
  const page = await openTrials(t);
  await hasLines(card(page, 'loss'), 60);
  await separator(page).dblclick();
  await eventually(
    () => listed(page),
    range(12, (i) => rayName(i)),
  );
  await separator(page).dblclick();
  await eventually(() => listed(page), range(12, labelOf));
  assert.equal((await viewOf(page)).sidebarWidth, null);
});
