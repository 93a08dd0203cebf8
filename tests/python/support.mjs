// The wheel as a user gets it: built, and installed outside the checkout, with no Node or Rust on PATH.
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePython, ensurePythonTools } from '../../scripts/setup.mjs';
import { root, run, scratch, userEnv } from '../package/support.mjs';

export { root, run, scratch };

export const pins = join(root, 'python/requirements/notebook.txt');

const inherited = Object.entries(userEnv).filter(([name]) => !/^(PYTHON|JUPYTER|IPYTHON)/.test(name));

/** Only these programs are on its PATH. */
export const envWith = (bin, more) => ({
  ...Object.fromEntries(inherited),
  PATH: bin,
  PIP_DISABLE_PIP_VERSION_CHECK: '1',
  PYTHONDONTWRITEBYTECODE: '1',
  ...more,
});

export function newFolder(name) {
  const folder = join(scratch, name);
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** As typed in another folder, with a relative path. */
export async function buildWheel() {
  await run(newFolder('typed-here'), 'npm', ['--prefix', root, 'run', 'wheel', '--', 'out'], userEnv);
  const folder = join(scratch, 'typed-here/out');
  return readdirSync(folder).map((name) => join(folder, name));
}

/** The programs' folder of an empty virtual environment. */
export async function newEnvironment(name) {
  await run(scratch, ensurePython(), ['-m', 'venv', name], userEnv);
  return join(scratch, name, 'bin');
}

/** The pinned environment that has Jupyter, with the wheel laid over it. */
export async function installBesideJupyter() {
  const bin = ensurePythonTools('notebook');
  const [wheel] = await buildWheel();
  const site = join(scratch, 'site-packages');
  await run(scratch, 'pip', ['install', '--quiet', '--no-deps', '--target', site, wheel], envWith(bin));
  const home = newFolder('home');
  return { bin, env: envWith(`${bin}:${join(site, 'bin')}`, { PYTHONPATH: site, HOME: home, XDG_DATA_HOME: home }) };
}
