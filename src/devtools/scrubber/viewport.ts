import type { Playhead } from './playhead';

const DEFAULT_SPAN_MS = 4000;
const MIN_SPAN_TICKS = 15;

/** The ticks that the ruler and the lanes have room for. It follows the present until scrolled. */
export class Viewport {
  readonly #playhead: Playhead;
  readonly #maxSpan: number;
  #span: number;
  /** Where the right edge has been scrolled to, in ticks. */
  #end: number | undefined;

  constructor(playhead: Playhead, stepMs: number, historyTicks: number) {
    this.#playhead = playhead;
    this.#maxSpan = Math.max(historyTicks, MIN_SPAN_TICKS);
    this.#span = Math.max(DEFAULT_SPAN_MS / stepMs, MIN_SPAN_TICKS);
  }

  /** The width, in ticks. */
  get span(): number {
    return this.#span;
  }

  /** The right edge. Tick n covers the stretch from n to n + 1. */
  get end(): number {
    const { oldest, newest } = this.#playhead;
    return Math.min(Math.max(this.#end ?? Infinity, oldest + this.#span), newest + 1);
  }

  get start(): number {
    return this.end - this.#span;
  }

  /** Where a tick begins, on a canvas of this width. */
  xOf(tick: number, width: number): number {
    return ((tick - this.start) / this.#span) * width;
  }

  /** The tick at a share of the width. */
  tickAt(share: number): number {
    return Math.floor(this.start + share * this.#span);
  }

  scrollTo(end: number): void {
    this.#end = end > this.#playhead.newest ? undefined : end;
  }

  /** Scrolls as little as it takes to show the playhead. */
  reveal(): void {
    const { tick } = this.#playhead;
    if (tick < this.start) this.scrollTo(tick + this.#span);
    else if (tick + 1 > this.end) this.scrollTo(tick + 1);
  }

  /** Multiplies the span. The playhead keeps its place, or is brought to the nearer edge. */
  zoom(factor: number): void {
    const pivot = this.#playhead.tick + 1;
    const share = Math.min(Math.max((this.end - pivot) / this.#span, 0), 1);
    this.#span = Math.min(Math.max(this.#span * factor, MIN_SPAN_TICKS), this.#maxSpan);
    this.scrollTo(pivot + share * this.#span);
    this.reveal();
  }
}
