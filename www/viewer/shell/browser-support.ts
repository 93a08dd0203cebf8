/** Whether this browser can run the viewer. The page's HTML has the same advice, for those that cannot even parse it. */

const ADVICE = 'tensorpane needs Chrome or Edge 123, Firefox 125, Safari 17.5, or a later version.';

/** Of what the viewer uses, `light-dark()` came last to Chrome and Safari, and popovers to Firefox. */
const isRecent = () => CSS.supports('color', 'light-dark(red, red)') && 'popover' in HTMLElement.prototype;

/** What to tell the user, if it cannot. */
export function unsupportedBrowser(): string | undefined {
  if (!isRecent()) return `This browser is too old. ${ADVICE}`;
  if (typeof WebAssembly === 'undefined') {
    return "tensorpane needs WebAssembly, which is switched off here. Safari's Lockdown Mode and some security settings do that.";
  }
  return undefined;
}
