/** The settings that all charts share. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { X_NAMES, xName } from '../charts/scalar-notes.js';
import { movedPins } from '../model/cards.js';
import { federatedSubtrees, MODEL_METRICS, subtrees } from '../model/promote.js';
import { canJoin, canSplit, type RepeatMode, repeatMode, withRepeatMode } from '../model/run-sources.js';
import { tagTab } from '../model/tabs.js';
import { toggled, type View } from '../model/view.js';
import { type Context, valueOf } from '../ui/context.js';
import { checkbox, choicesOf, select } from '../ui/controls.js';
import { icon } from '../ui/icons.js';
import { item } from '../ui/menu.js';
import { picker } from '../ui/picker.js';
import { smoothingControl } from '../ui/smoothing.js';

const SIZES = { small: 'Small', medium: 'Medium', large: 'Large' };
const REPEATS: Record<RepeatMode, string> = {
  latest: 'Latest only',
  split: 'Split into runs',
  joined: 'Join end to end',
};

export const toolbarStyles = css`
  .toolbar {
    flex: none;
    gap: 6px;
    padding: 10px 12px;
  }
  .smoothing {
    width: 232px;
    margin-inline-end: 6px;
  }
  .smoothing input[type='text'] {
    width: 56px;
  }
  /* One more button could wrap the toolbar, and move the chart from under the fingers. */
  @container pane (max-width: 720px) {
    .toolbar button.reset-zoom {
      position: absolute;
      bottom: 16px;
      left: 50%;
      z-index: 2;
      height: 36px;
      padding: 0 16px;
      translate: -50%;
      box-shadow: 0 2px 10px #0005;
      color: var(--surface);
      background: var(--accent);
    }
  }
  .toolbar > tensorpane-menu {
    max-width: 220px;
  }
`;

const NO_ZOOM = { zoom: null, zoomScale: '' };

function axisMenu({ view, tags, change }: Context): TemplateResult {
  const set = (x: View['x']) => change({ x, ...NO_ZOOM });
  return html`${choicesOf(X_NAMES).map(([x, name]) => item(name, () => set(x), x === view.x ? '✓' : ''))}
    <hr />
    ${picker('Another metric', tags.scalars, typeof view.x === 'object' ? [view.x.tag] : [], (tag) => set({ tag }), true)}`;
}

function promoting({ view, catalog, tags, change }: Context, promoted: string[]): void {
  const pins = movedPins(catalog, tags.definitions, view, promoted);
  if (promoted.length > 0) return change({ promoted, pins, tab: tagTab(MODEL_METRICS), search: '' });
  // The user follows the charts back to where they came from.
  const home = tagTab(view.promoted[0].split('/')[0]);
  change({ promoted, pins, tab: view.tab === tagTab(MODEL_METRICS) ? home : view.tab });
}

function repeatsField({ view, change }: Context): TemplateResult {
  const set = (mode: RepeatMode) => change(withRepeatMode(mode));
  return html`<div class="field">
    <span>Repeats</span>${select('Repeats', repeatMode(view), choicesOf(REPEATS), set)}
  </div>`;
}

function moreMenu(context: Context): TemplateResult {
  const { view, tags, catalog, change } = context;
  const stepColumn = (event: Event) => change({ stepColumn: valueOf(event).trim(), ...NO_ZOOM });
  return html`<div class="field">
      <span>Chart size</span>${select('Chart size', view.size, choicesOf(SIZES), (size) => change({ size }))}
    </div>
    ${checkbox('Show superseded points', view.superseded, (superseded) => change({ superseded }))}
    ${catalog.runs.some(canJoin) ? repeatsField(context) : nothing}
    ${
      context.hasTables || view.stepColumn
        ? html`<label title="A table that has no such column keeps its usual one" class="field"
              ><span>Step column of tables</span
              ><input type="text" list="columns" placeholder="auto" .value=${view.stepColumn} @change=${stepColumn}
            /></label>
            <datalist id="columns">
              ${tags.scalars.slice(0, 200).map((tag) => html`<option value=${tag}></option>`)}
            </datalist>`
        : nothing
    }
    <hr />
    <p>Promote a subtree to ${MODEL_METRICS}</p>
    ${picker('Find a subtree', subtrees(tags.scalars), view.promoted, (path) => promoting(context, toggled(view.promoted, path)))}`;
}

export function renderToolbar(context: Context): TemplateResult {
  const { view, tags, catalog, drawnRuns, change } = context;
  const toggle = (key: 'logX' | 'logY' | 'clipOutliers', label: string) =>
    html`<button aria-pressed=${view[key]} @click=${() => change({ [key]: !view[key] })}>${label}</button>`;
  const offer = (label: string, about: string, action: () => void) =>
    html`<button class="offer" title=${about} @click=${action}>${label}</button>`;
  const federated = view.promoted.length === 0 ? federatedSubtrees(tags.scalars) : [];
  const unchosen = repeatMode(view) === 'latest' ? catalog.runs : [];
  const kinds = tags.definitions.map(({ id, title }): [string, string] => [id, title]);
  const setKind = (id: string) => change({ kind: id as View['kind'] });
  const face = (text: string) => html`<span class="clip">${text}</span>${icon('chevron')}`;
  return html`<div class="toolbar controls" role="group" aria-label="Chart settings">
    <div class="smoothing row" title="With no weight, each chart gets one that suits its length, and short ones none">
      Smoothing
      ${smoothingControl('Smoothing', view.smoothing === 'auto' ? undefined : view.smoothing, 'auto', (weight) => change({ smoothing: weight ?? 'auto' }))}
    </div>
    <tensorpane-menu
      .face=${face(
        `X: ${xName(
          view.x,
          drawnRuns.map(({ runs }) => runs[0]),
        )}`,
      )}
      .content=${() => axisMenu(context)}
    ></tensorpane-menu>
    ${toggle('logX', 'Log x')} ${toggle('logY', 'Log y')} ${toggle('clipOutliers', 'Clip outliers')}
    ${kinds.length > 1 ? select('Kind', view.kind, [['all', 'All kinds'], ...kinds], setKind) : nothing}
    <tensorpane-menu .face=${face('More')} .content=${() => moreMenu(context)}></tensorpane-menu>
    <span class="grow"></span>
    ${view.zoom ? html`<button class="offer reset-zoom" title="Or double-click a chart" @click=${() => change({ ...NO_ZOOM })}>Reset zoom</button>` : nothing}
    ${unchosen.some(canSplit) ? offer('Split repeats', 'A folder holds several trainings from the start. Show each as a run.', () => change(withRepeatMode('split'))) : nothing}
    ${unchosen.some(canJoin) ? offer('Join repeats', 'The steps start over, as after a second fit(). Show them end to end.', () => change(withRepeatMode('joined'))) : nothing}
    ${view.promoted.length > 0 ? offer('Undo promotion', `Move ${view.promoted.join(' and ')} back from ${MODEL_METRICS}`, () => promoting(context, [])) : nothing}
    ${federated.length > 0 ? offer(`Promote to ${MODEL_METRICS}`, `Line up ${federated.join(' and ')} on shared charts`, () => promoting(context, federated)) : nothing}
  </div>`;
}
