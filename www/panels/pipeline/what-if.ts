/** Sliders for the steps' threads and for the pool, and the rate that they would give. */
import { html, nothing, type TemplateResult } from 'lit';
import { count } from '../../base/format.js';
import { formatEstimate, label } from './format.js';
import { slider } from './slider.js';
import type { Outline, OutlineRow } from './tasks.js';

const MAX_SLIDERS = 10;

export interface Changes {
  /** By node id. */
  threads: Record<string, number | undefined>;
  poolThreads?: number;
}

type Suppose = (changes: Changes) => void;

function advisedChanges({ advice }: Outline): Changes {
  const pairs = advice.flatMap(({ nodeId, parallelism }) =>
    parallelism ? [[String(nodeId), parallelism] as const] : [],
  );
  return {
    threads: Object.fromEntries(pairs),
    poolThreads: advice.find((item) => item.threadPoolSize)?.threadPoolSize,
  };
}

function stepSliders(recorded: Outline, shown: Outline, changes: Changes, suppose: Suppose): TemplateResult[] {
  const advised = advisedChanges(recorded).threads;
  const weight = (row: OutlineRow) => (row.isBottleneck || row.id in advised ? 2 : row.timeShare);
  const adjustable = recorded.rows.filter((row) => row.threadLimit !== undefined).reverse();
  const heaviest = adjustable.toSorted((a, b) => weight(b) - weight(a)).slice(0, MAX_SLIDERS);
  return adjustable
    .filter((row) => heaviest.includes(row))
    .map((row) => {
      // AUTOTUNE may have followed the pool.
      const unset = changes.poolThreads ? shown.rows.find(({ id }) => id === row.id)?.parallelism : row.parallelism;
      const threads = changes.threads[row.id] ?? unset;
      const inForce = row.parallelism ?? 1;
      const isAsItRan = (n: number) => n === inForce && !(changes.poolThreads && row.parallelism);
      return slider({
        id: `threads-${row.id}`,
        title: label(row),
        min: 1,
        max: Math.max(row.threadLimit ?? 1, inForce, threads ?? 1),
        value: threads ?? 1,
        text: threads ? count(threads, 'thread') : 'sequential',
        set: (n) => suppose({ ...changes, threads: { ...changes.threads, [row.id]: isAsItRan(n) ? undefined : n } }),
      });
    });
}

function poolSlider({ threadPool: { size } }: Outline, changes: Changes, suppose: Suppose): TemplateResult {
  const value = changes.poolThreads ?? size;
  return slider({
    id: 'pool',
    title: 'Thread pool',
    min: 1,
    max: Math.max(32, 2 * size, value),
    value,
    text: count(value, 'thread'),
    set: (n) => suppose({ ...changes, poolThreads: n === size ? undefined : n }),
  });
}

function renderEstimate(recorded: Outline, shown: Outline): TemplateResult {
  const rate = shown.elementsPerSecond;
  const speedup = rate / recorded.elementsPerSecond;
  const gain = html`<span class=${speedup > 1 ? 'faster' : 'slower'}>${formatEstimate(speedup)}× as fast</span>`;
  const culprit = shown.rows.find((row) => row.isBottleneck);
  const pool = shown.isPoolFull ? `, on a full pool of ${count(shown.threadPool.size, 'thread')}` : '';
  const computing = recorded.mostIfComputing ?? Infinity;
  return html`
    <div class="estimate" role="status">
      <p>
        <strong>${formatEstimate(rate)}</strong> elements/s, estimated
        ${Math.abs(speedup - 1) < 0.05 ? nothing : html`· ${gain}`}
      </p>
      <p class="muted">
        Limited by ${culprit ? label(culprit) + pool : 'the consumer'}.
        ${
          computing * 1.05 < rate
            ? `That is for work that waits: computing on ${count(recorded.cpuBudget, 'core')} gives ${formatEstimate(computing)}.`
            : nothing
        }
      </p>
    </div>
  `;
}

export function renderWhatIf(recorded: Outline, shown: Outline, changes: Changes, suppose: Suppose): TemplateResult {
  const sliders = stepSliders(recorded, shown, changes, suppose);
  const hasAdvice = recorded.advice.some((item) => item.estimatedSpeedup);
  return html`
    <section class="card stack">
      <header><h3>What if</h3></header>
      ${renderEstimate(recorded, shown)}
      ${
        sliders.length
          ? html`
              <div class="sliders" role="group" aria-label="Parallelism">
                ${sliders} ${poolSlider(recorded, changes, suppose)}
              </div>
              <div class="controls">
                <button ?hidden=${!hasAdvice} @click=${() => suppose(advisedChanges(recorded))}>Try the advice</button>
                <button @click=${() => suppose({ threads: {} })}>Reset</button>
              </div>
            `
          : html`<p class="muted">No step of this pipeline has a parallelism to set.</p>`
      }
    </section>
  `;
}
