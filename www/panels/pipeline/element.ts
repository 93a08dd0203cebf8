/** The Pipeline tab: what is slow in a tf.data snapshot, and what a change would gain. */
import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { count, formatBytes } from '../../base/format.js';
import type { Attachment } from '../../protocol/state.js';
import { define } from '../../viewer/ui/define.js';
import { Latest } from '../../viewer/ui/latest.js';
import { base } from '../../viewer/ui/styles.js';
import { FilePanel } from '../shared/file-panel.js';
import { isSnapshot } from './files.js';
import { renderFindings, threadCount } from './findings.js';
import { renderGraph } from './graph.js';
import { slider } from './slider.js';
import { pipelineStyles } from './styles.js';
import { renderTable } from './table.js';
import type { Outline, Tuning } from './tasks.js';
import { ALGORITHMS, renderTunings } from './tuning.js';
import { type Changes, renderWhatIf } from './what-if.js';

const CAPTURE = `it = iter(dataset)
for _ in range(200): train_step(next(it))
open("model.pb", "wb").write(tf.data.experimental.get_model_proto(it).SerializeToString())`;

/** An answer about one snapshot, which is not shown once the user has chosen another. */
interface About<Value> {
  path: string;
  value: Value;
}

/**
 * Settings: `file`; `pool`, the size of the thread pool that ran; the what-ifs `threads`, such as "3:8,5:2", and
 * `poolThreads`; the budgets `cpu` and `ram`; and the table's `sort` and `reversed`.
 */
@define('tensorpane-pipeline')
export class PipelinePanel extends FilePanel<typeof import('./tasks.js')> {
  static override styles = [base, pipelineStyles];

  private readonly recorded = new Latest<About<Outline>>(this);
  private readonly supposed = new Latest<About<Outline | undefined>>(this);
  private readonly tunings = new Latest<About<Tuning[]>>(this);
  private revealed: string | undefined;

  private get file(): Attachment | undefined {
    const snapshots = this.files.filter(isSnapshot);
    return snapshots.find(({ path }) => path === this.state.file) ?? snapshots.at(0);
  }

  private current<Value>({ value: answer }: Latest<About<Value>>): Value | undefined {
    return answer?.path === this.file?.path ? answer?.value : undefined;
  }

  /** The what-if, without entries that a saved link may hold for another snapshot. */
  private threads({ rows, advice }: Outline): Record<string, number> {
    const adjustable = [
      ...rows.filter((row) => row.threadLimit !== undefined).map((row) => row.id),
      ...advice.filter((item) => item.parallelism).map((item) => String(item.nodeId)),
    ];
    const pairs = [...String(this.state.threads).matchAll(/(-?\d+):([1-9]\d{0,5})\b/g)];
    return Object.fromEntries(pairs.filter(([, id]) => adjustable.includes(id)).map(([, id, n]) => [id, Number(n)]));
  }

  private suppose({ threads, poolThreads }: Changes): void {
    const pairs = Object.entries(threads).filter(([, n]) => n !== undefined);
    this.change({ threads: pairs.map((pair) => pair.join(':')).join() || undefined, poolThreads });
  }

  private budgets(outline: Outline): { cpuBudget: number; ramBudget: number } {
    const first = (...values: unknown[]) => values.find((n) => Number.isFinite(n) && Number(n) >= 1) as number;
    return {
      cpuBudget: first(this.state.cpu, outline.cpuBudget, 8),
      ramBudget: first(this.state.ram, outline.ramBudget, 2 ** 32),
    };
  }

  protected override willUpdate(): void {
    if (!this.file) return;
    const { path, version } = this.file;
    const about = async <Value>(answer: Promise<Value> | Value) => ({ path, value: await answer });
    const threadPoolSize = threadCount(this.state.pool);
    this.recorded.ask([path, version, threadPoolSize], (signal) =>
      about(this.run(signal, 'outlinePipeline', path, { threadPoolSize })),
    );

    const outline = this.current(this.recorded);
    if (!outline) return;
    const parallelism = this.threads(outline);
    const poolThreads = threadCount(this.state.poolThreads);
    const whatIf = { parallelism, threadPoolSize: poolThreads ?? threadPoolSize };
    const isChanged = poolThreads !== undefined || Object.keys(parallelism).length > 0;
    this.supposed.ask([outline, isChanged, JSON.stringify(whatIf)], (signal) =>
      about(isChanged ? this.run(signal, 'outlinePipeline', path, whatIf) : undefined),
    );
    const budgets = this.budgets(outline);
    this.tunings.ask([outline, budgets.cpuBudget, budgets.ramBudget], (signal) => {
      const algorithms = ALGORITHMS.map(([algorithm]) => algorithm);
      const ids = outline.rows.map((row) => row.id);
      return about(this.run(signal, 'tunePipeline', path, { algorithms, ...budgets, threadPoolSize, ids }));
    });
  }

  /** A large graph opens on its bottleneck. */
  protected override updated(): void {
    const mark = this.renderRoot.querySelector('.bottleneck');
    const graph = mark?.closest('.graph');
    if (!mark || !graph || this.revealed === this.file?.path) return;
    this.revealed = this.file?.path;
    const inner = mark.getBoundingClientRect();
    const outer = graph.getBoundingClientRect();
    graph.scrollBy(
      inner.x - outer.x - (outer.width - inner.width) / 2,
      inner.y - outer.y - (outer.height - inner.height) / 2,
    );
  }

  protected override render(): TemplateResult {
    const { file } = this;
    const outline = this.current(this.recorded);
    const error = this.recorded.error ?? (outline && (this.supposed.error ?? this.tunings.error));
    return html`
      <div class="stack">
        ${this.renderChoice()}
        ${file && error ? html`<p class="notice error" role="alert">${file.path}: ${error}</p>` : nothing}
        ${file && !error && !outline ? html`<p class="muted" role="status">Reading ${file.path}…</p>` : nothing}
        ${outline ? this.renderAnalysis(outline, this.current(this.supposed) ?? outline) : nothing}
        <section class="card stack">
          <header>
            <h3>Capture a snapshot</h3>
            <span class="muted">TensorFlow 2.17 or later, in eager mode, with autotuning on</span>
          </header>
          <pre tabindex="0" role="group" aria-label="Python that saves a snapshot">${CAPTURE}</pre>
        </section>
      </div>
    `;
  }

  private renderChoice(): unknown {
    const paths = this.files.filter(isSnapshot).map(({ path }) => path);
    if (paths.length < 2) return nothing;
    const chosen = this.file?.path;
    const choose = (event: Event) => {
      const file = (event.target as HTMLSelectElement).value;
      this.change({
        file,
        pool: undefined,
        threads: undefined,
        poolThreads: undefined,
        cpu: undefined,
        ram: undefined,
      });
    };
    return html`
      <label>
        Snapshot
        <select @change=${choose}>
          ${paths.map((path) => html`<option value=${path} .selected=${live(path === chosen)}>${path}</option>`)}
        </select>
      </label>
    `;
  }

  private renderAnalysis(recorded: Outline, shown: Outline): TemplateResult {
    const tunings = this.current(this.tunings);
    const changes = { threads: this.threads(recorded), poolThreads: threadCount(this.state.poolThreads) };
    const whatIf = shown === recorded ? nothing : html`<span class="flag">with your changes</span>`;
    return html`
      ${renderFindings(recorded, (pool) => this.change({ pool }))}
      <div class="columns">
        <section class="card stack">
          <header>
            <h3>Graph</h3>
            <span class="muted">Shaded by share of time</span> ${whatIf}
          </header>
          <div class="graph scroll" tabindex="0" role="group" aria-label="Graph">${renderGraph(shown)}</div>
        </section>
        <div class="stack">
          ${renderWhatIf(recorded, shown, changes, (changed) => this.suppose(changed))}
          <section class="card stack">
            <header>
              <h3>What AUTOTUNE would choose</h3>
              <span class="muted">It leaves sequential steps and fixed values alone</span>
            </header>
            ${this.renderBudgets(recorded)} ${tunings ? renderTunings(recorded, tunings) : nothing}
          </section>
        </div>
      </div>
      <section class="card stack">
        <header>
          <h3>Nodes</h3>
          ${shown.leftOut ? html`<span class="muted">${count(shown.leftOut, 'lighter node')} left out</span>` : nothing}
          ${whatIf}
        </header>
        <div class="nodes scroll">${renderTable(shown.rows, this.state, (settings) => this.change(settings))}</div>
      </section>
    `;
  }

  private renderBudgets(outline: Outline): TemplateResult {
    const { cpuBudget, ramBudget } = this.budgets(outline);
    return html`
      <div class="sliders" role="group" aria-label="Budgets">
        ${slider({
          id: 'cpu',
          title: 'CPU budget',
          min: 1,
          max: Math.max(64, outline.cpuBudget, cpuBudget),
          value: cpuBudget,
          text: count(cpuBudget, 'core'),
          set: (cpu) => this.change({ cpu }),
        })}
        ${slider({
          id: 'ram',
          title: 'RAM budget',
          min: 16,
          max: 40,
          value: Math.round(Math.log2(ramBudget)),
          text: formatBytes(ramBudget),
          set: (exponent) => this.change({ ram: 2 ** exponent }),
        })}
      </div>
    `;
  }
}
