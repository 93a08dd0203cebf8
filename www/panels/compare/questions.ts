/** The questions that Compare asks in place of a verdict, and how their answers are kept in the view. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { parseTypedNumber } from '../../base/typed-number.js';
import type { PanelState } from '../../viewer/ui/panel.js';
import { UNNAMED } from './names.js';
import type { ArrayQuestion } from './remarks.js';
import type { Answer } from './scales.js';

export const questionStyles = css`
  .question {
    gap: 8px;
  }
  .question.open {
    border-color: var(--accent);
  }
  .question p {
    overflow-wrap: anywhere;
  }
  .question input {
    width: 96px;
  }
  .question button {
    height: auto;
    min-height: 28px;
    overflow-wrap: anywhere;
    white-space: normal;
  }
`;

const finite = (value: unknown) => (typeof value === 'number' && Number.isFinite(value) ? value : undefined);

/** Answers are numbered, since a report vets the values of settings for private names, and not their keys. */
export function answersIn(state: PanelState): Answer[] {
  const answers: Answer[] = [];
  for (let i = 0; typeof state[`scaled${i}`] === 'string'; i++) {
    answers.push({
      source: String(state[`scaled${i}`]),
      output: String(state[`scaledOutput${i}`] ?? UNNAMED),
      scale: finite(state[`scale${i}`]),
      zeroPoint: finite(state[`zeroPoint${i}`]),
      axis: finite(state[`axis${i}`]),
    });
  }
  return answers;
}

/** The settings that record an answer. */
export function settingsFor(state: PanelState, { source, output, scale, zeroPoint, axis }: Answer): PanelState {
  const answers = answersIn(state);
  const earlier = answers.findIndex((answer) => answer.source === source && answer.output === output);
  const i = earlier < 0 ? answers.length : earlier;
  return {
    [`scaled${i}`]: source,
    [`scaledOutput${i}`]: output === UNNAMED ? undefined : output,
    [`scale${i}`]: scale,
    [`zeroPoint${i}`]: zeroPoint,
    [`axis${i}`]: axis,
  };
}

export function questionCard(text: string, isOpen: boolean, controls: TemplateResult): TemplateResult {
  return html`<section class="card stack question ${isOpen ? 'open' : ''}">
    <p role="status">${text}</p>
    ${controls}
  </section>`;
}

export function arrayQuestion(question: ArrayQuestion, give: (answer: Answer) => void): TemplateResult {
  const { text, isOpen, wants, answer, axes = [] } = question;
  const buttons = axes.map(
    (axis) =>
      html`<button aria-pressed=${axis === answer.axis} @click=${() => give({ ...answer, axis })}>
        Axis ${axis}
      </button>`,
  );
  return questionCard(
    text,
    isOpen,
    wants === 'axis' ? html`<div class="controls">${buttons}</div>` : scaleForm(question, give),
  );
}

function scaleForm({ wants, answer, fit, isOpen }: ArrayQuestion, give: (answer: Answer) => void): TemplateResult {
  const field = (label: string, name: 'scale' | 'zeroPoint', fallback: string) =>
    html`<label>
      <span>${label}</span>
      <input
        type="text"
        name=${name}
        required
        .value=${String(answer[name] ?? fallback)}
        @input=${(event: Event) => (event.target as HTMLInputElement).setCustomValidity('')}
      />
    </label>`;
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const given = { ...answer };
    for (const input of (event.currentTarget as HTMLFormElement).querySelectorAll('input')) {
      const name = input.name as 'scale' | 'zeroPoint';
      const value = parseTypedNumber(input.value);
      if (value === undefined || (name === 'scale' && value <= 0)) {
        input.setCustomValidity(name === 'scale' ? 'Enter a number above 0.' : 'Enter a number.');
        input.reportValidity();
        return;
      }
      given[name] = value;
    }
    give(given);
  };
  const forget = () => give({ source: answer.source, output: answer.output, axis: answer.axis });
  const asStored = () => give({ ...answer, scale: 1, zeroPoint: 0 });
  return html`<form class="controls" @submit=${submit}>
      ${wants === 'scale' ? field('Scale', 'scale', '') : nothing} ${field('Zero point', 'zeroPoint', '0')}
      <button class=${isOpen ? 'primary' : ''}>Apply</button>
      ${isOpen && wants === 'scale' ? html`<button type="button" @click=${asStored}>Compare as stored</button>` : nothing}
      ${isOpen ? nothing : html`<button type="button" class="quiet" @click=${forget}>Clear</button>`}
    </form>
    ${
      fit
        ? html`<p class="muted">
            A line through both sides' values has scale ${fit.scale} and zero point ${fit.zeroPoint}. Prefer the model's
            own: fitted ones hide any error of gain or offset.
          </p>`
        : nothing
    }`;
}
