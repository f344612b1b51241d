import { TOLERANCE_MS } from './frame';
import type { FrameCounter } from './frame-counter';
import type { StepSettings } from './step-options';

/** The fixed step: frames' time in, ticks out. `fixedStep` and the loop both run on it. */
export class FixedTimestep {
  /** The time that the latest `feed` gave up. */
  dropped = 0;
  readonly #settings: StepSettings;
  readonly #ticks: FrameCounter;
  /** Time let in, and not yet made into ticks. */
  #pending = 0;
  /** Time kept out by `maxDelta`, to catch up on. */
  #backlog = 0;
  #reading = NaN;
  /** Clock time per unit of fed time, which undoes any scaling upstream. */
  #stretch = 1;

  /** @param ticks - Where each tick is counted. */
  constructor(settings: StepSettings, ticks: FrameCounter) {
    this.#settings = settings;
    this.#ticks = ticks;
  }

  get alpha(): number {
    return Math.min(1, Math.max(0, this.#pending / this.#settings.step));
  }

  /** Whether a whole step is waiting to be made into a tick. */
  get isDue(): boolean {
    return this.#pending >= this.#settings.step - TOLERANCE_MS;
  }

  /** Takes a frame's delta, and returns the time let in. */
  feed(delta: number, reading: number): number {
    if (delta && reading >= this.#reading) this.#stretch = (reading - this.#reading) / delta;
    this.#reading = reading;

    const offered = this.#backlog + delta;
    const admitted = this.#admit(offered);
    const dropping = this.#settings.stall === 'drop';
    this.#pending += admitted;
    this.#backlog = dropping ? 0 : offered - admitted;
    this.dropped = dropping ? offered - admitted : 0;
    return admitted;
  }

  /** Notes a frame in which no time may pass. */
  idle(reading: number): void {
    this.#reading = reading;
    this.dropped = 0;
  }

  /** Counts the next tick if it is due, and tells whether it was. */
  next(): boolean {
    if (!this.isDue) return false;
    this.#pending -= this.#settings.step;
    // Counting back from the reading means that a stall loses its oldest time.
    this.#count(this.#reading - Math.max(0, this.#pending + this.#backlog) * this.#stretch);
    return true;
  }

  /** Counts a tick that no time was fed for. */
  force(): void {
    this.#count(this.#reading || 0);
  }

  #count(timestamp: number): void {
    this.#ticks.step(this.#settings.step, Math.max(timestamp, this.#ticks.timestamp));
  }

  #admit(offered: number): number {
    const { maxDelta } = this.#settings;
    const pending = this.#pending;
    if (pending + offered <= maxDelta) return offered;

    // Ticks that were held back count towards the limit. Part of a step does not, so that a frame
    // within the limit never loses time.
    const room = Math.max(0, maxDelta - this.#wholeSteps(pending));
    if (offered <= room + TOLERANCE_MS) return offered;
    const overshoots = this.#wholeSteps(pending + room) > maxDelta + TOLERANCE_MS;
    return overshoots ? Math.max(0, maxDelta - pending) : room;
  }

  #wholeSteps(time: number): number {
    const { step } = this.#settings;
    return Math.floor((time + TOLERANCE_MS) / step) * step;
  }
}
