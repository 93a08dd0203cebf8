/** Logged text as Markdown, with the HTML that TensorBoard allows. Other tags stay text, and nothing in it loads. */
import DOMPurify, { type Config } from 'dompurify';
import { micromark } from 'micromark';
import { gfmTable, gfmTableHtml } from 'micromark-extension-gfm-table';
import { plainText } from './plain-text.js';

/** Longer text is shown as it is, since some Markdown takes quadratic time to parse. */
const MAX_MARKDOWN = 10_000;

const TAGS = [
  ...['p', 'br', 'hr', 'pre', 'code', 'blockquote', 'strong', 'em', 'a', 'img', 'ul', 'ol', 'li'],
  ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'table', 'thead', 'tbody', 'tr', 'th', 'td'],
];

const SANITIZED = {
  ALLOWED_TAGS: TAGS,
  // TensorBoard drops the last four, which misaligns tables and renumbers lists.
  ALLOWED_ATTR: ['href', 'title', 'src', 'alt', 'align', 'colspan', 'rowspan', 'start'],
  ALLOW_ARIA_ATTR: false,
  ALLOW_DATA_ATTR: false,
  RETURN_DOM_FRAGMENT: true,
} as const satisfies Config;

const VALUE = String.raw`\s*=\s*(?:"[^"<>\n]*"|'[^'<>\n]*'|[^\s"'<>]+)`;
/** Each attribute must have a value, so that "x <a and b> y" is no link. */
const ALLOWED_TAG = String.raw`/?(?:${TAGS.join('|')})(?:\s+[\w:-]+${VALUE})*\s*/?>`;
const AUTOLINK = String.raw`(?:https?://|mailto:)[^\s<>]+>`;
const OTHER_BRACKET = new RegExp(`<(?!${ALLOWED_TAG}|${AUTOLINK})`, 'gi');
const STYLE = new RegExp(String.raw`\sstyle${VALUE}`, 'gi');
/** Stands for a "<" that is text. An entity would show as typed in code, and Unicode keeps this one for internal use. */
const BRACKET = '\ufdd0';

/** A sanitiser removes unknown tags, but samples are full of `<unk>` and `</s>`. So they never become tags. */
function toMarkup(text: string): string {
  const options = { allowDangerousHtml: true, extensions: [gfmTable()], htmlExtensions: [gfmTableHtml()] };
  const markup = micromark(text.replace(OTHER_BRACKET, BRACKET), options);
  // A strict policy reports a style as soon as it is parsed, before the sanitiser can remove it.
  return markup.replace(/<[^>]*>/g, (tag) => tag.replace(STYLE, '')).replaceAll(BRACKET, '&lt;');
}

/** The fragment's document is inert, so its images have not begun to load. */
function withoutRequests(content: DocumentFragment): DocumentFragment {
  for (const image of content.querySelectorAll('img')) {
    const link = Object.assign(content.ownerDocument.createElement('a'), {
      textContent: `[image: ${image.alt || 'not loaded'}]`,
    });
    link.setAttribute('href', image.getAttribute('src') ?? '');
    image.replaceWith(link);
  }
  for (const link of content.querySelectorAll('a')) {
    if (/^(https?|mailto):/i.test(link.getAttribute('href') ?? ''))
      Object.assign(link, { target: '_blank', rel: 'noopener noreferrer' });
    else link.removeAttribute('href');
  }
  return content;
}

/** Paragraphs keep their line breaks, and so would break twice at "<br>\n". */
function withSingleBreaks(content: DocumentFragment): DocumentFragment {
  for (const { nextSibling } of content.querySelectorAll('p br')) {
    if (nextSibling instanceof Text) nextSibling.data = nextSibling.data.replace(/^\r?\n/, '');
  }
  return content;
}

export function markdown(text: string): Node {
  // Trainers log their settings as indented JSON, which Markdown would flatten.
  const isJson = /^\{\n +"/.test(text);
  if (text.length > MAX_MARKDOWN || isJson || text.includes(BRACKET) || !DOMPurify.isSupported) return plainText(text);
  let content: DocumentFragment | null;
  try {
    content = DOMPurify.sanitize(toMarkup(text), SANITIZED);
  } catch (error) {
    // A page whose Trusted Types leave out the policy "dompurify" refuses the markup with a TypeError.
    if (error instanceof TypeError) return plainText(text);
    throw error;
  }
  // It may also give an empty document then.
  return content?.hasChildNodes() ? withSingleBreaks(withoutRequests(content)) : plainText(text);
}
