/** The verdict of a comparison, and its tables of candidates and of outputs. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { count, formatNumber } from '../../base/format.js';
import { pickableRows } from '../shared/array-panel.js';
import { formatShare } from './detail.js';
import type { Source } from './sources.js';
import type { Comparison, OutputSummary, Standing } from './tasks.js';

export const overviewStyles = css`
  .outputs td {
    white-space: nowrap;
  }
  .outputs th button {
    max-width: 280px;
    text-align: start;
    white-space: normal;
    overflow-wrap: break-word;
  }
  .outputs .scroll {
    max-height: 320px;
  }
  .headline {
    font-size: 15px;
    overflow-wrap: anywhere;
  }
  .good {
    color: var(--good);
  }
  .failing {
    color: var(--warn);
  }
  @container (max-width: 520px) {
    .shape {
      display: none;
    }
  }
`;

type Column = [heading: string, meaning: string, text: (output: OutputSummary) => string | TemplateResult];

const WITHIN: Column = [
  'In tolerance',
  'Share of samples whose error is below the tolerance',
  ({ passed, total }) => html`<span class=${passed < total ? 'failing' : 'good'}>${formatShare(passed / total)}</span>`,
];
const MEAN: Column = ['Mean abs.', 'Mean absolute error', ({ figures }) => formatNumber(figures.meanAbsoluteError, 4)];
const SQNR: Column = [
  'SQNR',
  'Signal to quantisation noise ratio',
  ({ figures }) => `${formatNumber(figures.sqnrDb, 4)} dB`,
];
const COLUMNS: Column[] = [
  WITHIN,
  MEAN,
  ['Max abs.', 'Largest absolute error', ({ figures }) => formatNumber(figures.maxAbsoluteError, 4)],
  ['MSE', 'Mean squared error', ({ figures }) => formatNumber(figures.meanSquaredError, 4)],
  ['Bias', 'Mean of candidate minus reference', ({ figures }) => formatNumber(figures.bias, 4)],
  ['Cosine', 'Cosine similarity', ({ figures }) => formatNumber(figures.cosineSimilarity, 6)],
  SQNR,
  [
    'Same top-1',
    'Share of rows, along the last axis, with the same largest position',
    ({ top1Agreement }) => (top1Agreement === undefined ? '–' : formatShare(top1Agreement)),
  ],
];

const headings = (columns: Column[]) =>
  columns.map(([heading, meaning]) => html`<th class="number" title=${meaning}>${heading}</th>`);
const cells = (columns: Column[], output?: OutputSummary) =>
  columns.map(([, , text]) => html`<td class="number">${output ? text(output) : '–'}</td>`);
const accuracyHeading = html`<th class="number" title="Top-1 accuracy on the labels">Accuracy</th>`;

function accuracyCell(accuracy?: [number, number]): TemplateResult {
  const text =
    accuracy && html`${formatShare(accuracy[0])} <span class="muted">against ${formatShare(accuracy[1])}</span>`;
  return html`<td class="number">${text ?? '–'}</td>`;
}

/** Speaks of the worst output, and never of more than was compared. */
export function headline({ outputs, skipped, questions }: Comparison): TemplateResult {
  const { name, passed, total, precision } = outputs[0];
  const standard = precision === 'exact' ? 'an exact match' : `the tolerance for ${precision}`;
  const isPartial =
    skipped.length > 0 || questions.some(({ isOpen }) => isOpen) || outputs.some(({ leftOut }) => leftOut > 0);
  const partial = isPartial ? html`<span class="muted">Not everything could be compared.</span>` : nothing;
  if (passed < total) {
    const missed = `${(total - passed).toLocaleString('en-US')} of ${count(total, 'sample')}`;
    return html`<p class="headline" role="status">
      ${outputs.length > 1 ? `In ${name}, the worst output,` : nothing} <strong class="failing">${missed}</strong>
      ${total - passed === 1 ? 'misses' : 'miss'} ${standard}. ${partial}
    </p>`;
  }
  const isIdentical = outputs.every(({ figures }) => figures.identical);
  const isOneStandard = outputs.every((output) => output.precision === precision) && precision !== 'exact';
  const verdict = isIdentical ? 'identical to the reference' : `within ${isOneStandard ? standard : 'tolerance'}`;
  return html`<p class="headline" role="status">
    <strong class=${isPartial ? '' : 'good'}>Every ${isPartial ? 'compared ' : ''}sample</strong> is ${verdict}.
    ${partial}
  </p>`;
}

export function outputsTable(
  outputs: readonly OutputSummary[],
  picked: string,
  pick: (name: string) => void,
): TemplateResult {
  const labelled = outputs.some((output) => output.accuracy);
  const rows = outputs.map((output) => {
    const { name, shape, dtypes, figures, accuracy } = output;
    return {
      name,
      label: `Output ${name}`,
      picked: name === picked,
      pick: () => pick(name),
      cells: html`<td class="muted shape">
          ${shape.map((length) => length ?? 'varying').join(' × ') || 'scalar'} ·
          ${[...new Set(dtypes)].join(' against ')}
          ${figures.identical ? html`· <span class="good">identical</span>` : nothing}
        </td>
        ${cells(COLUMNS, output)} ${labelled ? accuracyCell(accuracy) : nothing}`,
    };
  });
  return html`<div class="scroll">
    <table aria-label="Outputs">
      <thead>
        <tr>
          <th>Output</th>
          <th class="shape">Shape</th>
          ${headings(COLUMNS)} ${labelled ? accuracyHeading : nothing}
        </tr>
      </thead>
      ${pickableRows(rows)}
    </table>
  </div>`;
}

export function candidatesTable(
  candidates: readonly Source[],
  standings: readonly Standing[],
  picked: Source,
  pick: (candidate: Source) => void,
): TemplateResult {
  const columns = [MEAN, SQNR, WITHIN];
  const labelled = standings.some(({ accuracy }) => accuracy);
  const rows = candidates.map((candidate) => {
    const { worst, accuracy, caveat } = standings.find(({ id }) => id === candidate.id) ?? {};
    return {
      name: candidate.title,
      label: `Candidate ${candidate.title}`,
      picked: candidate === picked,
      pick: () => pick(candidate),
      cells: html`<td>
          ${worst?.name} ${caveat ? html`<span class="failing">${worst ? '· ' : ''}${caveat}</span>` : nothing}
        </td>
        ${cells(columns, worst)}
        <td class="muted">${worst?.precision}</td>
        ${labelled ? accuracyCell(accuracy) : nothing}`,
    };
  });
  return html`<section class="card outputs">
    <div class="scroll">
      <table aria-label="Candidates">
        <thead>
          <tr>
            <th>Candidate</th>
            <th>Worst output</th>
            ${headings(columns)}
            <th>Tolerance for</th>
            ${labelled ? accuracyHeading : nothing}
          </tr>
        </thead>
        ${pickableRows(rows)}
      </table>
    </div>
  </section>`;
}
