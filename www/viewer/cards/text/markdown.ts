/** Logged text as Markdown. Raw HTML stays text, and nothing in it loads. */
import { micromark } from 'micromark';
import { gfmTable, gfmTableHtml } from 'micromark-extension-gfm-table';
import { plainText } from './plain-text.js';

/** Longer text is shown as it is, since some Markdown takes quadratic time to parse. */
const MAX_MARKDOWN = 10_000;

export function markdown(text: string): Node {
  // Trainers log their settings as indented JSON, which Markdown would flatten.
  if (text.length > MAX_MARKDOWN || /^\{\n +"/.test(text)) return plainText(text);
  // A template's content is inert: its images do not load.
  const template = document.createElement('template');
  const markup = micromark(text, { extensions: [gfmTable()], htmlExtensions: [gfmTableHtml()] });
  try {
    template.innerHTML = markup;
  } catch (error) {
    // A page that requires Trusted Types refuses a string with a TypeError.
    if (error instanceof TypeError) return plainText(text);
    throw error;
  }
  const { content } = template;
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
