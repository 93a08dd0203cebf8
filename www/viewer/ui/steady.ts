/**
 * A click counts only if the press and the release are on one element, and data that arrives between them can move it
 * from under the pointer. So nothing is rendered while a control is pressed.
 */
import { LitElement } from 'lit';

const CONTROLS = 'button, input, select, label, summary, a[href], .pickable';
/** These act on the press or while they are dragged, and need redrawing meanwhile. */
const NOT_CLICKED = 'select, input:not([type=checkbox], [type=radio])';
/** A tap's click follows its release in a later task. */
const TAP_MS = 100;

/** Resolves when the current press has had its effect. */
let press: Promise<void> | undefined;

function untilClicked(control: Element): Promise<void> {
  const listening = new AbortController();
  const { signal } = listening;
  return new Promise<void>((resolve) => {
    const released = (event: PointerEvent) => setTimeout(resolve, event.pointerType === 'mouse' ? 0 : TAP_MS);
    addEventListener('pointerup', released, { signal, capture: true });
    // A box changes only after its click, and would be put back by a render before then. Others need not wait.
    if (!control.matches('input, label')) addEventListener('click', () => resolve(), { signal });
    // In these cases no release will be heard.
    for (const type of ['pointercancel', 'contextmenu', 'blur']) addEventListener(type, () => resolve(), { signal });
    const moved = (event: PointerEvent) => {
      if (event.buttons === 0) resolve();
    };
    addEventListener('pointermove', moved, { signal, capture: true });
  }).finally(() => listening.abort());
}

/** The outermost element's listener for `pointerdown`. */
export function holdStill(event: PointerEvent): void {
  const path = event.composedPath();
  // The host page may have put the viewer inside a control of its own.
  const inside = path.slice(0, path.indexOf(event.currentTarget as EventTarget));
  const control = inside.find((node): node is Element => node instanceof Element && node.matches(CONTROLS));
  if (press || event.button !== 0 || !control || control.matches(NOT_CLICKED)) return;
  press = untilClicked(control).finally(() => {
    press = undefined;
  });
}

/** The base of every element that lays out controls. */
export class SteadyElement extends LitElement {
  protected override scheduleUpdate(): void | Promise<unknown> {
    return press ? press.then(() => super.scheduleUpdate()) : super.scheduleUpdate();
  }
}
