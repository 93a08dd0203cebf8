/** Tags that the user has defined by an expression. */
import type { Derived } from './view.js';

const QUOTED = String.raw`"((?:\\["\\]|[^"])*)"`;
const NAMES = new RegExp(String.raw`(?:\b(hparam|run)\s*\(\s*)?${QUOTED}`, 'g');

export const quoted = (name: string): string => `"${name.replace(/["\\]/g, '\\$&')}"`;

export interface Named {
  /** Of the run that the expression is for. */
  tags: string[];
  hparams: string[];
  others: { run: string; tag: string }[];
}

/** What a valid expression names. The core parses it; this only tells which runs can have it. */
export function namedIn(expression: string): Named {
  const named: Named = { tags: [], hparams: [], others: [] };
  let run: string | undefined;
  for (const [, call, escaped] of expression.matchAll(NAMES)) {
    const name = escaped.replace(/\\(["\\])/g, '$1');
    if (run !== undefined) named.others.push({ run, tag: name });
    else if (call === 'hparam') named.hparams.push(name);
    else if (call !== 'run') named.tags.push(name);
    run = call === 'run' ? name : undefined;
  }
  return named;
}

export const DERIVED_FOLDER = 'derived/';

/** A slash would start another folder, so a name gets one that only looks like it. */
export const derivedTag = (name: string): string => DERIVED_FOLDER + name.replaceAll('/', '∕');

export function differenceFrom(run: string, label: string, tag: string): Derived {
  return { tag: derivedTag(`${tag} − ${label}`), expression: `${quoted(tag)} - run(${quoted(run)}, ${quoted(tag)})` };
}
