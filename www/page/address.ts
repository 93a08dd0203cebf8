/** The view in the page's address: `#view=`, then its JSON without the defaults. Links are a stored format. */
import { compactView, DAMAGED_VIEW, defaultView, type ParsedView, parseView, type View } from '../viewer/model/view.js';

const PREFIX = '#view=';

export function viewToHash(view: View): string {
  // Chat programs end a link at some characters that encodeURIComponent lets through.
  const escape = (character: string) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return PREFIX + encodeURIComponent(JSON.stringify(compactView(view))).replace(/[!'()*]/g, escape);
}

/** Nothing if the address has no view. */
export function viewFromHash(hash: string): ParsedView | undefined {
  if (!hash.startsWith(PREFIX)) return undefined;
  try {
    return parseView(JSON.parse(decodeURIComponent(hash.slice(PREFIX.length))) ?? false);
  } catch (error) {
    // Chat programs and hands damage links.
    if (!(error instanceof URIError || error instanceof SyntaxError)) throw error;
    return { view: defaultView(), notice: DAMAGED_VIEW };
  }
}
