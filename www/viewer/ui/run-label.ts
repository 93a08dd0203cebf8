import { html, type TemplateResult } from 'lit';
import { colorStyle } from '../model/colors.js';
import type { Subject } from '../model/groups.js';

export function runLabel({ label, fullName, color }: Subject): TemplateResult {
  return html`<span class="row" title=${fullName} data-full-name=${fullName}
    ><span class="swatch" .style=${colorStyle(color)}></span><span class="clip">${label}</span></span
  >`;
}
