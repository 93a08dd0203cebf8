// WebKitGTK's own browser on a virtual screen, driven over WebDriver.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { Builder } from 'selenium-webdriver';
import { findFreePort } from 'selenium-webdriver/net/portprober.js';
import { DriverService } from 'selenium-webdriver/remote/index.js';
import { writeFiles } from './support.mjs';

process.env.SE_AVOID_STATS = process.env.SE_OFFLINE = 'true';

/** Its settings and downloads go in `home`. */
export async function startWebKit({ driver, screen }, home) {
  const xvfb = spawn(screen, ['-displayfd', '1', '-screen', '0', '1400x1000x24', '-nolisten', 'tcp']);
  const [display] = await once(xvfb.stdout, 'data');
  writeFiles(home, { '.config/user-dirs.dirs': 'XDG_DOWNLOAD_DIR="$HOME"\n' });
  // With this language, the browser's own is one that `Intl` refuses.
  const env = {
    ...process.env,
    LC_ALL: 'C',
    HOME: home,
    XDG_CONFIG_HOME: join(home, '.config'),
    DISPLAY: `:${String(display).trim()}`,
  };
  const port = findFreePort();
  const args = port.then((number) => [`--port=${number}`]);
  const service = new DriverService(driver, { port, args, env, loopback: true });
  const browser = await new Builder()
    .usingServer(await service.start())
    .withCapabilities({ browserName: 'MiniBrowser' })
    .build();
  await browser.manage().window().setRect({ width: 1300, height: 950 });
  const stop = async () => {
    await browser.quit();
    await service.kill();
    xvfb.kill();
  };
  return { browser, stop };
}

export const PATIENCE = Number(process.env.TENSORPANE_TEST_TIMEOUT ?? 90_000);

/** Waits for a visible element with this text in it, in any shadow root. */
export function findDeep(browser, selector, text = '') {
  function find(selector, text) {
    const below = (root) =>
      [...root.querySelectorAll('*')].flatMap((element) => [
        element,
        ...(element.shadowRoot ? below(element.shadowRoot) : []),
      ]);
    return below(document).find(
      (element) => element.matches(selector) && element.textContent.includes(text) && element.checkVisibility(),
    );
  }
  return browser.wait(() => browser.executeScript(find, selector, text), PATIENCE, `no ${selector} with "${text}"`);
}
