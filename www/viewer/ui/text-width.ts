let pen: CanvasRenderingContext2D | null | undefined;

/** Measures text in pixels, without laying it out. `font` is as in CSS. */
export function measurer(font: string): (text: string) => number {
  pen ??= document.createElement('canvas').getContext('2d');
  return (text) => {
    if (!pen) return text.length * 7;
    pen.font = font;
    return pen.measureText(text).width;
  };
}
