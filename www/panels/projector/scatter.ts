/** Draws the points on a canvas, and finds the one under the pointer. */
import { shortened } from '../../base/format.js';
import { hex, type Ink, mix, type Rgb, runColor } from '../../viewer/model/colors.js';
import { Camera } from '../shared/camera.js';
import { type Cloud, labelOf } from './cloud.js';
import type { Coloring } from './coloring.js';
import { Dots, stampOf } from './dots.js';
import type { Plane } from './plane.js';
import { drawPicture, type Sprite } from './sprite.js';

/** With more in sight, pictures and names would hide the shape. */
const MAX_PICTURES = 600;
/** The least area for each picture. */
const PICTURE_ROOM = 600;
const MAX_NAMES = 300;
const NAME_LETTERS = 24;
const PICK_REACH = 12;

export interface Scene {
  cloud: Cloud;
  plane: Plane;
  coloring: Coloring | undefined;
  ink: Ink;
  hasPictures: boolean;
  hasNames: boolean;
  /** If there are any, all other points are faded. */
  marked: ReadonlySet<number> | undefined;
  selected: number | undefined;
}

const between = (least: number, value: number, most: number) => Math.max(least, Math.min(most, value));

export class Scatter {
  readonly camera: Camera;
  private scene: Scene | undefined;
  private dots: Dots | undefined;
  private view = { scale: 1, x: 0, y: 0 };
  /** The view that showed everything. While it is the one, it follows the window. */
  private fitted = this.view;
  private isWaiting = false;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.camera = new Camera(canvas, {
      size: () => this.scene?.plane ?? { width: 1, height: 1 },
      show: (scale, offset) => {
        this.view = { scale, ...offset };
        this.schedule();
      },
      maxScale: 10_000,
      // Room for the buttons and the axes' names.
      margin: 48,
      wheel: 'zooms',
    });
    new ResizeObserver(() => {
      if (this.view === this.fitted) this.fit();
      this.schedule();
    }).observe(canvas);
  }

  show(scene: Scene | undefined): void {
    const isNew = scene?.plane !== this.scene?.plane;
    this.scene = scene;
    if (isNew) this.fit();
    this.schedule();
  }

  reveal(point: number): void {
    const [x, y] = [this.scene?.plane.x[point] ?? NaN, this.scene?.plane.y[point] ?? NaN];
    if (Number.isFinite(x + y) && this.view !== this.fitted) this.camera.reveal({ x, y, width: 0, height: 0 });
  }

  pointAt(event: MouseEvent): number | undefined {
    if (!this.scene) return undefined;
    const { plane, marked } = this.scene;
    const { x, y } = this.camera.pointOf(event);
    let [nearest, least] = [undefined as number | undefined, Infinity];
    for (const point of plane.order) {
      const square = (this.xOf(plane, point) - x) ** 2 + (this.yOf(plane, point) - y) ** 2;
      if (square > PICK_REACH ** 2) continue;
      // One that stands out is more likely meant than the faded ones around it.
      const cost = marked?.has(point) ? square / 16 : square;
      if (cost <= least) [nearest, least] = [point, cost];
    }
    return nearest;
  }

  private fit(): void {
    this.camera.fit();
    this.fitted = this.view;
  }

  private xOf(plane: Plane, point: number): number {
    return this.view.x + plane.x[point] * this.view.scale;
  }

  private yOf(plane: Plane, point: number): number {
    return this.view.y + plane.y[point] * this.view.scale;
  }

  private schedule(): void {
    if (this.isWaiting) return;
    this.isWaiting = true;
    requestAnimationFrame(() => {
      this.isWaiting = false;
      this.paint();
    });
  }

  private paint(): void {
    const { canvas, scene } = this;
    const { clientWidth, clientHeight } = canvas;
    const ratio = Math.min(2, devicePixelRatio);
    const [width, height] = [Math.round(clientWidth * ratio), Math.round(clientHeight * ratio)];
    const pen = canvas.getContext('2d');
    if (!pen || width * height === 0) return;
    if (this.dots?.width !== width || this.dots.height !== height) {
      this.dots = new Dots(width, height);
      Object.assign(canvas, { width, height });
    }
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    if (!scene) return pen.clearRect(0, 0, clientWidth, clientHeight);
    const { plane, marked } = scene;
    const isWithin = (place: number, length: number) => place > -PICK_REACH && place < length + PICK_REACH;
    const seen = plane.order.filter(
      (point) => isWithin(this.xOf(plane, point), clientWidth) && isWithin(this.yOf(plane, point), clientHeight),
    );
    const front = marked ? seen.filter((point) => marked.has(point)) : seen;
    const roomEach = Math.sqrt((clientWidth * clientHeight) / Math.max(1, seen.length));
    this.paintDots(scene, this.dots, marked ? seen : [], front, ratio * between(1.2, roomEach / 9, 4));
    pen.putImageData(this.dots.image, 0, 0);

    const hasRoom = front.length <= Math.min(MAX_PICTURES, (clientWidth * clientHeight) / PICTURE_ROOM);
    const sprite = scene.hasPictures && hasRoom ? scene.cloud.sprite : undefined;
    const side = sprite ? between(14, roomEach / 3, 40) : 8;
    if (sprite) for (const point of front) this.paintPicture(pen, scene, sprite, point, side);
    this.paintSelected(pen, scene, sprite, side);
    this.paintNames(pen, scene, front, side / 2 + 5);
  }

  private colorOf({ coloring, ink }: Scene, point: number): Rgb {
    return coloring ? coloring.colors[coloring.column.codes[point]] : runColor(0, ink.dark);
  }

  private paintDots(scene: Scene, dots: Dots, faded: Iterable<number>, front: Uint32Array, radius: number): void {
    const { plane, ink, marked } = scene;
    const ratio = dots.width / this.canvas.clientWidth;
    dots.clear(ink.surface);
    const faint = stampOf(radius, 0.8);
    for (const point of faded) {
      const color = mix(ink.surface, this.colorOf(scene, point), 0.2);
      dots.add(faint, this.xOf(plane, point) * ratio, this.yOf(plane, point) * ratio, color);
    }
    const full = marked && front.length <= MAX_NAMES ? stampOf(4 * ratio, 1) : stampOf(radius, 0.8);
    for (const point of front) {
      dots.add(full, this.xOf(plane, point) * ratio, this.yOf(plane, point) * ratio, this.colorOf(scene, point));
    }
  }

  private paintPicture(pen: CanvasRenderingContext2D, scene: Scene, sprite: Sprite, point: number, side: number): void {
    const [x, y] = [this.xOf(scene.plane, point), this.yOf(scene.plane, point)];
    pen.fillStyle = hex(this.colorOf(scene, point));
    pen.fillRect(x - side / 2 - 2, y - side / 2 - 2, side + 4, side + 4);
    drawPicture(pen, sprite, point, x, y, side);
  }

  private paintSelected(pen: CanvasRenderingContext2D, scene: Scene, sprite: Sprite | undefined, side: number): void {
    const { plane, selected, ink } = scene;
    if (selected === undefined) return;
    if (sprite) this.paintPicture(pen, scene, sprite, selected, side);
    const reach = side / 2 + 4;
    pen.beginPath();
    pen.roundRect(
      this.xOf(plane, selected) - reach,
      this.yOf(plane, selected) - reach,
      2 * reach,
      2 * reach,
      sprite ? 3 : reach,
    );
    pen.strokeStyle = hex(ink.text);
    pen.lineWidth = 2;
    pen.stroke();
  }

  /** A name that would cover another is left out. */
  private paintNames(pen: CanvasRenderingContext2D, scene: Scene, front: Uint32Array, gap: number): void {
    const { cloud, plane, ink, selected } = scene;
    if (!scene.hasNames) return;
    const points = [...(selected === undefined ? [] : [selected]), ...(front.length <= MAX_NAMES ? front : [])];
    const taken: { x: number; y: number; width: number }[] = [];
    Object.assign(pen, { font: `12px ${ink.font}`, textBaseline: 'middle', lineWidth: 3, lineJoin: 'round' });
    Object.assign(pen, { fillStyle: hex(ink.text), strokeStyle: hex(ink.surface) });
    for (const point of points) {
      const text = shortened(labelOf(cloud, point).slice(0, 1000), NAME_LETTERS);
      const { width } = pen.measureText(text);
      const [centre, y] = [this.xOf(plane, point), this.yOf(plane, point)];
      const x = centre + gap + width < this.canvas.clientWidth ? centre + gap : centre - gap - width;
      if (taken.some((name) => Math.abs(name.y - y) < 14 && x < name.x + name.width + 4 && name.x < x + width + 4))
        continue;
      taken.push({ x, y, width });
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    }
  }
}
