/** The colours of runs, and those of the theme as a canvas needs them. */

/** 0xRRGGBB. */
export type Rgb = number;

/** For a light and a dark surface. Each is far from those before it, in hue or in lightness. */
const PALETTE: [Rgb, Rgb][] = [
  [0x2563eb, 0x5b9bff],
  [0xea6c0a, 0xff9a3d],
  [0x109655, 0x3ecf83],
  [0xd9267c, 0xff6fb1],
  [0x7c3aed, 0xb18cff],
  [0x06a3bf, 0x3fdcf0],
  [0xb89600, 0xf2dc4b],
  [0xc81e1e, 0xf5504a],
  [0x56657a, 0xaab6c6],
  [0x84480f, 0xb57d4a],
  [0x76b416, 0xb4ee5c],
  [0xd36ee8, 0xdb4de8],
  [0x172a7a, 0xc3d4ff],
  [0x0b5c55, 0x159a8c],
  [0xf2857d, 0xffc2b8],
  [0x7a1450, 0xb8487c],
  [0x6fa8f5, 0x5560e6],
  [0x5c6410, 0x8c9426],
  [0x35c99b, 0xb0f5d9],
  [0x1c1f26, 0xffffff],
];

export const PALETTE_SIZE = PALETTE.length;

export function runColor(index: number, dark: boolean): Rgb {
  if (index < PALETTE.length) return PALETTE[index][Number(dark)];
  // Golden-angle hues at three lightnesses.
  const hue = (index * 137.508) % 360;
  const lightness = (dark ? 0.55 : 0.33) + (index % 3) * 0.09;
  const reach = 0.7 * Math.min(lightness, 1 - lightness);
  const channel = (offset: number) => {
    const sector = (offset + hue / 30) % 12;
    return Math.round(255 * (lightness - reach * Math.max(-1, Math.min(sector - 3, 9 - sector, 1))));
  };
  return (channel(0) << 16) | (channel(8) << 8) | channel(4);
}

export const hex = (color: Rgb): string => `#${color.toString(16).padStart(6, '0')}`;

/** For an element's `style` property. Unlike the attribute, a Content Security Policy allows that. */
export const colorStyle = (index: number): string =>
  `--color:light-dark(${hex(runColor(index, false))},${hex(runColor(index, true))})`;

export function mix(from: Rgb, to: Rgb, share: number): Rgb {
  const channel = (shift: number) =>
    Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift;
  return channel(16) | channel(8) | channel(0);
}

export interface Ink {
  dark: boolean;
  surface: Rgb;
  text: Rgb;
  muted: Rgb;
  grid: Rgb;
  font: string;
}

/** Exported figures are for paper, whatever the theme. */
export const PAPER: Ink = {
  dark: false,
  surface: 0xffffff,
  text: 0x1b2230,
  muted: 0x444c5a,
  grid: 0xe6e9ee,
  font: 'Helvetica, Arial, sans-serif',
};
