import { html, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';

interface Slider {
  id: string;
  title: string;
  min: number;
  max: number;
  value: number;
  text: string;
  set: (value: number) => void;
}

/** One row of a grid: a label, a slider, and its value in words. */
export function slider({ id, title, min, max, value, text, set }: Slider): TemplateResult {
  return html`
    <label for=${id}>${title}</label>
    <input
      id=${id}
      type="range"
      min=${min}
      max=${max}
      .value=${live(String(value))}
      aria-valuetext=${text}
      @input=${(event: Event) => set((event.target as HTMLInputElement).valueAsNumber)}
    />
    <span class="number" aria-hidden="true">${text}</span>
  `;
}
