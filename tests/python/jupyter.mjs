// A real Jupyter server, and its notebooks in Chromium.
/* global jupyterapp */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';

const SETTINGS = {
  // No news is fetched, and no update looked for.
  '@jupyterlab/apputils-extension/notification': { fetchNews: 'false', checkForUpdates: false },
  '@jupyter-widgets/jupyterlab-manager/plugin': { saveState: true },
};

function writeSettings(folder) {
  for (const [name, settings] of Object.entries(SETTINGS)) {
    const path = join(folder, `${name}.jupyterlab-settings`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, JSON.stringify(settings));
  }
}

/** Serves both JupyterLab and Jupyter Notebook for `folder`. */
export async function startJupyter(folder, env) {
  const settings = join(env.HOME, 'settings');
  writeSettings(settings);
  const token = randomUUID();
  const flags = [
    ...['--no-browser', '--ip=127.0.0.1', '--port=0', '--expose-app-in-browser', `--IdentityProvider.token=${token}`],
    ...['--LabApp.extension_manager=readonly', '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate'],
    '--JupyterNotebookApp.expose_app_in_browser=True',
    ...(process.getuid?.() === 0 ? ['--allow-root'] : []),
  ];
  const child = spawn('jupyter-lab', flags, {
    cwd: folder,
    env: { ...env, JUPYTERLAB_SETTINGS_DIR: settings },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const said = [];
  const origin = await new Promise((resolve, reject) => {
    createInterface({ input: child.stderr }).on('line', (line) => {
      said.push(line);
      const address = /http:\/\/127\.0\.0\.1:[1-9]\d*/.exec(line);
      if (address) resolve(address[0]);
    });
    child.on('exit', () => reject(new Error(said.join('\n'))));
  });
  async function stop() {
    child.kill();
    await once(child, 'exit');
  }
  return { folder, origin, token, said, stop };
}

function notebookOf(cells) {
  const cellOf = (source) => ({ cell_type: 'code', source, metadata: {}, outputs: [], execution_count: null });
  const kernelspec = { name: 'python3', display_name: 'Python 3', language: 'python' };
  return { nbformat: 4, nbformat_minor: 4, metadata: { kernelspec }, cells: cells.map(cellOf) };
}

/** Opens a new notebook that has these cells, or with none the one of that name. */
export async function openNotebook(server, page, name, cells, host = 'lab') {
  const path = join(server.folder, `${name}.ipynb`);
  if (cells) writeFileSync(path, JSON.stringify(notebookOf(cells)));
  const route = host === 'lab' ? `lab/workspaces/${name}/tree` : 'notebooks';
  await page.goto(`${server.origin}/${route}/${name}.ipynb?token=${server.token}`);
  await page.waitForFunction(
    () => globalThis.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle',
  );

  const command = (id, args) => page.evaluate(([id, args]) => void jupyterapp.commands.execute(id, args), [id, args]);
  const cell = (index) => page.locator(`.jp-Notebook .jp-Cell[data-windowed-list-index="${index}"]`);
  const select = (index) =>
    page.evaluate((index) => (jupyterapp.shell.currentWidget.content.activeCellIndex = index), index);

  /** Starts a cell. */
  async function start(index) {
    await select(index);
    await command('notebook:run-cell');
  }

  /** Runs a cell to its end. */
  async function run(index) {
    await select(index);
    await page.evaluate(() => jupyterapp.commands.execute('notebook:run-cell').then(() => undefined));
  }

  /** The value of a Python expression, as JSON has it. */
  async function valueOf(expression) {
    const result = await page.evaluate(async (expression) => {
      const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
      const user_expressions = { value: `__import__("json").dumps(${expression}).encode().hex()` };
      const { content } = await kernel.requestExecute({ code: '', silent: true, user_expressions }).done;
      return content.user_expressions.value;
    }, expression);
    assert.equal(result.status, 'ok', `${result.ename}: ${result.evalue}`);
    return JSON.parse(Buffer.from(result.data['text/plain'].slice(1, -1), 'hex').toString());
  }

  async function save() {
    await page.evaluate(() => jupyterapp.shell.currentWidget.context.save());
    return readFileSync(path, 'utf8');
  }

  const kernel = (method) => page.evaluate((method) => jupyterapp.shell.currentWidget.sessionContext[method](), method);

  async function kernelOnServer() {
    const id = await page.evaluate(() => jupyterapp.shell.currentWidget.sessionContext.session.kernel.id);
    return (await fetch(`${server.origin}/api/kernels/${id}?token=${server.token}`)).json();
  }

  const untilRun = () =>
    page.waitForFunction(() => [...jupyterapp.shell.currentWidget.model.cells].at(-1).executionCount > 0);

  return { cell, start, run, select, command, valueOf, save, kernel, kernelOnServer, untilRun };
}
