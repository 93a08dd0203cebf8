/** The brushes of the parallel coordinates, in words, each with a way to clear it. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { axisName, brushText, withBrush } from '../model/brushes.js';
import type { Brush } from '../model/view.js';
import type { Context } from '../ui/context.js';
import { iconButton } from '../ui/icons.js';

export function renderBrushes({ view: { brushes }, change }: Context): TemplateResult {
  const chip = (brush: Brush) => {
    const name = axisName(brush.id);
    const text = brushText(brush);
    const clear = () => change({ brushes: withBrush(brushes, brush.id, undefined) });
    return html`<span class="brush-chip row">
      <span class="grow"><b>${name}:</b> ${text.replace(/^([≤≥]) /, '$1\u00a0')}</span>
      ${iconButton('close', `Clear the brush on ${name}`, clear)}
    </span>`;
  };
  const clearAll = html`<button class="quiet" @click=${() => change({ brushes: [] })}>Clear all brushes</button>`;
  return html`${brushes.map(chip)}${brushes.length > 1 ? clearAll : nothing}`;
}

export const brushListStyles = css`
  .brush-chip {
    gap: 4px;
    padding-inline-start: 9px;
    background: var(--tint);
    border-radius: 6px;
  }
  .brush-chip .grow {
    padding-block: 3px;
    overflow-wrap: anywhere;
  }
  .brush-chip b {
    font-weight: 600;
  }
  .brush-chip button {
    flex: none;
  }
`;
