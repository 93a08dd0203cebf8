/** SQLite would be a quarter of the page, so only the offline page holds it. */
import { CONFIG_ID, type PageConfig, SQLITE_ID } from '../export/document.js';

export async function packedSqlite(): Promise<string> {
  const held = document.getElementById(SQLITE_ID)?.textContent;
  if (held) return held;
  const { sqlite } = JSON.parse(document.getElementById(CONFIG_ID)?.textContent ?? '{}') as PageConfig;
  if (!sqlite) throw new Error('a report or a site reads no databases; open it with the command or the offline page');
  const response = await fetch(sqlite);
  if (!response.ok) throw new Error(`SQLite could not be downloaded: the server answered ${response.status}`);
  return response.text();
}
