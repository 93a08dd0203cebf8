/** The standalone page: one `<tensor-pane>` that owns the window, its address and its title. */
import { fromBase64 } from '../base/base64.js';
import { groupBy } from '../base/collections.js';
import { messageOf } from '../base/errors.js';
import { concat } from '../base/streams.js';
import { CONFIG_ID, DATA_TYPE, type PageConfig } from '../export/document.js';
import type { FileBytes } from '../lib/logs/types.js';
import { addressOf } from '../sources/address.js';
import '../viewer.js';
import type { PageHooks } from '../viewer/shell/page-hooks.js';
import type { Pane } from '../viewer/shell/pane.js';
import { viewFromHash } from './address.js';
import { useCommand } from './command.js';
import { ViewHistory } from './history.js';
import { type OwnSource, Restorer } from './restorer.js';
import { followSampleLinks, linkToSample } from './samples.js';
import { LastViews, namedViews } from './views.js';

const REPORT_VERSION = 1;
/** The first charts come before the copy of everything. */
const OFFLINE_DELAY_MS = 3000;
const THEME_KEY = 'tensorpane-theme';

/** Takes a report's files out of the document. */
function embeddedFiles(): FileBytes[] {
  const elements = [...document.querySelectorAll<HTMLElement>(`script[type="${DATA_TYPE}"]`)];
  elements.forEach((element) => element.remove());
  return Array.from(
    groupBy(elements, ({ dataset }) => decodeURIComponent(dataset.path ?? '')),
    ([path, pieces]) => ({
      path,
      bytes: concat(pieces.map(({ textContent }) => fromBase64(textContent ?? ''))),
    }),
  );
}

function storedTheme(theme?: string): Pane['theme'] {
  try {
    if (theme) localStorage?.setItem(THEME_KEY, theme);
    return (['light', 'dark'] as const).find((name) => name === localStorage?.getItem(THEME_KEY));
  } catch (error) {
    // Storage may be forbidden, and the choice then lasts for this visit.
    if (error instanceof DOMException) return undefined;
    throw error;
  }
}

function ownSource(src: string | undefined, reportName: string | undefined): OwnSource | undefined {
  if (reportName)
    return { src: undefined, is: ({ ownName, url, handle }) => ownName === reportName && !url && !handle };
  if (!src) return undefined;
  // Only an address that is valid can have become a source.
  return { src, is: ({ url }) => URL.canParse(src, document.baseURI) && url === addressOf(src).href };
}

function keepForOffline(serviceWorker: string): void {
  navigator.serviceWorker?.register(serviceWorker).catch((error: unknown) => {
    console.warn(`tensorpane will not work offline here: ${messageOf(error)}`);
  });
}

function start(): void {
  const config = JSON.parse(document.getElementById(CONFIG_ID)?.textContent ?? '{}') as PageConfig;
  const pane = document.createElement('tensor-pane') as Pane;
  let files: FileBytes[] = [];
  pane.say(config.notice);
  try {
    files = embeddedFiles();
  } catch (error) {
    pane.say(`This report's data is damaged. Ask for the file again. (${messageOf(error)})`);
  }
  if ((config.version ?? 1) > REPORT_VERSION)
    pane.say('This report is from a newer tensorpane, and parts of it may be missing.');

  const blank = document.documentElement.cloneNode(true) as HTMLElement;
  useCommand(pane, config);
  const { samples = [] } = config;
  followSampleLinks(samples);
  const src = new URLSearchParams(location.search).get('src') ?? config.src;
  const sample = samples.find((one) => one.src === src);
  const viewHistory = new ViewHistory(pane, sample?.view ?? config.view);
  const reportName = files.length > 0 ? config.title || 'report' : undefined;
  const own = ownSource(src, reportName);
  const restorer = new Restorer(pane, own, () => {
    const { absent, recent } = restorer.offers();
    // The page's title would misname any other source.
    const sources = pane.placedSources();
    const isOwn = sources.every((source) => own?.is(source));
    const title = isOwn ? config.title : undefined;
    pane.page = {
      ...page,
      title,
      sample: isOwn && sources.length > 0 ? sample : undefined,
      absent,
      recent: recent ?? page.recent,
    };
  });
  // A report is what its sender saw, and a sample opens on its question.
  const lastViews = reportName || sample ? undefined : new LastViews(pane, config.command?.place);
  const page: PageHooks = {
    title: config.title,
    notice: config.notice,
    samples,
    credit: config.credit,
    linkTo: linkToSample,
    template: () => `<!doctype html>\n${blank.outerHTML}\n`,
    switchTheme() {
      const dark = pane.theme ? pane.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
      pane.theme = dark ? 'light' : 'dark';
      storedTheme(pane.theme);
    },
    keepColors: () => viewHistory.keepColors(),
    showSources(sources) {
      restorer.keep(sources);
      lastViews?.follow(sources);
      const names = sources.map(({ placement }) => placement.name);
      const title = [pane.page?.title ?? names.join(', '), 'tensorpane'].filter(Boolean).join(' · ');
      if (document.title !== title) document.title = title;
    },
    recent: config.src ? { name: 'the served logs', reopen: () => void pane.open(config.src ?? '') } : undefined,
    views: namedViews,
    guide: restorer.guide,
  };
  Object.assign(pane, { page, theme: storedTheme() });
  document.querySelector('main')?.replaceChildren(pane);

  if (reportName) void pane.restore(files, { nameOfBytes: reportName });
  else if (src) pane.src = src;
  void restorer.start(viewFromHash(location.hash) !== undefined);
  if (config.serviceWorker) setTimeout(keepForOffline, OFFLINE_DELAY_MS, config.serviceWorker);
}

// In a task of its own: with compiling this script, it would be a long one.
setTimeout(start);
