import { html, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { parseTypedNumber } from '../../base/typed-number.js';
import { valueOf } from './context.js';
import { isBlank, numberField, showProblem } from './number-field.js';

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
  const typed = (input: HTMLInputElement) => {
    const number = parseTypedNumber(input.value);
    const isValid = number === undefined ? isBlank(input) : number >= 0 && number < 1;
    showProblem(input, isValid ? undefined : 'Type a weight from 0 to below 1, such as 0.9');
    if (isValid) set(number);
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
    ${numberField({ label: `${label} weight`, value: weight, placeholder, keypad: 'decimal', typed })}`;
}
