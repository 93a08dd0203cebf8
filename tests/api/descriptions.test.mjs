// What writers say besides their values: descriptions, display names, audio labels and custom charts.
import assert from 'node:assert/strict';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { test } from 'node:test';
import { summary } from '../summary-writer.mjs';
import { embeddedIn, fixture, tensorpane } from './cli-support.mjs';
import { event, EVENTS, folderOf, header, open, range, write } from './logs-support.mjs';

const NOTES = fixture('kinds/notes-and-labels');

async function assertNotes(logs) {
  const tags = await logs.tags('.');
  const said = tags.filter(({ displayName, description }) => displayName ?? description);
  assert.deepEqual(said, [
    { tag: 'clip/audio_summary', kind: 'audio', plugin: 'audio', displayName: 'clip' },
    { tag: 'loss', kind: 'scalar', plugin: 'scalars', description: 'DESCRIPTION-MARK' },
    { tag: 'v1/scalar_summary', kind: 'scalar', plugin: 'scalars', displayName: 'DISPLAY-MARK' },
  ]);
  assert.deepEqual((await logs.audio('.', 'clip/audio_summary')).values, [{ count: 1, labels: ['LABEL-MARK'] }]);
  const [{ charts }] = await logs.customScalars('.');
  assert.deepEqual(
    charts.map(({ title }) => title),
    ['lookahead', 'plain', '', ''],
  );
  assert.equal(tags.find(({ plugin }) => plugin === 'projector').tag, 'default:00000');
}

async function reportOf(t, folder, ...flags) {
  const file = join(folderOf(t), 'report.html');
  await tensorpane('report', folder, '-o', file, ...flags);
  return embeddedIn(readFileSync(file, 'utf8'));
}

test('they are read, and survive in a new report and in a stored one', async (t) => {
  await assertNotes(await open(t, NOTES));
  await assertNotes(await open(t, await reportOf(t, NOTES)));
  await assertNotes(await open(t, fixture('kinds/report.tensorpane')));
});

test('each run keeps its own description, and a report holds only those of its runs', async (t) => {
  const folder = folderOf(t);
  for (const [run, description] of Object.entries({ a: 'in nats', b: 'in bits', c: '' })) {
    const records = range(50, (step) => event(step, step, summary.scalar('loss', step, { name: 'loss', description })));
    write(folder, `${run}/${EVENTS}`, header(), ...records);
  }
  const logs = await open(t, folder);
  const plain = { tag: 'loss', kind: 'scalar', plugin: 'scalars' };
  assert.deepEqual(await logs.tags('b'), [{ ...plain, description: 'in bits' }]);
  assert.deepEqual(await logs.tags('c'), [plain]);
  assert.deepEqual(await logs.tags(), [{ ...plain, description: 'in nats' }]);
  const [{ bytes }] = await reportOf(t, folder, '--run', '^b$');
  const unpacked = gunzipSync(bytes);
  assert.deepEqual([unpacked.includes('in bits'), unpacked.includes('in nats')], [true, false]);
});

test('a description that comes late is taken, the first stays, and a huge one is cut', async (t) => {
  const folder = folderOf(t);
  const point = (step, about) => event(step, step, summary.scalar('loss', step, about));
  write(folder, EVENTS, header(), point(0), point(1));
  const logs = await open(t, folder);
  const late = [point(2, { description: '€'.repeat(30_000) }), point(3, { name: 'Loss', description: 'second' })];
  appendFileSync(join(folder, EVENTS), Buffer.concat(late));
  await logs.refresh();
  const [{ displayName, description }] = await logs.tags('.');
  assert.deepEqual([displayName, description], ['Loss', `${'€'.repeat(Math.floor(65_536 / 3))}…`]);
});

test("a run's layouts are merged, from one file or several, with each chart once", async (t) => {
  const folder = folderOf(t);
  const layout = (category, pattern) =>
    event(0, 1, summary.layout(category, { title: 'untitled', patterns: [pattern] }));
  write(folder, EVENTS, header(), layout('default', 'a'), layout('default', 'b'));
  write(folder, 'events.out.tfevents.2', header(), layout('default', 'a'), layout('other', 'a'));
  const chart = (pattern) => ({ title: 'untitled', multiline: [pattern], margin: [] });
  assert.deepEqual(await (await open(t, folder)).customScalars('.'), [
    { title: 'default', charts: [chart('a'), chart('b')] },
    { title: 'other', charts: [chart('a')] },
  ]);
});
