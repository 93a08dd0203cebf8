/** Names that take several lines, broken between words. */
import { html, type TemplateResult } from 'lit';
import { shortened } from '../../base/format.js';

/** Best first: after a folder, after a setting, and after any word. */
const BREAKS = [/(?<=\/)/, /(?<=[/,])/, /(?<=[/_, ]|.…)(?!_)/];

const wordsIn = (name: string) => name.split(BREAKS[BREAKS.length - 1]);

/** For the browser to wrap. */
export const breakable = (name: string): TemplateResult[] => wordsIn(name).map((word) => html`${word}<wbr />`);

function filled(pieces: string[], letters: number): string[] {
  const lines = [''];
  for (const piece of pieces) {
    if (lines[lines.length - 1].length + piece.length > letters) lines.push(piece);
    else lines[lines.length - 1] += piece;
  }
  return lines;
}

/** In at most so many lines of so many letters. If words must go, they are those in the middle. */
export function inLines(name: string, letters: number, most: number): string {
  const fits = (lines: string[]) => lines.length <= most && lines.every(({ length }) => length <= letters);
  const whole = BREAKS.map((at) => filled(name.split(at), letters)).find(fits);
  if (whole) return whole.join('\n');
  if (name.length <= letters * most) return name;
  const words = wordsIn(name);
  for (let kept = Math.min(words.length - 1, letters * most); kept >= 2; kept -= 1) {
    const lines = filled(words.toSpliced(Math.ceil(kept / 2), words.length - kept, '…'), letters);
    if (fits(lines)) return lines.join('\n');
  }
  return shortened(name, letters * most);
}
