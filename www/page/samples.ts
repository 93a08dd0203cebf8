/**
 * The demo's samples. A link to one is `./#sample=NAME`, which becomes `?src=` on arrival: under an address of its own,
 * each would have the browser download the page again.
 */
import type { Sample } from '../export/document.js';

export const linkToSample = ({ name }: Sample): string => `./#sample=${name}`;

/** Call it before anything else reads the address. */
export function followSampleLinks(samples: readonly Sample[]): void {
  if (samples.length === 0) return;
  const linked = () => samples.find(({ name }) => location.hash === `#sample=${name}`);
  const sample = linked();
  if (sample) history.replaceState(null, '', `?src=${encodeURIComponent(sample.src)}`);
  const { search } = location;
  // From the landing page and back to it, the browser stays in the same document.
  addEventListener('popstate', (event) => {
    if (!linked() && location.search === search) return;
    event.stopImmediatePropagation();
    location.reload();
  });
}
