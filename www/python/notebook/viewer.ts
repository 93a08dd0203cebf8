/** The viewer in a notebook's cell. */
import { facadeOver } from '../../lib/logs/logs.js';
import '../../viewer.js';
import { parseView } from '../../viewer/model/view.js';
import type { Reach } from '../../viewer/shell/header.js';
import { useHost, viewerHost } from '../../viewer/shell/host.js';
import type { Pane } from '../../viewer/shell/pane.js';
import { KernelBackend } from './kernel-backend.js';
import { KernelLine } from './kernel-line.js';
import type { Model, Mount } from './model.js';
import { followTheme } from './theme.js';

/** A drag changes the view many times a second. */
const SAVE_DELAY_MS = 100;

// The process runs the panels' tasks too.
useHost({ ...viewerHost(), withTasks: (backend) => backend });

function shareView(model: Model, pane: Pane, signal: AbortSignal): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isSaving = false;
  function save(): void {
    isSaving = true;
    // As Python will have it, or the kernel's copy would come back as a change.
    model.set('view', JSON.parse(JSON.stringify(pane.view)) as Pane['view']);
    isSaving = false;
    model.save_changes();
  }
  pane.addEventListener('viewchange', () => {
    clearTimeout(timer);
    timer = setTimeout(save, SAVE_DELAY_MS);
  });
  model.on('change:view', () => {
    if (isSaving) return;
    pane.view = model.get('view');
    // The viewer says which values it has reset, and Python should not go on holding them.
    if (parseView(model.get('view')).notice) timer = setTimeout(save);
  });
  // The view of a cell that has been cleared would undo what was chosen in another since.
  signal.addEventListener('abort', () => clearTimeout(timer));
  pane.view = model.get('view');
}

function createFrame(model: Model): HTMLElement {
  const frame = document.createElement('div');
  frame.style.cssText = 'min-height:200px;overflow:hidden;resize:vertical;border:1px solid #8884;border-radius:6px';
  // In Jupyter, keys that are typed here would also add and delete cells.
  frame.dataset.lmSuppressShortcuts = 'true';
  frame.addEventListener('keydown', (event) => event.stopPropagation());
  const setHeight = () => {
    frame.style.height = `${model.get('height')}px`;
  };
  model.on('change:height', setHeight);
  setHeight();
  return frame;
}

export const mount: Mount = (model, element, signal) => {
  const pane = document.createElement('tensor-pane') as Pane;
  let reach: Reach = {};
  function onReach(latest: Reach): void {
    reach = latest;
    pane.requestUpdate();
  }
  const line = new KernelLine(model, onReach, signal);
  const backend = new KernelBackend(line, { isFollowed: () => pane.isLive && !document.hidden });
  signal.addEventListener('abort', () => backend.close());
  pane.command = () => reach;
  pane.logs = facadeOver(backend);
  shareView(model, pane, signal);

  const frame = createFrame(model);
  frame.append(pane);
  element.replaceChildren(frame);
  followTheme(element, (theme) => (pane.theme = theme), signal);
};
