import { css, html, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { colorStyle } from '../model/colors.js';
import { type Run, selection } from '../model/runs.js';
import type { Context } from '../ui/context.js';

/** A box that is ticked, or half ticked, by how many of these runs are selected. */
export function selectBox(
  { runs: all, selected, view, change }: Context,
  runs: readonly Run[],
  label: string,
  color?: number,
): TemplateResult {
  const on = runs.filter((run) => selected.has(run)).length;
  const toggle = () => {
    const wanted = new Set(selected);
    for (const run of runs) {
      if (on < runs.length) wanted.add(run);
      else wanted.delete(run);
    }
    change(selection(all, wanted, view.others && view.solo.length === 0));
  };
  return html`<input
    type="checkbox"
    class="select"
    aria-label=${label}
    .style=${color === undefined ? '' : colorStyle(color)}
    .checked=${live(on > 0 && on === runs.length)}
    .indeterminate=${live(on > 0 && on < runs.length)}
    @change=${toggle}
  />`;
}

export const selectBoxStyles = css`
  input.select {
    display: grid;
    place-content: center;
    width: 15px;
    height: 15px;
    appearance: none;
    cursor: pointer;
    border: 1.5px solid var(--color, var(--muted));
    border-radius: 4px;
    outline-offset: 1px;
  }
  input.select:checked {
    background: var(--color, var(--muted));
  }
  input.select:checked::after {
    width: 7px;
    height: 3.5px;
    content: '';
    border: solid var(--surface);
    border-width: 0 0 1.5px 1.5px;
    transform: translateY(-1px) rotate(-48deg);
  }
  input.select:indeterminate::after {
    width: 7px;
    content: '';
    border-top: 2px solid var(--color, var(--muted));
  }
`;
