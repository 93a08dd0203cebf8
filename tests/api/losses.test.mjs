// Whatever is lost is told: where it lay, which run it was of, and whether an output lacks it.
import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { embeddedIn, tensorpane } from './cli-support.mjs';
import * as support from './logs-support.mjs';
import { importSource } from './source-support.mjs';

const { contents, create, curve, event, EVENTS, folderOf, header, open, openRuns, random, range, value, write } =
  support;
const { connectionOf, lossesByRun } = await importSource('lib/logs/connection', 'engine/losses');

const record = (step) => event(step, 1000 + step, value.simple('loss', step));
const records = (from, to) => range(to - from, (i) => record(10 * (from + i)));
const spoiled = (bytes) => Buffer.from(bytes).fill(0xff, 14, 18);
const messages = async (logs) => (await logs.problems()).map(({ message }) => message);
const LONG = 'x'.repeat(5000);
const SKIPPED = `more than 4096 bytes in a name; skipped the values of "${'x'.repeat(60)}…"`;

const DAMAGED = [
  spoiled(record(10)),
  ...records(2, 30),
  spoiled(record(300)),
  ...records(31, 60),
  spoiled(record(600)),
];
const GAPS = [
  `a record fails its checksum; skipped ${record(10).length} bytes, before step 20`,
  `a record fails its checksum; skipped ${record(300).length} bytes, between steps 290 and 310`,
  `a record fails its checksum; skipped the last ${record(600).length} bytes, after step 590`,
];

test('damage is placed between the steps on either side of it', async (t) => {
  const folder = folderOf(t, { run: DAMAGED });
  assert.deepEqual(await messages(await open(t, folder)), GAPS);
  const { stdout } = await tensorpane('inspect', folder);
  for (const gap of GAPS) assert.ok(stdout.includes(gap), stdout);
});

test('a record without points is no side of a gap', async (t) => {
  const logs = await openRuns(t, { run: [record(7), header(), Buffer.alloc(9), header(), Buffer.alloc(5), record(9)] });
  const places = (await messages(logs)).map((message) => message.split('; ')[1]);
  assert.deepEqual(places, ['skipped 9 bytes, between steps 7 and 9', 'skipped 5 bytes, between steps 7 and 9']);
});

test('the steps are the same in a live view, wherever its refreshes fall', async (t) => {
  const bytes = Buffer.concat([...DAMAGED, event(610, 1, value.simple(LONG, 1)), event(620, 1, value.simple(LONG, 1))]);
  const folder = folderOf(t, { run: [] });
  const [logs, fresh, next] = [await open(t, folder), create(t), random(3)];
  const path = join(folder, 'run', EVENTS);
  for (let at = 0; at < bytes.length;) {
    const end = at + Math.ceil(next() * (at < 2500 ? 60 : 3000));
    appendFileSync(path, bytes.subarray(at, end));
    at = end;
    await logs.refresh();
    // An empty file in between makes the other logs start over.
    await fresh.add({ path: `run/${EVENTS}`, bytes: new Uint8Array() });
    await fresh.add({ path: `run/${EVENTS}`, bytes: readFileSync(path) });
    assert.deepEqual(await contents(logs), await contents(fresh), `at byte ${at}`);
  }
  assert.equal((await messages(logs)).at(-1), `${SKIPPED}, first at step 610`);
});

test('and where workers share a file, with damage at the borders of their parts', async (t) => {
  const parts = [header()];
  const padTo = (end, step) => {
    const size = parts.reduce((sum, { length }) => sum + length, 0);
    const image = (length) => event(step, step, value.image('picture', Buffer.alloc(length, 1)));
    const guess = end - size - 100;
    parts.push(image(guess + end - size - image(guess).length));
  };
  padTo((8 << 20) - 50, 1);
  parts.push(Buffer.alloc(100), record(2));
  padTo((16 << 20) - header().length + 1, 3);
  parts.push(header(), header(), Buffer.alloc(70), record(4));
  const places = (await messages(await openRuns(t, { run: parts.slice(1) }))).map((message) => message.split('; ')[1]);
  assert.deepEqual(places, ['skipped 100 bytes, between steps 1 and 2', 'skipped 70 bytes, between steps 3 and 4']);
});

test('a name over the limit costs only its own values', async (t) => {
  const others = [
    value.simple(LONG, 1),
    value.image(LONG, 'png'),
    value.double('odd', 1, LONG),
    value.double(LONG, 1, ''),
  ];
  const step = (i) => (i < 4 ? record(i) : event(i, i, ...others, value.simple('loss', i)));
  const folder = folderOf(t, { run: range(50, step) });
  const logs = await open(t, folder);
  assert.deepEqual([...(await logs.scalars('run', 'loss')).values], range(50));
  assert.equal((await logs.tags()).length, 1);
  const odd = 'more than 4096 bytes in a name; skipped the values of "odd", first at step 4';
  assert.deepEqual(await messages(logs), [`${SKIPPED}, first at step 4`, odd]);
  const { code, stdout, stderr } = await tensorpane('export', folder, '--format=jsonl');
  assert.deepEqual([code, stdout.trim().split('\n').length], [0, 50]);
  assert.ok(stderr.includes(SKIPPED));
});

async function reportOf(t, ...args) {
  const path = join(folderOf(t), 'report.html');
  await tensorpane('report', ...args, '-o', path);
  return open(t, embeddedIn(readFileSync(path, 'utf8')));
}

test("so it does in a report's data", async (t) => {
  const folder = folderOf(t, { run: curve('loss', [1, 2]) });
  const logs = await reportOf(t, '--logdir_spec', `${LONG}:${folder},z:${folderOf(t, { run: curve('loss', [3]) })}`);
  assert.deepEqual([...(await logs.scalars('z/run', 'loss')).values], [3]);
  assert.match(
    (await messages(logs)).join(),
    /^more than 4096 bytes in a name; skipped the values of "loss" in run "x+…"$/,
  );
});

async function runsWithLoss(logs) {
  const losses = lossesByRun(connectionOf(logs).backend.holdings.loader.mounts);
  return (await logs.runs()).filter((run) => losses.has(run));
}

test('the runs that lost points are known, in a report too', async (t) => {
  const folder = folderOf(t, {
    damaged: DAMAGED,
    whole: records(0, 3),
    writing: record(1).subarray(0, 20),
    linked: [],
  });
  write(folder, 'whole/bad.csv', Buffer.from('step,a\n1,5\n2,6,7\n3,7\n'));
  const long = write(folder, 'long.csv', Buffer.from('run,tag,step,value\na,t,1,5\nb,t,1,5\nb,t,2,6,7\nb,t,3,7\n'));
  symlinkSync('nowhere', join(folder, `linked/${EVENTS}b`));
  const expected = ['damaged', 'linked', 'long.csv/a', 'long.csv/b', 'whole/bad.csv'];
  assert.deepEqual(await runsWithLoss(await open(t, folder)), expected);
  const alone = await open(t, long);
  await alone.append('appended', 0, { loss: 1 });
  assert.deepEqual(await runsWithLoss(alone), ['a', 'b']);
  const saved = await runsWithLoss(await reportOf(t, folder));
  assert.deepEqual(
    saved.filter((run) => !run.startsWith('long')),
    ['damaged', 'linked', 'whole/bad.csv'],
  );
});

const RUN = Buffer.concat([header(), ...records(0, 2000)]);

function withWrongChecksum(files) {
  const bytes = Buffer.from(zipSync(files));
  bytes[bytes.indexOf('PK\x01\x02') + 16] ^= 1;
  return bytes;
}

/** Each spoils a folder, and gives the file that cannot be read whole. */
const ERRORS = {
  'a gzip file that is cut': (folder) => {
    write(folder, `bad/${EVENTS}.gz`, gzipSync(RUN).subarray(0, -500));
    return `bad/${EVENTS}.gz`;
  },
  'a corrupt zip member': (folder) => {
    write(folder, 'old.zip', withWrongChecksum({ [`bad/${EVENTS}`]: RUN }));
    return `old/bad/${EVENTS}`;
  },
  'a link that leads nowhere': (folder) => {
    symlinkSync('nowhere', join(folder, `good/${EVENTS}b`));
    return `good/${EVENTS}b`;
  },
};

async function outputsOf(t, folder, ...flags) {
  const outputs = [];
  for (const [command, name] of Object.entries({ export: 'points.csv', report: 'report.html', site: 'site' })) {
    if (command === 'site' && flags.length > 0) continue;
    const path = join(folderOf(t), name);
    const result = await tensorpane(command, folder, '-o', path, ...flags);
    const written = await open(t, command === 'report' ? embeddedIn(readFileSync(path, 'utf8')) : path);
    assert.ok((await written.runs()).includes('good'), `${command} wrote what could be read`);
    outputs.push(result);
  }
  return outputs;
}

for (const [name, spoil] of Object.entries(ERRORS)) {
  test(`with ${name}, an output is written, said to be incomplete, and fails`, async (t) => {
    const folder = folderOf(t, { good: records(0, 3) });
    const file = spoil(folder);
    for (const { code, stderr } of await outputsOf(t, folder)) {
      assert.equal(code, 1);
      assert.ok(stderr.endsWith(`the output is incomplete, since 1 file could not be read whole: ${file}\n`), stderr);
    }
  });
}

test('damage, an unfinished record and a dead link to a checkpoint are no failure', async (t) => {
  const folder = folderOf(t, { good: DAMAGED, writing: [record(0), record(1).subarray(0, 20)] });
  symlinkSync('nowhere', join(folder, 'good/last.ckpt'));
  for (const { code, stderr } of await outputsOf(t, folder)) {
    assert.equal(code, 0, stderr);
    assert.ok(stderr.includes(GAPS[1]) && !stderr.includes('incomplete'), stderr);
  }
});

test('nor is an error in a run that is left out', async (t) => {
  const folder = folderOf(t, { good: records(0, 3) });
  ERRORS['a gzip file that is cut'](folder);
  for (const { code, stderr } of await outputsOf(t, folder, '--run=good')) assert.equal(code, 0, stderr);
});

test('hyperparameters that cannot be read are missed only where they belong', async (t) => {
  const folder = folderOf(t, { good: records(0, 3) });
  write(folder, 'good/hparams.yaml', Buffer.from('rate: [1\n'));
  const codes = (await outputsOf(t, folder)).map(({ code }) => code);
  assert.deepEqual(codes, [0, 1, 1]);
});
