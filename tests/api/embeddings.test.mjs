// Embeddings are listed as tags, their files are neither tables nor problems, and no other file is given out with them.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { zipSync } from 'fflate';
import { embeddedIn, serve, tensorpane } from './cli-support.mjs';
import { curve, EVENTS, folderOf, header, open, write } from './logs-support.mjs';

const TABLE = 'step\tloss\n0\t1\n1\t2\n2\t3\n';
const FILES = {
  // As PyTorch writes it, with a letter beyond ASCII in octal.
  'torch/projector_config.pbtxt': `embeddings {
  tensor_name: "caf\\303\\251:00007"
  metadata_path: "00007/caf\\303\\251/metadata.tsv"
  sprite {
    image_path: "00007/caf\\303\\251/sprite.png"
  }
  tensor_path: "00007/caf\\303\\251/tensors.tsv"
}
`,
  'torch/00007/café/metadata.tsv': TABLE,
  'torch/00007/café/tensors.tsv': '0.5\t0.25\n0.125\t1\n',
  'torch/00007/café/sprite.png': 'png',
  // From an earlier writer, whose list was overwritten.
  'torch/00003/default/tensors.tsv': '0.5\t0.25\n0.125\t1\n',
  // As TensorFlow's guides have it: the vectors are in a checkpoint.
  'tf/projector_config.pbtxt': `# tensor_name: "no"\nembeddings {\n  metadata_path: "/logs/tf/words.tsv"\n}\n`,
  'tf/words.tsv': 'the\ncat\n',
  'tf/history.tsv': TABLE,
};

function logsWithEmbeddings(t) {
  const folder = folderOf(t);
  for (const [path, text] of Object.entries(FILES)) write(folder, path, Buffer.from(text));
  return folder;
}

async function assertListed(logs) {
  const embedding = (tag) => [{ tag, kind: 'other', plugin: 'projector' }];
  assert.deepEqual(await logs.runs(), ['tf', 'tf/history.tsv', 'torch']);
  assert.deepEqual(await logs.tags('torch'), embedding('café:00007'));
  assert.deepEqual(await logs.tags('tf'), embedding('(unnamed)'));
  assert.deepEqual(await logs.problems(), []);
}

test('from a folder, an archive and the server', async (t) => {
  const folder = logsWithEmbeddings(t);
  await assertListed(await open(t, folder));
  const members = Object.entries(FILES).map(([path, text]) => [path, Buffer.from(text)]);
  const elsewhere = folderOf(t);
  write(elsewhere, 'logs.zip', zipSync(Object.fromEntries(members)));
  await assertListed(await open(t, join(elsewhere, 'logs.zip')));
  const { port } = await serve(t, folder, '--port', '0');
  await assertListed(await open(t, new URL(`http://localhost:${port}/manifest.json`)));
});

test('a site has their files, and inspect lists them as tags', async (t) => {
  const folder = logsWithEmbeddings(t);
  const site = join(folderOf(t), 'site');
  assert.equal((await tensorpane('site', folder, '-o', site, '--copy-logs')).code, 0);
  assert.equal(readdirSync(join(site, 'logs')).length, 8);
  const { stdout } = await tensorpane('inspect', folder);
  assert.match(stdout, /café:00007 +other +an embedding \(projector\)/);
  assert.doesNotMatch(stdout, /tensors\.tsv/);
  assert.match(stdout, / 0 problems/);
});

test('without their list, the files are said to be what they are', async (t) => {
  const folder = folderOf(t);
  write(folder, EVENTS, header(), curve('loss', [1]));
  write(folder, '00000/default/metadata.tsv', Buffer.from(TABLE));
  write(folder, '00000/default/tensors.tsv', Buffer.from('1\t2\n3\t4\n'));
  const logs = await open(t, folder);
  assert.deepEqual(await logs.runs(), ['.']);
  assert.deepEqual(
    (await logs.problems()).map(({ kind, message }) => `${kind}: ${message}`),
    Array(2).fill('skipped: part of an embedding, but no projector_config.pbtxt lists it'),
  );
});

test("a configuration's paths lead to nothing outside the folder, and to no other kind of file", async (t) => {
  const [top, out] = [folderOf(t), folderOf(t)];
  const folder = join(top, 'logs');
  const secret = Buffer.from('31337\t31337\n31337\t1\n');
  const outside = write(top, 'outside/secret.tsv', secret);
  for (const name of ['.env', 'id_rsa', '.hidden.tsv']) write(folder, name, secret);
  write(folder, 'shared.tsv', Buffer.from('1\t2\n3\t4\n'));
  write(folder, `run/${EVENTS}`, header(), curve('loss', [1]));
  symlinkSync(outside, join(folder, 'run/link.tsv'));
  symlinkSync(join(top, 'outside'), join(folder, 'run/linked'));
  const paths = [
    '../../outside/secret.tsv',
    '..\\\\..\\\\outside\\\\secret.tsv',
    outside,
    `file://${outside}`,
    'link.tsv',
    'linked/secret.tsv',
    '../.env',
    '../id_rsa',
    '../.hidden.tsv',
    '../shared.tsv',
  ];
  const config = paths.map(
    (path, i) => `embeddings { tensor_name: "e${i}" tensor_path: "${path}" metadata_path: "${path}" }\n`,
  );
  write(folder, 'run/projector_config.pbtxt', Buffer.from(config.join('')));

  const { port } = await serve(t, folder, '--port', '0');
  const { files, problems } = await (await fetch(`http://localhost:${port}/manifest.json`)).json();
  assert.deepEqual(
    files.map(({ path }) => path),
    [`run/${EVENTS}`, 'run/projector_config.pbtxt', 'shared.tsv'],
  );
  assert.match(problems.find(({ file }) => file === 'run/link.tsv').message, /a link leads to it/);
  assert.equal((await tensorpane('report', folder, '-o', join(out, 'report.html'))).code, 0);
  const embedded = Object.fromEntries(
    embeddedIn(readFileSync(join(out, 'report.html'), 'utf8')).map(({ path, bytes }) => [path, bytes]),
  );
  assert.deepEqual(Object.keys(embedded).sort(), [
    'report.tensorpane',
    'run/projector_config.pbtxt.tensorpane-embeddings',
    'shared.tsv',
  ]);
  const list = String(embedded['run/projector_config.pbtxt.tensorpane-embeddings']);
  assert.ok(!list.includes(top));
  for (const { vectors } of JSON.parse(list).embeddings.slice(0, 4))
    assert.match(vectors.refusal, /outside the opened folder/);
});

test('a stored list that is damaged or newer is a problem of its own', async (t) => {
  const folder = folderOf(t, { run: curve('loss', [1]) });
  write(folder, 'a.tensorpane-embeddings', Buffer.from('{"version":2}'));
  write(folder, 'b.tensorpane-embeddings', Buffer.from('{"version":1,"embeddings":[null]}'));
  const logs = await open(t, folder);
  assert.deepEqual(await logs.runs(), ['run']);
  const [newer, damaged] = await logs.problems();
  assert.match(`${newer.file}: ${newer.message}`, /^a\..*newer tensorpane/);
  assert.match(`${damaged.file}: ${damaged.message}`, /^b\..*no list of embeddings/);
});
