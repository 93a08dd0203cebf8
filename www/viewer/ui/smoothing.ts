import { html, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { valueOf } from './context.js';

/** The slider's stops. Weights near 1 differ most, and long series need them. */
const WEIGHTS = [
  0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.995, 0.998, 0.999,
];

/** A slider and a field. An empty field gives `undefined`, which `placeholder` explains. */
export function smoothingControl(
  label: string,
  weight: number | undefined,
  placeholder: string,
  set: (weight: number | undefined) => void,
): TemplateResult {
  const stop = WEIGHTS.findLastIndex((other) => other <= (weight ?? 0));
  const typed = (event: Event) => {
    const number = Number(valueOf(event).replace(',', '.').trim() || NaN);
    const taken = Number.isNaN(number) ? undefined : Math.max(0, Math.min(number, 0.9999));
    (event.target as HTMLInputElement).value = String(taken ?? '');
    set(taken);
  };
  return html`<input
      type="range"
      class=${weight === undefined ? 'grow unset' : 'grow'}
      aria-label=${label}
      aria-valuetext=${weight ?? placeholder}
      max=${WEIGHTS.length - 1}
      .value=${live(String(stop))}
      @input=${(event: Event) => set(WEIGHTS[Number(valueOf(event))])}
    />
    <input
      type="text"
      class="weight"
      inputmode="decimal"
      aria-label="${label} weight"
      placeholder=${placeholder}
      .value=${String(weight ?? '')}
      @change=${typed}
    />`;
}
