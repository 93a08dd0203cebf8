/** The ways to give the viewer files: dropping and picking. */
import { html, type LitElement, type TemplateResult } from 'lit';
import type { Source } from '../../lib/logs/types.js';

type Pickers = { showDirectoryPicker?: () => Promise<FileSystemDirectoryHandle> };

export class Opener {
  /** Whether files are being dragged over the host. */
  dragging = false;

  constructor(
    private readonly host: LitElement,
    /** It shows its own failures. */
    private readonly open: (source: Source) => Promise<void>,
    allowed: () => boolean,
  ) {
    const onDrag = (event: DragEvent) => {
      if (!allowed() || !event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      if (event.type === 'drop') void open(event.dataTransfer);
      if (this.dragging !== (event.type === 'dragover')) host.requestUpdate();
      this.dragging = event.type === 'dragover';
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const) host.addEventListener(type, onDrag);
  }

  readonly pickFiles = (): void => this.click('files');

  /** A handle can be read again as training goes on. A folder input gives only what is there now. */
  readonly pickFolder = (): void => {
    const { showDirectoryPicker } = window as Pickers;
    if (!showDirectoryPicker) return this.click('folder');
    showDirectoryPicker.call(window).then(this.open, (error: Error) => {
      // Unless the user cancelled, the picker is forbidden here, as in a frame, and the input still works.
      if (error.name !== 'AbortError') this.click('folder');
    });
  };

  private click(id: string): void {
    this.host.renderRoot.querySelector<HTMLElement>(`#${id}`)?.click();
  }

  render(): TemplateResult {
    const picked = ({ target }: { target: HTMLInputElement }) => {
      if (target.files?.length) void this.open([...target.files]);
      target.value = '';
    };
    return html`<input id="files" type="file" multiple hidden @change=${picked} /><input
        id="folder"
        type="file"
        webkitdirectory
        hidden
        @change=${picked}
      />`;
  }
}
