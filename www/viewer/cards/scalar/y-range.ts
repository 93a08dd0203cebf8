/** The fields for a chart's y range. */
import { html, type TemplateResult } from 'lit';
import { parseTypedNumber } from '../../../base/typed-number.js';
import { isBlank, NOT_A_NUMBER, numberField, showProblem } from '../../ui/number-field.js';

type Limits = [min: number | undefined, max: number | undefined];

function problemWith(limit: number | undefined, [min = -Infinity, max = Infinity]: Limits, log: boolean) {
  if (limit === undefined) return undefined;
  if (log && limit <= 0) return 'A log axis needs a number above 0';
  return min < max ? undefined : 'The least y must be below the greatest';
}

export function yRangeField(limits: Limits, log: boolean, set: (limits: Limits) => void): TemplateResult {
  // Both are read each time, since mending one can make the other right.
  const typed = ({ parentElement }: HTMLInputElement) => {
    const inputs = [...(parentElement?.querySelectorAll('input') ?? [])];
    const read = inputs.map(({ value }) => parseTypedNumber(value)) as Limits;
    const problems = inputs.map((input, i) =>
      read[i] === undefined && !isBlank(input) ? NOT_A_NUMBER : problemWith(read[i], read, log),
    );
    inputs.forEach((input, i) => showProblem(input, problems[i]));
    if (!problems.some(Boolean)) set(read);
  };
  const field = (label: string, value: number | undefined) =>
    numberField({ label, value, placeholder: 'auto', problem: problemWith(value, limits, log), typed });
  return html`<div class="field">
    <span>Y range</span>${field('Least y', limits[0])} ${field('Greatest y', limits[1])}
  </div>`;
}
