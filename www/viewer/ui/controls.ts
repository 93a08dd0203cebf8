/** Form controls that show a value of the view. */
import { html, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { valueOf } from './context.js';

export function checkbox(label: string, checked: boolean, set: (checked: boolean) => void): TemplateResult {
  return html`<label class="field"
    ><input type="checkbox" .checked=${live(checked)} @change=${() => set(!checked)} />${label}</label
  >`;
}

export function select<Key extends string>(
  label: string,
  value: Key,
  choices: [Key, string][],
  set: (value: Key) => void,
): TemplateResult {
  const options = choices.map(
    ([key, name]) => html`<option value=${key} .selected=${live(key === value)}>${name}</option>`,
  );
  return html`<select aria-label=${label} title=${label} @change=${(event: Event) => set(valueOf(event) as Key)}>
    ${options}
  </select>`;
}

export const choicesOf = <Key extends string>(names: Record<Key, string>) => Object.entries(names) as [Key, string][];
