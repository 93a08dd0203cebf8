/** The verdict and the advice, with the size of the thread pool where the snapshot does not show it. */
import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { PipelineAdvice } from '../../lib/pipeline/types.js';
import type { Outline } from './tasks.js';

/** A number of threads from a field or a saved link, or undefined if it is none. */
export function threadCount(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isInteger(value) && value >= 1 && value <= 1e6 ? value : undefined;
}

function renderAdvice({ text, code }: PipelineAdvice): TemplateResult {
  const lines = code && html`<pre tabindex="0" role="group" aria-label="Python to paste">${code}</pre>`;
  return html`<li>${text}${lines}</li>`;
}

function renderPool({ size, source }: Outline['threadPool'], setPool: (size?: number) => void): TemplateResult {
  const commit = (event: Event) => {
    const input = event.target as HTMLInputElement;
    const given = threadCount(input.valueAsNumber);
    if (given !== undefined || input.value === '') setPool(given);
    if (given === undefined) input.value = String(size);
  };
  return html`
    <div class="controls">
      <label>
        Threads in the pool when this ran
        <input type="number" min="1" step="1" .value=${live(String(size))} @change=${commit} />
      </label>
      ${
        source === 'assumed'
          ? html`<span class="flag">assumed</span>`
          : html`<button @click=${() => setPool()}>Use the default</button>`
      }
    </div>
  `;
}

export function renderFindings(outline: Outline, setPool: (size?: number) => void): TemplateResult {
  return html`
    <section class="card stack">
      <h2>${outline.verdict}</h2>
      <ul aria-label="Advice">
        ${outline.advice.map(renderAdvice)}
      </ul>
      ${outline.threadPool.source === 'snapshot' ? nothing : renderPool(outline.threadPool, setPool)}
    </section>
  `;
}
