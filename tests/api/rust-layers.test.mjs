// The lint that keeps the Rust modules in layers, run on small crates.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

const script = fileURLToPath(new URL('../../scripts/check-rust-layers.mjs', import.meta.url));

/** What the lint says of these files, added to a crate of a few empty layers. */
function violations(t, files) {
  const folder = mkdtempSync(join(tmpdir(), 'tensorpane-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const layers = { 'lib.rs': '', 'base/mod.rs': '', 'formats/mod.rs': '', 'store/mod.rs': '' };
  for (const [path, source] of Object.entries({ ...layers, ...files })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), source);
  }
  const { status, stderr } = spawnSync(process.execPath, [script, folder], { encoding: 'utf8' });
  const lines = stderr.split('\n').filter(Boolean);
  assert.equal(status, lines.length > 0 ? 1 : 0);
  return lines;
}

for (const source of [
  'use crate::formats::Reader;',
  'use crate::{base::Error, formats::{self as readers}};',
  'pub(crate) use super::super::formats::*;',
  "fn f<'a>(x: &'a u8) { let _brace = '}'; crate::formats::read(x) }",
  'mod tests { use super::super::super::formats::Reader; }',
]) {
  test(`a forbidden layer is caught in: ${source}`, (t) => {
    assert.deepEqual(violations(t, { 'store/ingest.rs': source }), ['store/ingest.rs: store may not use formats']);
  });
}

test('a new top-level module needs a line in the table', (t) => {
  assert.deepEqual(violations(t, { 'extra.rs': '' }), ['extra has no line in scripts/check-rust-layers.mjs']);
});

test('a circle is caught deep in a layer, and through a re-export', (t) => {
  const files = {
    'formats/tables/mod.rs': 'pub use a::First;',
    'formats/tables/a.rs': 'use super::b::inner::Second;',
    'formats/tables/b/mod.rs': '',
    'formats/tables/b/inner.rs': 'use crate::formats::tables::c;',
    'formats/tables/c.rs': 'use super::First;',
  };
  const circle = ['a', 'b', 'c', 'a'].map((name) => `formats::tables::${name}`).join(' -> ');
  assert.deepEqual(violations(t, files), [`a circle: ${circle}`]);
});

test('comments, strings, other crates and a module with its children are no violation', (t) => {
  const files = {
    'store/mod.rs': 'use ingest::add;\npub struct Store;',
    'store/ingest.rs': [
      'use super::Store;',
      'use crate::base::Error;',
      'use other::formats::Reader;',
      '/// See [`crate::formats`], and use crate::formats;',
      'const NAMES: [&str; 2] = ["\\" crate::formats", r#"" crate::formats"#];',
      'mod tests { use super::*; }',
    ].join('\n'),
  };
  assert.deepEqual(violations(t, files), []);
});
