// Embeddings are listed as not drawn, and their files are neither tables nor problems.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { zipSync } from 'fflate';
import { serve, tensorpane } from './cli-support.mjs';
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

test('a site lists them without their vectors, and so does inspect', async (t) => {
  const folder = logsWithEmbeddings(t);
  const site = join(folderOf(t), 'site');
  assert.equal((await tensorpane('site', folder, '-o', site, '--copy-logs')).code, 0);
  assert.equal(readdirSync(join(site, 'logs')).length, 3);
  const { stdout } = await tensorpane('inspect', folder);
  assert.match(stdout, /café:00007 +other +not drawn \(projector\)/);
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
