/** Above a sample of the demo: what to try, where its data is from, and the way to the others. */
import { css, html, nothing, type TemplateResult } from 'lit';
import type { PageHooks } from './page-hooks.js';

export const sampleBarStyles = css`
  .notice.sample {
    gap: 0 16px;
    padding-block: 6px;
  }
  .sample .hint {
    flex: 1 1 340px;
  }
`;

export function renderSampleBar(page: PageHooks | undefined): TemplateResult | typeof nothing {
  if (!page?.sample) return nothing;
  const { sample, samples } = page;
  const next = samples[(samples.indexOf(sample) + 1) % samples.length];
  return html`<nav class="notice sample controls" aria-label="Sample">
    <span class="hint"><b>${sample.title}</b> ${sample.hint} <span class="muted">${sample.origin}.</span></span>
    <a href="./">All samples</a>
    <a href=${page.linkTo(next)} title=${next.title}>Next</a>
  </nav>`;
}
