/** The bar across the top: what is open, how loading goes, and the ways in and out. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { count, formatBytes } from '../../base/format.js';
import { icon, iconButton } from '../ui/icons.js';
import { item } from '../ui/menu.js';
import type { Opener } from './opener.js';
import type { PageHooks } from './page-hooks.js';
import type { Session } from './session.js';
import { renderSourceMenu } from './source-list.js';

export const headerStyles = css`
  .header {
    position: relative;
    flex: none;
    gap: 4px;
    height: 44px;
    padding-inline: 12px 8px;
    background: var(--surface);
    border-bottom: 1px solid var(--border);
  }
  .brand {
    flex: none;
    gap: 7px;
    margin-inline-end: 8px;
    font-size: 14px;
    font-weight: 600;
  }
  .icon.logo {
    width: 22px;
    height: 22px;
    padding: 3px;
    color: var(--surface);
    background: var(--accent);
    border-radius: 6px;
    stroke-width: 1.7;
  }
  .live .swatch {
    --color: var(--muted);
    width: 7px;
    height: 7px;
  }
  .live[aria-pressed='true'] {
    --tint: none;
    --accent: var(--muted);
  }
  .live[aria-pressed='true'] .swatch {
    --color: var(--good);
  }
  .live.failing[aria-pressed='true'] .swatch {
    --color: var(--warn);
  }
  .loading {
    font-variant-numeric: tabular-nums;
    /* A refresh that ends at once shows nothing. */
    animation: appear 0s 0.15s backwards;
  }
  progress {
    position: absolute;
    inset: auto 0 -1px;
    width: 100%;
    height: 2px;
    appearance: none;
    background: none;
    border: 0;
  }
  progress::-webkit-progress-bar {
    background: none;
  }
  progress::-webkit-progress-value {
    background: var(--accent);
  }
  progress::-moz-progress-bar {
    background: var(--accent);
  }
`;

function renderProgress(session: Session, canCancel: boolean): TemplateResult | undefined {
  const progress = session.status?.progress;
  if (!progress) return undefined;
  const { loadedBytes, totalBytes, totalFiles } = progress;
  return html`<span class="loading row">
    <span class="muted clip wide-only"
      >${formatBytes(loadedBytes)} of ${formatBytes(totalBytes)} in ${count(totalFiles, 'file')}</span
    >
    ${canCancel ? html`<button class="quiet" @click=${() => session.cancel()}>Cancel</button>` : nothing}
    <progress aria-label="Loading" max=${totalBytes || 1} value=${loadedBytes}></progress>
  </span>`;
}

export interface Reach {
  /** Why the process that has the logs cannot be reached just now. */
  trouble?: string;
  /** Whether that is no fault. */
  isUsual?: boolean;
}

export interface HeaderParts {
  session: Session;
  opener: Opener;
  page: PageHooks | undefined;
  /** Set while the logs are the command's, whose reads are for every tab. */
  command: Reach | undefined;
  title: string;
  /** What is being exported, which takes the title's place. */
  busy: string | undefined;
  exports: (() => unknown) | undefined;
  remove(source: string): void;
  close(): void;
}

export function renderHeader({
  session,
  opener,
  page,
  command,
  title,
  busy,
  exports,
  remove,
  close,
}: HeaderParts): TemplateResult {
  const { status, live, logs, canOpen, sources } = session;
  const failing = command?.trouble ?? session.snapshot?.problems.some(({ kind }) => kind === 'error');
  const face = (name: 'folder' | 'download', text: string) => html`${icon(name)}<span class="wide-only">${text}</span>`;
  const opens = () =>
    html`${item('Add a folder', opener.pickFolder)}${item('Add files', opener.pickFiles)}
      <hr />
      ${item('Close these logs', close)}`;
  return html`<div class="header row">
    ${page ? html`<span class="brand row">${icon('logo')}<span class=${logs ? 'wide-only' : ''}>tensorpane</span></span>` : nothing}
    ${
      sources.length > 0 && title && !busy
        ? html`<span class="grow row">${renderSourceMenu(title, sources, remove)}</span>`
        : html`<span class="grow clip muted" title=${busy ?? title}>${busy ?? title}</span>`
    }
    ${renderProgress(session, !command)}
    ${
      status?.interval
        ? html`<button
            class=${failing ? 'quiet live failing' : 'quiet live'}
            title="Look for new data every ${status.interval} s"
            aria-label="Live"
            aria-pressed=${live}
            @click=${() => session.setLive(!live)}
          >
            <span class="swatch"></span>${live ? 'Live' : 'Paused'}
          </button>`
        : nothing
    }
    ${status?.sources.length ? iconButton('refresh', 'Refresh', () => session.refresh()) : nothing}
    ${logs && canOpen ? html`<tensorpane-menu quiet label="Open" .face=${face('folder', 'Open')} .content=${opens}></tensorpane-menu>` : nothing}
    ${exports ? html`<tensorpane-menu quiet label="Export" .face=${face('download', 'Export')} .content=${exports}></tensorpane-menu>` : nothing}
    ${page ? iconButton('theme', 'Switch between light and dark', page.switchTheme) : nothing}
  </div>`;
}
