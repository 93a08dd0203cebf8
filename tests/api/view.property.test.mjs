// Whatever an address holds, the page gets a view that it can use, and whatever a view holds, an axis.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { mutationsOf, settings } from './property-support.mjs';
import { importSource } from './source-support.mjs';

const source = await importSource('page/address', 'viewer/model/view', 'viewer/charts/axis', 'engine/query');
const { fit, parseView, ticksAcross, ticksOf, toQuery, viewFromHash, viewToHash } = source;

const stored = JSON.parse(readFileSync(new URL('../fixtures/views/version-1.json', import.meta.url)));

/** It is whole, the core accepts it, and a link keeps it. */
function assertUsable(view) {
  assert.deepEqual(Object.keys(view), Object.keys(parseView().view));
  toQuery([], { x: view.x, smoothing: view.smoothing, range: view.zoom ?? undefined, band: view.band });
  const again = viewFromHash(viewToHash(view));
  assert.equal(again.notice, undefined);
  assert.equal(JSON.stringify(again.view), JSON.stringify(view));
}

test('any value in any field is kept, or reset with a notice that names it', () => {
  const values = fc.oneof(fc.jsonValue({ stringUnit: 'binary' }), fc.constantFrom(...Object.values(stored.view)));
  const property = fc.property(fc.constantFrom(...Object.keys(stored.view).slice(1)), values, (key, value) => {
    const { view, notice } = parseView({ ...stored.view, [key]: value });
    assertUsable(view);
    assert.deepEqual(view, { ...view, ...stored.view, [key]: notice ? parseView().view[key] : value });
    assert.ok(!notice || notice.includes(key));
  });
  fc.assert(property, settings(0.35, 500));
});

test('a damaged link gives a usable view', () => {
  const pieces = fc.constantFrom('%', '%22', '%ED%A0%80', '1e999', '-', 'null', '%5B', '%7B', '__proto__', '0', '9');
  const property = fc.property(mutationsOf([Buffer.from(stored.hash.slice('#view='.length))], pieces), (bytes) => {
    assertUsable(viewFromHash(`#view=${bytes}`).view);
  });
  fc.assert(property, settings(0.35, 500));
});

test('any range gives an axis whose ticks are few, in order and different', () => {
  const end = fc.oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.integer(),
    fc.integer().map((n) => n / 1000),
  );
  const width = fc.constantFrom(0, 1e-15, 1e-12, 1e-6, 0.01, 3, 1e4);
  const range = fc.oneof(
    fc.tuple(end, end),
    fc.tuple(end, width).map(([from, share]) => [from, Math.min(Number.MAX_VALUE, from + Math.abs(from) * share)]),
  );
  const property = fc.property(
    range,
    fc.boolean(),
    fc.constantFrom(undefined, 'whole', 'duration', 'time'),
    (ends, log, unit) => {
      fc.pre(!log || ends.every((value) => value > 0));
      const axis = {
        ...fit(
          ends.sort((a, b) => a - b),
          log,
          0.05,
        ),
        log,
        unit,
        label: '',
      };
      assert.ok(axis.min < axis.max && Number.isFinite(axis.min) && Number.isFinite(axis.max), JSON.stringify(axis));
      for (const ticks of [ticksOf(axis, 6), ticksAcross(axis, 400)]) {
        const shown = JSON.stringify([axis, ticks]);
        assert.ok(
          ticks.length <= 16 &&
            ticks.every(({ at, label }, i) => at >= (ticks[i - 1]?.at ?? 0) && at <= 1 && !/NaN|Inf/.test(label)),
          shown,
        );
        if (unit !== 'time') assert.equal(new Set(ticks.map(({ label }) => label)).size, ticks.length, shown);
      }
    },
  );
  fc.assert(property, settings(0.3, 2000));
});
