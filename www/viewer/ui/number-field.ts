/** A text field for a number. What cannot be used stays in it, marked and explained, and changes nothing. */
import { html, noChange, type TemplateResult } from 'lit';
import { Directive, directive, type ElementPart } from 'lit/directive.js';

export const NOT_A_NUMBER = 'Type a number, such as 0.5 or 1e-3';

/** Marks a field as invalid, or without a problem as valid. */
export function showProblem(input: HTMLInputElement, problem = ''): void {
  input.setCustomValidity(problem);
  input.ariaInvalid = problem ? 'true' : null;
  input.title = problem;
}

/** Replaces what was typed only when the value itself changes. */
class ShownValue extends Directive {
  private shown: [text: string, problem?: string] | undefined;

  render(text: string, problem?: string): unknown {
    this.shown = [text, problem];
    return noChange;
  }

  override update({ element }: ElementPart, [text, problem]: [string, string?]): unknown {
    if (text !== this.shown?.[0] || problem !== this.shown[1]) {
      (element as HTMLInputElement).value = text;
      showProblem(element as HTMLInputElement, problem);
    }
    return this.render(text, problem);
  }
}

const shownValue = directive(ShownValue);

/** Only Enter brings up the browser's message, since that takes the focus. */
function explain(event: KeyboardEvent): void {
  if (event.key === 'Enter') (event.target as HTMLInputElement).reportValidity();
}

export interface NumberField {
  label: string;
  value: number | undefined;
  /** What an empty field means. */
  placeholder: string;
  /** What is wrong with `value`. */
  problem?: string;
  /** A phone's keypad for decimals has no minus and no `e`. */
  keypad?: 'decimal' | 'text';
  typed(input: HTMLInputElement): void;
}

export function numberField({ label, value, placeholder, problem, keypad, typed }: NumberField): TemplateResult {
  return html`<input
    type="text"
    inputmode=${keypad ?? 'text'}
    autocomplete="off"
    aria-label=${label}
    placeholder=${placeholder}
    ${shownValue(String(value ?? ''), problem)}
    @change=${(event: Event) => typed(event.target as HTMLInputElement)}
    @keyup=${explain}
  />`;
}

/** Whether it is empty, or holds the word that an empty field shows. */
export const isBlank = ({ value, placeholder }: HTMLInputElement): boolean =>
  ['', placeholder].includes(value.trim().toLowerCase());
