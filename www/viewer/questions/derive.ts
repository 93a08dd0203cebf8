/** Writing an expression, with completion and a preview. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { count, formatNumber } from '../../base/format.js';
import type { Curves } from '../../protocol/data.js';
import { runColor } from '../model/colors.js';
import { DERIVED_FOLDER, derivedTag, namedIn, quoted } from '../model/derived.js';
import { withDerived, withoutDerived } from '../model/derived-view.js';
import type { Subject } from '../model/groups.js';
import { withSettings } from '../model/view.js';
import { type Context, valueOf } from '../ui/context.js';
import { define } from '../ui/define.js';
import { Latest } from '../ui/latest.js';
import { type Completions, completionsAt, type Names } from './completion.js';
import { DialogElement } from './dialog.js';
import { sparkline } from './sparkline.js';

const RUNS_PREVIEWED = 24;

interface Preview extends Curves {
  subjects: readonly Subject[];
}

function recipes(tag: string): [label: string, name: string, expression: string][] {
  const own = quoted(tag);
  return [
    ['Perplexity', `perplexity of ${tag}`, `exp(${own})`],
    ['Per second', `${tag} per second`, `diff(${own}) / diff(wall_time)`],
    ['Lowest so far', `lowest ${tag}`, `cummin(${own})`],
    ['Highest so far', `highest ${tag}`, `cummax(${own})`],
    ['Rolling mean', `rolling mean of ${tag}`, `rolling_mean(${own}, 20)`],
  ];
}

function namesIn({ tags, runs, hparams, additions }: Context): Names {
  return {
    tags: tags.scalars.filter((tag) => !additions.expressions.has(tag)),
    runs: [...new Set(runs.map(({ name }) => name))],
    hparams: hparams.map(({ key }) => key),
  };
}

/** In the form of the parser's own errors. */
function unknownNameIn(expression: string, names: Names): string | undefined {
  const { tags, others, hparams } = namedIn(expression);
  const unknown = (what: string, known: readonly string[], named: string[]) =>
    named
      .filter((name) => !known.includes(name))
      .map((name) => `at character ${expression.indexOf(quoted(name)) + 1}: there is no ${what} ${quoted(name)}`);
  return [
    ...unknown(
      'run',
      names.runs,
      others.map(({ run }) => run),
    ),
    ...unknown('scalar', names.tags, [...tags, ...others.map(({ tag }) => tag)]),
    ...unknown('hyperparameter', names.hparams, hparams),
  ].at(0);
}

@define('tensorpane-derive')
export class DeriveDialog extends DialogElement {
  static override styles = [
    DialogElement.styles,
    css`
      dialog {
        width: 600px;
      }
      input#expression {
        font: 13px var(--mono);
      }
      .editor {
        position: relative;
      }
      [role='listbox'] {
        position: absolute;
        inset: 100% 0 auto;
        z-index: 1;
        max-height: 190px;
        padding: 4px;
        overflow: auto;
        background: var(--surface);
        border: 1px solid var(--border);
        border-radius: 6px;
        box-shadow: 0 6px 24px #0003;
      }
      [role='option'] {
        padding: 2px 6px;
        font: 12px/1.5 var(--mono);
        cursor: pointer;
      }
      [role='option']:is(:hover, [aria-selected='true']) {
        background: var(--tint);
      }
      .result {
        height: 130px;
        overflow: auto;
        overflow-wrap: anywhere;
      }
      .sparkline {
        width: 100%;
        height: 100px;
      }
      mark {
        color: var(--surface);
        white-space: pre;
        background: var(--bad);
      }
    `,
  ];

  /** The tag to start from, or the derived one to change. */
  @property() tag = '';
  @state() private expression = '';
  @state() private name = '';
  @state() private completions: Completions | undefined;
  @state() private chosen = 0;
  @query('#expression') private field!: HTMLInputElement;
  private isNamedByUser = false;
  /** The user has confirmed, and the expression is still being tried. */
  private isWanted = false;
  private readonly preview = new Latest<Preview>(this, () => this.onPreview());

  private get isEditing(): boolean {
    return this.context.additions.expressions.has(this.tag);
  }

  protected heading(): string {
    return this.isEditing ? 'Edit a derived chart' : 'Derive a chart';
  }

  protected override willUpdate(): void {
    const { backend, drawnRuns, additions } = this.context;
    if (!this.hasUpdated) {
      this.expression = additions.expressions.get(this.tag) ?? quoted(this.tag);
      this.name = this.isEditing ? this.tag.replace(DERIVED_FOLDER, '') : '';
      this.isNamedByUser = this.isEditing;
    }
    const { expression } = this;
    const subjects = drawnRuns.slice(0, RUNS_PREVIEWED);
    this.preview.ask([backend, drawnRuns, expression], async (signal) => {
      const lines = subjects.map(({ runs }) => ({ run: runs[0].spec, expression }));
      return {
        ...(await backend.query({ type: 'curves', lines, options: { pixels: 200 } }, signal)),
        subjects,
      };
    });
  }

  private get newTag(): string {
    return derivedTag(this.name.trim() || this.expression.replaceAll('"', '').trim());
  }

  private get error(): string | undefined {
    const { tags, additions } = this.context;
    const { newTag } = this;
    const isTaken =
      newTag !== this.tag &&
      tags.indexOf('scalar', newTag) !== undefined &&
      additions.expressions.get(newTag) !== this.expression;
    return (
      this.preview.error ??
      unknownNameIn(this.expression, namesIn(this.context)) ??
      (isTaken ? 'Another chart has this name.' : undefined)
    );
  }

  private onPreview(): void {
    this.requestUpdate();
    if (this.isWanted) this.save();
  }

  private save(): void {
    this.isWanted = this.preview.pending;
    if (this.isWanted || this.error) return;
    const { view, change } = this.context;
    const { newTag: tag, expression, isEditing } = this;
    // On a linear axis, the first perplexity flattens all the others.
    const axis = !isEditing && /^\s*exp\(/.test(expression) ? withSettings(view, `scalar:${tag}`, { logY: true }) : {};
    change({ ...withDerived(view, { tag, expression }, isEditing ? this.tag : undefined), ...axis });
    this.close();
  }

  private onSubmit(event: Event): void {
    event.preventDefault();
    this.save();
  }

  private discard(): void {
    this.context.change(withoutDerived(this.context.view, this.tag));
    this.close();
  }

  private onInput(): void {
    const { value, selectionStart } = this.field;
    this.expression = value;
    if (!this.isNamedByUser) this.name = '';
    this.completions = completionsAt(value, selectionStart ?? value.length, namesIn(this.context));
    this.chosen = 0;
  }

  private onName(event: Event): void {
    this.name = valueOf(event);
    this.isNamedByUser = this.name !== '';
  }

  private complete(choice: string): void {
    if (!this.completions) return;
    this.field.setRangeText(choice, this.completions.from, this.completions.to, 'end');
    this.onInput();
  }

  private onKey(event: KeyboardEvent): void {
    const choices = this.completions?.choices ?? [];
    if (choices.length === 0) return;
    // The caret moves away from what they would complete.
    if (['ArrowLeft', 'ArrowRight', 'Home', 'End'].includes(event.key)) this.completions = undefined;
    const move = { ArrowDown: 1, ArrowUp: choices.length - 1 }[event.key];
    if (move) this.chosen = (this.chosen + move) % choices.length;
    else if (event.key === 'Enter' || event.key === 'Tab') this.complete(choices[this.chosen]);
    else if (event.key === 'Escape') this.completions = undefined;
    else return;
    event.preventDefault();
  }

  private renderEditor(): TemplateResult {
    const choices = this.completions?.choices ?? [];
    const option = (choice: string, i: number) => {
      const take = (event: Event) => {
        // The field keeps the focus.
        event.preventDefault();
        this.complete(choice);
      };
      return html`<div
        id="choice-${i}"
        class="clip"
        role="option"
        aria-selected=${i === this.chosen}
        @mousedown=${take}
      >
        ${choice}
      </div>`;
    };
    return html`<div class="editor">
      <label class="stack">
        Expression
        <input
          id="expression"
          type="text"
          role="combobox"
          autofocus
          spellcheck="false"
          autocomplete="off"
          autocapitalize="off"
          aria-controls="choices"
          aria-expanded=${choices.length > 0}
          aria-activedescendant=${choices.length > 0 ? `choice-${this.chosen}` : nothing}
          .value=${live(this.expression)}
          @input=${this.onInput}
          @keydown=${this.onKey}
          @blur=${() => (this.completions = undefined)}
        />
      </label>
      <div id="choices" role="listbox" aria-label="Completions" ?hidden=${choices.length === 0}>
        ${choices.map(option)}
      </div>
    </div>`;
  }

  private renderError(error: string): TemplateResult {
    const [, place, message] = /^at character (\d+): (.*)$/s.exec(error) ?? [];
    if (place === undefined) return html`<p class="notice error" role="alert">${error}</p>`;
    const { expression } = this;
    const at = Number(place) - 1;
    return html`<p class="notice error" role="alert">
      <code>${expression.slice(0, at)}<mark>${expression[at] ?? ' '}</mark>${expression.slice(at + 1)}</code
      ><br />${message}
    </p>`;
  }

  private renderPreview({ curves, subjects, xRange, yRange }: Preview): TemplateResult {
    const lines = curves.map((points, i) => ({ points, color: runColor(subjects[i].color, this.context.ink.dark) }));
    const drawn = curves.filter(({ x }) => x.length > 0).length;
    const range = yRange ? `, from ${formatNumber(yRange[0])} to ${formatNumber(yRange[1])}` : '';
    return html`${sparkline(lines, xRange)}
      <p class="muted" role="status">${drawn} of ${count(subjects.length, 'run')}${range}</p>`;
  }

  protected renderBody(): TemplateResult {
    const { isEditing } = this;
    // A name that is still being typed is no mistake.
    const error = this.completions?.choices.length ? undefined : this.error;
    const { value } = this.preview;
    const recipe = ([label, name, expression]: [string, string, string]) => {
      const use = () => Object.assign(this, { expression }, !this.isNamedByUser && { name });
      return html`<button type="button" aria-pressed=${expression === this.expression} @click=${use}>${label}</button>`;
    };
    return html`<form class="stack" @submit=${this.onSubmit}>
      ${isEditing ? nothing : html`<div class="controls">${recipes(this.tag).map(recipe)}</div>`} ${this.renderEditor()}
      <div class="result">${error ? this.renderError(error) : value ? this.renderPreview(value) : nothing}</div>
      <p class="muted">
        Tags go in double quotes, and typing one lists them. There are <code>+ - * / ^</code>, <code>step</code>,
        <code>wall_time</code>, <code>exp log log10 sqrt abs min max diff cumsum cummin cummax</code>,
        <code>rolling_mean(x, n)</code>, <code>hparam("key")</code> and <code>run("name", "tag")</code>.
      </p>
      <label class="stack"
        >Name
        <input
          type="text"
          placeholder=${this.expression.replaceAll('"', '')}
          .value=${live(this.name)}
          @input=${this.onName}
      /></label>
      <div class="row">
        ${isEditing ? html`<button type="button" @click=${this.discard}>Remove the chart</button>` : nothing}
        <span class="grow"></span>
        <button type="button" @click=${this.close}>Cancel</button>
        <button class="primary">${isEditing ? 'Save' : 'Add the chart'}</button>
      </div>
    </form>`;
  }
}
