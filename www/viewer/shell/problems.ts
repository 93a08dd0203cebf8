/** What could not be read, or was passed over. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { groupBy } from '../../base/collections.js';
import { count } from '../../base/format.js';
import type { Problem } from '../../base/problem.js';

const KINDS: [Problem['kind'], string][] = [
  ['error', 'Error'],
  ['damage', 'Damage'],
  ['unfinished', 'Unfinished'],
  ['skipped', 'Skipped'],
];
const MAX_LISTED = 200;

export const problemStyles = css`
  .problems {
    flex: none;
    background: var(--surface);
    border-top: 1px solid var(--border);
  }
  .problems summary {
    padding: 5px 12px;
    font-size: 12px;
    color: var(--muted);
    cursor: pointer;
  }
  .problems.serious summary {
    color: var(--text);
    background: color-mix(in srgb, var(--warn) 14%, transparent);
  }
  .problems ul {
    max-height: 180px;
    margin: 0;
    padding: 4px 12px 8px;
    overflow: auto;
    overflow-wrap: anywhere;
    list-style: none;
  }
  .problems li {
    padding-block: 2px;
    padding-inline-start: 80px;
  }
  .problems .kind {
    float: inline-start;
    margin-inline-start: -80px;
    color: var(--muted);
  }
  .problems .kind.error {
    color: var(--bad);
  }
  .problems .kind.damage {
    color: var(--warn);
  }
`;

/** A folder that the command is waiting for. Its message names it. */
const isAwaited = ({ kind, file }: Problem) => kind === 'unfinished' && /(^|\/)\.$/.test(file);

function describe(problem: Problem): unknown {
  const { file, offset, message } = problem;
  if (isAwaited(problem)) return message;
  return html`<b>${file}</b>${offset === undefined ? '' : ` at byte ${offset.toLocaleString('en-US')}`}: ${message}`;
}

/** The worst one is in plain sight, and the rest a click away. */
export function renderProblems(problems: readonly Problem[], open: boolean): TemplateResult | typeof nothing {
  if (problems.length === 0) return nothing;
  const byKind = groupBy(problems, ({ kind }) => kind);
  const sorted = KINDS.flatMap(([kind, name]) => (byKind.get(kind) ?? []).map((problem) => ({ problem, name })));
  const total = (...kinds: Problem['kind'][]) => kinds.reduce((sum, kind) => sum + (byKind.get(kind)?.length ?? 0), 0);
  const serious = total('error', 'damage');
  const awaited = problems.filter(isAwaited).length;
  const counts = [
    serious > 0 && count(serious, 'problem'),
    awaited > 0 && `Waiting for ${count(awaited, 'folder')}`,
    total('unfinished') > awaited && count(total('unfinished') - awaited, 'unfinished file'),
    total('skipped') > 0 && `${total('skipped').toLocaleString('en-US')} skipped`,
  ];
  return html`<details
    class=${serious > 0 ? 'problems serious' : 'problems'}
    ?open=${open || (serious > 0 && problems.length <= 3)}
  >
    <summary class="clip">
      ${counts.filter(Boolean).join(' · ')}${serious > 0 && problems.length > 3 ? html` · ${describe(sorted[0].problem)}` : nothing}
    </summary>
    <ul tabindex="0" aria-label="Problems">
      ${sorted.slice(0, MAX_LISTED).map(({ problem, name }) => html`<li><span class="kind ${problem.kind}">${isAwaited(problem) ? 'Not there' : name}</span> ${describe(problem)}</li>`)}
      ${sorted.length > MAX_LISTED ? html`<li class="muted">and ${sorted.length - MAX_LISTED} more, which <code>tensorpane inspect</code> lists</li>` : nothing}
    </ul>
  </details>`;
}
