import { html, type TemplateResult } from 'lit';

const PATHS = {
  chevron: 'M4.5 6.5 8 10l3.5-3.5',
  close: 'M4 4l8 8M12 4l-8 8',
  download: 'M8 2.5v8M4.5 7.5 8 11l3.5-3.5M3 13.5h10',
  edit: 'M3 13l.6-2.8L11 2.8 13.2 5l-7.4 7.4zM9.5 4.3l2.2 2.2',
  note: 'M2.5 3h11v8h-6L5 13.5V11H2.5zM5 6h6M5 8.3h4',
  expand: 'M9.5 2.5h4v4M13.5 2.5 9.5 6.5M6.5 13.5h-4v-4M2.5 13.5l4-4',
  shrink: 'M13.5 6.5h-4v-4M9.5 6.5l4-4M2.5 9.5h4v4M6.5 9.5l-4 4',
  filter: 'M2.5 3.5h11L9.5 8.5v4l-3 1v-5z',
  folder: 'M2 4a1 1 0 0 1 1-1h3l1.5 2H13a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1z',
  info: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 7.5V11M8 5v.2',
  logo: 'M2.5 3c1 7 4 9.5 11 10M5.5 3c1 4 3 5.5 8 6',
  more: 'M3 8h.3M7.85 8h.3M12.7 8h.3',
  next: 'M6.5 4.5 10 8l-3.5 3.5',
  previous: 'M9.5 4.5 6 8l3.5 3.5',
  pin: 'M5.5 2.5h5M6.5 2.5v4L4 9.5h8L9.5 6.5v-4M8 9.5V14',
  plus: 'M8 3.5v9M3.5 8h9',
  refresh: 'M13 8a5 5 0 1 1-1.7-3.75M11.5 1.8v2.7H8.8',
  runs: 'M2.5 4h11M2.5 8h11M2.5 12h11',
  warning: 'M8 2.5 14 13H2zM8 6.5v3M8 11.2v.2',
  theme: 'M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11v11M8 5h4M8 8h5M8 11h4',
};

export function icon(name: keyof typeof PATHS): TemplateResult {
  return html`<svg class="icon ${name}" viewBox="0 0 16 16" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}

export function iconButton(
  name: keyof typeof PATHS,
  label: string,
  action: () => unknown,
  pressed?: boolean,
): TemplateResult {
  return html`<button
    class="quiet"
    aria-label=${label}
    title=${label}
    .ariaPressed=${pressed?.toString() ?? null}
    @click=${action}
  >
    ${icon(name)}
  </button>`;
}
