/** TensorFlow's optimisers side by side. */
import { html, nothing, type TemplateResult } from 'lit';
import { formatBytes } from '../../base/format.js';
import type { AutotuneAlgorithm } from '../../lib/pipeline/types.js';
import { formatEstimate, label } from './format.js';
import type { Outline, Tuning } from './tasks.js';

/** DEFAULT is MAX_PARALLELISM under another name. */
export const ALGORITHMS: readonly (readonly [AutotuneAlgorithm, string])[] = [
  ['MAX_PARALLELISM', 'Max parallelism (default)'],
  ['HILL_CLIMB', 'Hill climb'],
  ['GRADIENT_DESCENT', 'Gradient descent'],
  ['STAGE_BASED', 'Stage based'],
];

type Answer = Exclude<Tuning, { error: string }>;

export function renderTunings(outline: Outline, tunings: readonly Tuning[]): TemplateResult {
  const answers = tunings.map((tuning) => ('error' in tuning ? undefined : tuning));
  const keys = new Set(answers.flatMap((answer) => answer?.settings.map(({ key }) => key) ?? []));
  const errors = new Set(tunings.flatMap((tuning) => ('error' in tuning ? [tuning.error] : [])));
  const unapplied = answers.some((answer) => answer?.settings.some(({ written }) => !written));

  const line = (title: unknown, now: unknown, cell: (answer: Answer) => unknown) => html`
    <tr>
      <th scope="row">${title}</th>
      <td class="number">${now ?? '–'}</td>
      ${answers.map((answer) => html`<td class="number">${(answer && cell(answer)) ?? '–'}</td>`)}
    </tr>
  `;
  const settingLine = (key: string) => {
    const [id, name] = key.split('/');
    const row = outline.rows.find((row) => row.id === id);
    const now = name === 'parallelism' ? row?.parallelism : name === 'buffer_size' ? row?.bufferSize : undefined;
    return line(html`${row ? label(row) : id} <span class="muted">${name}</span>`, now, ({ settings }) => {
      const setting = settings.find((setting) => setting.key === key);
      return setting?.written === false ? html`<span class="muted">(${setting.value})</span>` : setting?.value;
    });
  };
  return html`
    <div class="choices scroll" tabindex="0" role="group" aria-label="Optimisers' choices">
      <table class="tunings" aria-label="Optimisers">
        <thead>
          <tr>
            <th scope="col">Setting</th>
            <th scope="col" class="number">In force</th>
            ${ALGORITHMS.map(([, title]) => html`<th scope="col" class="number">${title}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${[...keys].map(settingLine)}
        </tbody>
        <tfoot>
          ${line('Buffers when full', undefined, ({ bytes }) => formatBytes(bytes))}
          ${line('Estimated elements/s', formatEstimate(outline.elementsPerSecond), ({ elementsPerSecond }) =>
            formatEstimate(elementsPerSecond),
          )}
        </tfoot>
      </table>
    </div>
    ${unapplied ? html`<p class="muted">TensorFlow would not apply the values in brackets.</p>` : nothing}
    ${[...errors].map((error) => html`<p class="notice">Some columns are empty: ${error}.</p>`)}
  `;
}
