/** What shows while there are no charts. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { icon } from '../ui/icons.js';
import type { Opener } from './opener.js';
import type { PageHooks } from './page-hooks.js';
import type { Session } from './session.js';

export const landingStyles = css`
  .landing {
    display: grid;
    flex: 1;
    gap: 20px;
    grid-template-columns: minmax(0, 640px);
    place-content: safe center;
    padding: 24px 16px;
    overflow: auto;
  }
  .landing:has(.samples) {
    grid-template-columns: minmax(0, 1040px);
  }
  .welcome {
    display: grid;
    gap: 14px;
    justify-items: center;
    padding: 44px 24px;
    text-align: center;
    overflow-wrap: anywhere;
    background: var(--surface);
    border: 1.5px dashed color-mix(in srgb, var(--muted) 50%, transparent);
    border-radius: 14px;
  }
  .welcome > .icon {
    width: 40px;
    height: 40px;
    color: var(--accent);
    stroke-width: 0.9;
  }
  .welcome h2 {
    font-size: 20px;
  }
  .welcome p {
    max-width: 470px;
    margin: 0;
  }
  .welcome .controls {
    gap: 8px;
    justify-content: center;
  }
  .welcome button {
    height: 34px;
    padding: 0 14px;
  }
  .samples {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(230px, 1fr));
    gap: 10px;
  }
  .samples a {
    display: grid;
    gap: 2px;
    grid-template-rows: auto 1fr;
    text-decoration: none;
  }
  .samples a span {
    color: var(--text);
  }
  .samples a:hover {
    border-color: var(--accent);
  }
`;

function words({ logs, opening, status, snapshot, canOpen }: Session): { heading: string; text?: string } {
  const sources = status?.sources.join(', ');
  if (opening > 0 || status?.progress || (logs && !snapshot)) return { heading: 'Loading…' };
  if (status?.interval || (logs && !canOpen))
    return {
      heading: 'Waiting for logs',
      text: `${sources ? `${sources} has no logs yet. ` : ''}Charts appear here as soon as there is data.`,
    };
  const kinds =
    'TensorBoard event files, CSV, JSON Lines, Parquet or a zip of them; also NumPy arrays and tf.data snapshots.';
  return {
    heading: sources ? 'No logs were found there' : 'Drop a folder of training logs',
    text: `${kinds} They are read on this computer, and nothing is uploaded.`,
  };
}

export function renderLanding(session: Session, opener: Opener, page: PageHooks | undefined): TemplateResult {
  const { heading, text } = words(session);
  if (!text) return html`<div class="landing"><p class="empty" role="status">${heading}</p></div>`;
  const { recent, samples = [] } = page ?? {};
  return html`<div class="landing">
    <div class="welcome">
      ${icon('folder')}
      <h2>${heading}</h2>
      <p class="muted">${text}</p>
      ${
        session.canOpen
          ? html`<div class="controls">
              <button class="primary" @click=${opener.pickFolder}>Choose a folder</button>
              <button @click=${opener.pickFiles}>Choose files</button>
              ${recent && !session.logs ? html`<button @click=${recent.reopen}><span class="clip">Reopen ${recent.name}</span></button>` : nothing}
            </div>`
          : nothing
      }
    </div>
    ${
      samples.length > 0
        ? html`<h2>Or try a sample</h2>
            <div class="samples">
              ${samples.map((sample) => html`<a class="card" href=${page?.linkTo(sample) ?? ''}><b>${sample.title}</b><span>${sample.about}</span><small class="muted">${sample.origin}</small></a>`)}
            </div>
            <small class="muted">${page?.credit}</small>`
        : nothing
    }
  </div>`;
}
