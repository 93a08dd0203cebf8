// Installs what a build or a test run needs, and does nothing when it is there.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cache, output, root, run, which } from './shell.mjs';

/**
 * @type {{ toolchain: { rust: string, target: string },
 *   wasm: { profile: string, modules: string[] },
 *   entries: Record<string, string>, parts: string[], gzipBudgets: Record<string, number> }}
 */
export const pkg = JSON.parse(readFileSync(join(root, 'pkg.json'), 'utf8'));

export function ensurePackages() {
  const installed = statSync(join(root, 'node_modules/.package-lock.json'), { throwIfNoEntry: false });
  const lock = statSync(join(root, 'package-lock.json'), { throwIfNoEntry: false });
  // Inside `prepare`, npm has just installed them. Elsewhere it writes the two files moments apart.
  const current =
    process.env.npm_lifecycle_event === 'prepare' || (lock?.mtimeMs ?? 0) < (installed?.mtimeMs ?? 0) + 5000;
  if (installed && current) return;
  run('npm', ['ci', '--ignore-scripts', '--include=dev', '--no-dry-run', '--no-global']);
}

function hasWasmTarget() {
  const libraries = output('rustc', ['--print', 'target-libdir', '--target', pkg.toolchain.target]);
  return libraries !== undefined && existsSync(libraries);
}

/** Leaves a Rust that can build WebAssembly first on PATH. */
export function ensureRust() {
  if (hasWasmTarget()) return;
  const { rust, target } = pkg.toolchain;
  const prefix = join(cache, `rust-${rust}`);
  const bin = join(prefix, process.platform === 'win32' ? 'Library/bin' : 'bin');
  process.env.PATH = bin + delimiter + process.env.PATH;
  if (hasWasmTarget()) return;

  const conda = which('micromamba', 'mamba', 'conda');
  try {
    if (conda) {
      console.error(`Installing Rust ${rust} from conda-forge into ${prefix}`);
      mkdirSync(cache, { recursive: true });
      rmSync(prefix, { recursive: true, force: true });
      const packages = [`rust=${rust}`, `rust-std-${target}=${rust}`];
      run(conda, ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages]);
    } else if (which('rustup')) {
      run('rustup', ['target', 'add', target], { timeout: 180_000 });
    }
  } catch (error) {
    console.error(String(error));
  }
  if (hasWasmTarget()) return;
  throw new Error(
    `Building tensorpane needs Rust with the ${target} target. Install Rust from https://rustup.rs and run ` +
      `"rustup target add ${target}", or put micromamba on PATH and try again.`,
  );
}

/** @param {string[]} names Debian packages, installed only where that needs no password. */
function installFromDebian(...names) {
  if (process.getuid?.() !== 0 || !which('apt-get')) return;
  run('apt-get', ['update', '-qq']);
  run('apt-get', ['install', '-y', '-qq', ...names], { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

/** The name of a Python that can make virtual environments. */
export function ensurePython() {
  const find = () => ['python3', 'python'].find((name) => output(name, ['-m', 'ensurepip', '--version']));
  if (!find()) installFromDebian('python3-venv');
  const python = find();
  if (!python) throw new Error('This needs Python 3 with its venv module on PATH.');
  return python;
}

/**
 * The folder with the programs of a virtual environment in the cache, which has what python/requirements/NAME.txt pins.
 * @param {'lint' | 'build' | 'notebook'} name
 */
export function ensurePythonTools(name) {
  const requirements = join(root, 'python/requirements', `${name}.txt`);
  const digest = createHash('sha256').update(readFileSync(requirements)).digest('hex').slice(0, 12);
  const prefix = join(cache, `python-${name}-${digest}`);
  const bin = join(prefix, process.platform === 'win32' ? 'Scripts' : 'bin');
  const stamp = join(prefix, 'installed');
  if (existsSync(stamp) && output(join(bin, 'python'), ['--version'])) return bin;

  console.error(`Installing Python's ${name} tools into ${prefix}`);
  run(ensurePython(), ['-m', 'venv', '--clear', prefix]);
  run(join(bin, 'pip'), ['install', '--quiet', '--disable-pip-version-check', '--requirement', requirements]);
  writeFileSync(stamp, '');
  return bin;
}

/** The path of a Chromium for tests and benchmarks. */
export function ensureChromium() {
  const mac = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
  const find = () =>
    process.env.TENSORPANE_CHROMIUM ??
    which('chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable') ??
    (existsSync(mac) ? mac : undefined);
  if (!find()) installFromDebian('chromium');
  const path = find();
  if (!path) throw new Error('Browser tests need Chromium or Chrome: put it on PATH, or set TENSORPANE_CHROMIUM.');
  return path;
}

/** The path of a Firefox, if there is one or one can be installed. */
export function ensureFirefox() {
  const find = () => process.env.TENSORPANE_FIREFOX ?? which('firefox-esr', 'firefox');
  if (!find()) installFromDebian('firefox-esr');
  return find();
}

/** The paths of WebKitGTK's WebDriver and of a virtual screen for it, if they are there or can be installed. */
export function ensureWebKit() {
  if (!which('WebKitWebDriver') || !which('Xvfb')) installFromDebian('webkit2gtk-driver', 'xvfb');
  const [driver, screen] = [which('WebKitWebDriver'), which('Xvfb')];
  return driver && screen ? { driver, screen } : undefined;
}
