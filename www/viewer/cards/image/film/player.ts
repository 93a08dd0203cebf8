/**
 * Plays a card's videos by one clock. They go by time and not by frame, since a writer may join equal frames into a
 * longer one. A shorter video waits on its last frame, and says so.
 */
import { html, nothing, type ReactiveControllerHost, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { messageOf } from '../../../../base/errors.js';
import { valueOf } from '../../../ui/context.js';
import { iconButton } from '../../../ui/icons.js';
import { Film } from './film.js';

const PLAY = 'M5 3v10l8-5z';
const PAUSE = 'M5.5 3v10M10.5 3v10';
/** It stays in sight on a tall card, above the slider of steps. */
const CONTROLS_STYLE = 'position:sticky;bottom:30px;flex:none;gap:0;padding:0 12px 2px 6px;background:var(--surface)';

/** Where one video is shown. */
export class Screen {
  readonly element = document.createElement('div');
  private readonly canvas = document.createElement('canvas');
  private index = -1;

  constructor(
    readonly film: Film,
    label: string,
    readonly close: () => void,
    private readonly fail: (cause: string) => void,
  ) {
    const { width, height } = film.size;
    Object.assign(this.canvas, { width, height, role: 'img', ariaLabel: label });
    if (width > 256) this.canvas.style.imageRendering = 'auto';
    this.element.className = 'film';
    this.element.append(this.canvas);
  }

  show(time: number): void {
    this.element.classList.toggle('ended', time >= this.film.duration);
    const index = this.film.indexAt(time);
    if (index === this.index) return;
    this.index = index;
    try {
      const context = this.canvas.getContext('2d');
      context?.reset();
      context?.drawImage(this.film.frame(index), 0, 0);
    } catch (error) {
      this.fail(`frame ${index + 1} is damaged (${messageOf(error)})`);
    }
  }
}

export class Player {
  private readonly screens = new Set<Screen>();
  /** The times at which any of the videos has a new frame. */
  private moments: number[] = [];
  private duration = 0;
  /** It stays when the step or the runs change, so that the same moment of another rollout can be looked at. */
  private time = 0;
  private isPlaying = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  private nextFrame: number | undefined;

  constructor(private readonly host: ReactiveControllerHost) {}

  /** Nothing for a still picture. */
  open(gif: ArrayBuffer, label: string, fail: (cause: string) => void): Screen | undefined {
    const film = Film.of(gif);
    if (!film) return undefined;
    const close = () => {
      this.screens.delete(screen);
      this.takeStock();
    };
    const screen: Screen = new Screen(film, label, close, fail);
    this.screens.add(screen);
    this.takeStock();
    return screen;
  }

  private get moment(): number {
    return this.moments.findLastIndex((start) => start <= this.time);
  }

  private takeStock(): void {
    const films = [...this.screens].map(({ film }) => film);
    // Between two steps there are none for a moment, and the controls should not jump away.
    if (films.length === 0) return this.play(this.isPlaying);
    this.moments = [...new Set(films.flatMap(({ starts }) => starts))].sort((a, b) => a - b);
    this.duration = Math.max(0, ...films.map(({ duration }) => duration));
    this.show();
    this.play(this.isPlaying);
  }

  private show(): void {
    for (const screen of this.screens) screen.show(this.moments[this.moment]);
    this.host.requestUpdate();
  }

  private play(isPlaying: boolean): void {
    this.isPlaying = isPlaying;
    this.host.requestUpdate();
    if (this.nextFrame !== undefined) cancelAnimationFrame(this.nextFrame);
    if (!isPlaying || this.screens.size === 0) return;
    let before: number | undefined;
    const tick = (now: number) => {
      const { moment } = this;
      // On a slow machine it plays slowly, rather than ever further behind.
      this.time = (this.time + Math.min(100, now - (before ?? now))) % this.duration;
      before = now;
      if (this.moment !== moment) this.show();
      this.nextFrame = requestAnimationFrame(tick);
    };
    this.nextFrame = requestAnimationFrame(tick);
  }

  private pauseAt(moment: number): void {
    this.play(false);
    this.time = this.moments[Math.max(0, Math.min(this.moments.length - 1, moment))];
    this.show();
  }

  renderControls(tag: string): TemplateResult | typeof nothing {
    const { moments, moment, isPlaying } = this;
    if (moments.length === 0) return nothing;
    const action = isPlaying ? 'Pause' : 'Play';
    const place = `${moment + 1} of ${moments.length}`;
    return html`<div class="row" .style=${CONTROLS_STYLE}>
      <button class="quiet" aria-label=${action} title=${action} @click=${() => this.play(!this.isPlaying)}>
        <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${isPlaying ? PAUSE : PLAY} /></svg>
      </button>
      ${iconButton('previous', 'Previous frame', () => this.pauseAt(this.moment - 1))}
      ${iconButton('next', 'Next frame', () => this.pauseAt(this.moment + 1))}
      <input
        type="range"
        class="grow"
        aria-label="Frame of ${tag}"
        aria-valuetext=${place}
        max=${moments.length - 1}
        .value=${live(String(moment))}
        @pointerdown=${() => this.play(false)}
        @input=${(event: Event) => this.pauseAt(Number(valueOf(event)))}
      />
      <span class="muted" .style=${`min-width:${2 * String(moments.length).length + 9}ch;text-align:end`}
        >frame ${place}</span
      >
    </div>`;
  }
}
