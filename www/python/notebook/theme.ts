/** Follows the notebook's theme, which need not be the system's. */

/** Hosts mark their themes in different ways, but a dark one has light text in all. */
function themeAround(element: HTMLElement): 'light' | 'dark' {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!canvas) return 'light';
  canvas.fillStyle = getComputedStyle(element).color;
  canvas.fillRect(0, 0, 1, 1);
  const [, green] = canvas.getImageData(0, 0, 1, 1).data;
  return green > 128 ? 'dark' : 'light';
}

export function followTheme(element: HTMLElement, use: (theme: 'light' | 'dark') => void, signal: AbortSignal): void {
  const update = () => {
    if (element.isConnected) use(themeAround(element));
  };
  const marks = new MutationObserver(update);
  for (const root of [document.documentElement, document.body]) marks.observe(root, { attributes: true });
  // It also reports when the element is first in the page, where it has its colour.
  const placed = new ResizeObserver(update);
  placed.observe(element);
  signal.addEventListener('abort', () => {
    marks.disconnect();
    placed.disconnect();
  });
}
