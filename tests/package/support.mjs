// The package as a user gets it: packed, and installed outside the checkout on a machine with no Rust.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { after } from 'node:test';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { root, which } from '../../scripts/shell.mjs';
import { fixture, logsOf } from '../api/cli-support.mjs';

export { root };

export const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'tensorpane-package-')));
after(() => rmSync(scratch, { recursive: true, force: true }));

/** Without the settings that `npm test` hands down, which would point npm at the checkout. */
export const userEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cache|\w*proxy|ca))|INIT_CWD|NODE_TEST)/.test(name),
  ),
);

const bin = join(scratch, 'bin');
mkdirSync(bin);
symlinkSync(process.execPath, join(bin, 'node'));
for (const name of ['npm', 'npx', 'sh']) symlinkSync(which(name), join(bin, name));
const withoutRust = { ...userEnv, PATH: bin, TENSORPANE_CACHE: join(scratch, 'no-toolchain') };

export async function run(cwd, command, args, env = withoutRust) {
  try {
    return (await promisify(execFile)(command, args, { cwd, env, timeout: 900_000, maxBuffer: 1 << 26 })).stdout;
  } catch (error) {
    assert.fail(`${error.message}\n${error.stdout}`);
  }
}

export function writeFiles(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

export const newProject = (name) => writeFiles(join(scratch, name), { 'package.json': '{ "type": "module" }' });

/** A new project that has installed the tarball. `tensorpane` runs the command there. */
export async function install() {
  const packed = await run(root, 'npm', ['pack', '--ignore-scripts', '--pack-destination', scratch], userEnv);
  const tarball = join(scratch, packed.trim().split('\n').at(-1));
  const project = newProject('project');
  await run(project, 'npm', ['install', '--offline', '--no-audit', '--no-fund', tarball]);
  const command = join(project, 'node_modules/.bin/tensorpane');
  return { project, tarball, command, tensorpane: (...args) => run(project, command, args) };
}

/** The git URL of a copy of the working tree, so that uncommitted changes are tested too. */
export async function committedCopy(ignoredToo = []) {
  const repository = join(scratch, 'repository');
  const filter = (path) => !/^(\.git|tests)$|(^|[/\\])(node_modules|target)$/.test(relative(root, path));
  cpSync(root, repository, { recursive: true, filter });
  const git = (...args) =>
    run(repository, 'git', ['-c', 'user.name=test', '-c', 'user.email=test@localhost', ...args], userEnv);
  await git('init', '--quiet');
  await git('add', '.');
  if (ignoredToo.length > 0) await git('add', '--force', ...ignoredToo);
  await git('commit', '--quiet', '--no-gpg-sign', '--no-verify', '--message=Snapshot');
  return `git+${pathToFileURL(repository)}`;
}

/** The six federated runs, and arrays for the Compare panel. */
export function sampleLogs() {
  const folder = join(scratch, 'sweep');
  cpSync(logsOf('tff-fedavg'), folder, { recursive: true });
  for (const name of ['digits-float.npz', 'digits-quantized.npz', 'digits-labels.npy'])
    cpSync(fixture(`vectors/samples/${name}`), join(folder, name));
  return folder;
}
