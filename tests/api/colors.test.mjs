// Which colour each run gets, and how views store that.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { settings } from './property-support.mjs';
import { importSource } from './source-support.mjs';

const { ColorBook, colorsOf, colorsToStore } = await importSource('viewer/model/color-book');

const UNGROUPED = { groupBy: 'none', groupKey: '', colors: '' };
const assign = (names, stored) =>
  new ColorBook().assign(
    names.map((name) => [name]),
    stored,
    false,
  );
const lineOf = (run) => ({ color: run.color, runs: [run] });

test('a stored entry is the FNV-1a hash of a name, and a colour', () => {
  // The published hash of "foobar".
  const code = (0xbf9cf968 % 36 ** 5).toString(36).padStart(5, '0');
  assert.deepEqual(assign(['a', 'foobar', 'z'], `${code}1z`), [0, 71, 1]);
});

test('whatever comes or goes, stored runs keep their colours, and no two runs share one', () => {
  const names = fc.uniqueArray(fc.integer({ min: 0, max: 60 }).map((i) => `run${i}`));
  const property = fc.property(names, names, (first, second) => {
    const runs = first.map((id, color) => ({ id, color }));
    const colors = assign(second, colorsToStore(UNGROUPED, [], runs));
    assert.equal(new Set(colors).size, second.length);
    second.forEach((id, i) => assert.ok(!first.includes(id) || colors[i] === first.indexOf(id)));
  });
  fc.assert(property, settings(0.2, 300));
});

test('among thousands of runs, a view stores those on screen and stays short', () => {
  const runs = Array.from({ length: 5000 }, (_, color) => ({ id: `run${color}`, color }));
  const drawn = [runs[17], runs[4321]].map(lineOf);
  const stored = colorsToStore(UNGROUPED, drawn, runs);
  assert.ok(stored.length < 1000);
  assert.deepEqual(assign(['run17', 'run4321'], stored), [17, 4321]);
  assert.equal(colorsOf(UNGROUPED, drawn).split('.').length, 2);
});

test('damaged entries are passed over', () => {
  assert.deepEqual(assign(['a', 'b'], '..%.zzzzzzzzzzzzzzzzzzzz.x'), [0, 1]);
});
