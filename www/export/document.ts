/** The standalone page is one HTML file. The command, sites and reports differ only in the data written into it. */

export interface Sample {
  name: string;
  /** The question that it poses. */
  title: string;
  about: string;
  /** What to try. */
  hint: string;
  /** Whether the data is real or synthetic, and whose it is. */
  origin: string;
  src: string;
  view: unknown;
}

export interface PageConfig {
  /** Of a report's embedded data and view. */
  version?: number;
  title?: string;
  /** Opened at once, unless the address has its own `?src=`. */
  src?: string;
  /** Only from the command, which then answers the queries of `src`: the page's build, the logs' name, and a hash of their paths. */
  command?: { build: string; name: string; place: string };
  view?: unknown;
  /** Said above a report's charts. */
  notice?: string;
  /** Offered on the landing page. */
  samples?: Sample[];
  /** Whose data they have. */
  credit?: string;
  serviceWorker?: string;
  /** The address of `sqliteIn` the template. */
  sqlite?: string;
}

export const CONFIG_ID = 'tensorpane-config';
export const SQLITE_ID = 'tensorpane-sqlite';
export const SQLITE_FILE = 'sqlite.txt';
export const DATA_TYPE = 'application/x-tensorpane-base64';

const CONFIG_OPEN = `<script type="application/json" id="${CONFIG_ID}">`;

/** With "<" escaped, no text can end its element. */
const jsonInHtml = (value: unknown) => JSON.stringify(value).replaceAll('<', '\\u003c');

/** Its element comes before the configuration. */
const SQLITE = new RegExp(`(id="${SQLITE_ID}">)([^<]*)`);

export const sqliteIn = (template: string): string => SQLITE.exec(template)?.[2] ?? '';

/** The page up to the end of its configuration, and the rest, without SQLite. Embedded data goes between them. */
export function configurePage(whole: string, config: PageConfig): [string, string] {
  const template = whole.replace(SQLITE, '$1');
  const start = template.indexOf(CONFIG_OPEN) + CONFIG_OPEN.length;
  const end = template.indexOf('</', start);
  const rest = template.indexOf('>', end) + 1;
  return [template.slice(0, start) + jsonInHtml(config) + template.slice(end, rest), template.slice(rest)];
}

/** One piece of an embedded file. Pieces with the same path are joined in order. */
export function dataElement(path: string, base64: string): string {
  return `\n<script type="${DATA_TYPE}" data-path="${encodeURIComponent(path)}">${base64}</script>`;
}
