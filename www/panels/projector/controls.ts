/** The row above the points: which embedding, at which step, and how it is projected. */
import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { Embedding } from '../../protocol/embeddings.js';
import { valueOf } from '../../viewer/ui/context.js';
import { choicesOf, select } from '../../viewer/ui/controls.js';
import type { PanelState } from '../../viewer/ui/panel.js';
import { numberField } from '../shared/array-panel.js';
import type { Series } from './series.js';
import { MAX_COMPONENTS, NEIGHBOUR_COUNTS, type Settings } from './settings.js';

type Change = (settings: PanelState) => void;

export function renderSeries(all: readonly Series[], series: Series, change: Change): TemplateResult {
  if (all.length === 1) return html`<b class="clip">${series.title}</b>`;
  function choose(place: string): void {
    const { file, name } = all[Number(place)];
    // The same tag of another run is there to be compared, so all else stays.
    const isPeer = name !== '' && name === series.name;
    const cleared = { step: undefined, color: undefined, selected: undefined, x: undefined, y: undefined };
    change({ file, name, ...(isPeer ? {} : cleared) });
  }
  const choices = all.map(({ title }, i): [string, string] => [String(i), title]);
  return select('Embedding', String(all.indexOf(series)), choices, choose);
}

/** At the last step, it goes on to later ones as they come. */
export function renderSteps({ steps }: Series, shown: Embedding, change: Change): TemplateResult | typeof nothing {
  const name = shown.step === undefined ? '' : `step ${shown.step.toLocaleString('en-US')}`;
  if (steps.length === 1) return name ? html`<span>${name}</span>` : nothing;
  function move(event: Event): void {
    const to = steps[Number(valueOf(event))];
    change({ step: to === steps.at(-1) ? undefined : (to.step ?? -1) });
  }
  return html`<span class="row">
    <input
      type="range"
      aria-label="Step"
      aria-valuetext=${name}
      max=${steps.length - 1}
      .value=${live(String(steps.indexOf(shown)))}
      @input=${move}
    />
    <span class="step">${name}</span>
  </span>`;
}

export function renderMetric({ metric }: Settings, change: Change): TemplateResult {
  return select('Distance', metric, choicesOf({ cosine: 'Cosine', euclidean: 'Euclidean' }), (metric) =>
    change({ metric }),
  );
}

function numbered(
  label: string,
  value: number,
  numbers: number[],
  nameOf: (number: number) => string,
  set: (value: number) => void,
): TemplateResult {
  const choices = numbers.map((number): [string, string] => [String(number), nameOf(number)]);
  return select(label, String(value), choices, (chosen) => set(Number(chosen)));
}

function renderPca({ x, y }: Settings, dimensions: number, change: Change): TemplateResult {
  const numbers = Array.from({ length: Math.max(x, y, Math.min(MAX_COMPONENTS, dimensions)) }, (_, i) => i + 1);
  return html`${numbered(
    'Across',
    x,
    numbers,
    (number) => `→ PC ${number}`,
    (x) => change({ x }),
  )}
  ${numbered(
    'Up',
    y,
    numbers,
    (number) => `↑ PC ${number}`,
    (y) => change({ y }),
  )}`;
}

function renderUmap(settings: Settings, change: Change): TemplateResult {
  return html`${renderMetric(settings, change)}
    ${numbered(
      'Neighbours for UMAP',
      settings.neighbours,
      NEIGHBOUR_COUNTS,
      (number) => `${number} neighbours`,
      (neighbours) => change({ neighbours }),
    )}
    <label
      ><span class="muted">Seed</span
      >${numberField('Seed', settings.seed, (seed) => change({ seed: Math.round(seed) }))}</label
    >`;
}

export function renderMethod(settings: Settings, dimensions: number, change: Change): TemplateResult {
  const button = (method: Settings['method']) =>
    html`<button aria-pressed=${settings.method === method} @click=${() => change({ method })}>
      ${method.toUpperCase()}
    </button>`;
  return html`<span class="row methods" role="group" aria-label="Projection">${button('pca')}${button('umap')}</span>
    ${settings.method === 'pca' ? renderPca(settings, dimensions, change) : renderUmap(settings, change)}`;
}
