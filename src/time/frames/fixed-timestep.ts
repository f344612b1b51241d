import { fail, requireObject, requireOneOf, requirePositive } from '../../internal/validate';
import { TOLERANCE_MS } from './frame';
import type { FrameCounter } from './frame-counter';

/** The length of a fixed step, and what happens in a stall. */
export interface StepOptions {
  /** Ticks a second, at most 100,000; 60 by default. */
  hz?: number;
  /** A tick's length in milliseconds, in place of `hz`. */
  step?: number;
  /**
   * The most time simulated in one frame, so that a slow frame cannot cause a slower one. The
   * default is 250 ms, or two steps if that is more. It must be at least one step.
   */
  maxDelta?: number;
  /** Whether time beyond `maxDelta` is given up (default) or worked off over later frames. */
  stall?: 'drop' | 'catch-up';
}

export type StepSettings = Required<Omit<StepOptions, 'hz'>>;

/** Keeps a step ten times longer than the tolerance within which it falls due. */
const MAX_HZ = 100_000;

/** Checks the options, and fills in their defaults. */
export function readStepOptions(call: string, options: StepOptions): StepSettings {
  requireObject(call, 'options', options);
  if (options.hz !== undefined && options.step !== undefined) {
    fail(call, 'step', `left out when hz (${options.hz}) is given`, options.step);
  }
  const { hz = 60, stall = 'drop' } = options;
  requirePositive(call, 'hz', hz);
  if (hz > MAX_HZ) fail(call, 'hz', `at most ${MAX_HZ}`, hz);

  const { step = 1000 / hz } = options;
  requirePositive(call, 'step', step);
  if (step < 1000 / MAX_HZ) fail(call, 'step', `at least ${1000 / MAX_HZ}`, step);

  const { maxDelta = Math.max(250, 2 * step) } = options;
  if (!(typeof maxDelta === 'number' && maxDelta >= step - TOLERANCE_MS)) {
    fail(call, 'maxDelta', `at least one step (${step})`, maxDelta);
  }
  requireOneOf(call, 'stall', stall, ['drop', 'catch-up']);
  return { step, maxDelta, stall };
}

/**
 * Accumulates frames' deltas, and cuts them into equal ticks. `fixedStep` and the loop both use
 * this.
 */
export class FixedTimestep {
  /** The time that the latest `feed` gave up. */
  dropped = 0;
  readonly #settings: StepSettings;
  readonly #ticks: FrameCounter;
  /** Time that has been admitted, and not yet made into ticks. */
  #pending = 0;
  /** Time that `maxDelta` has kept out, and that later frames catch up on. */
  #backlog = 0;
  #reading = NaN;
  /** Clock time for each unit of fed time. Ticks' timestamps use it to undo any scaling upstream. */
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

  /** Takes a frame's delta, and returns the part of it that is admitted. */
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

  /** Counts the next tick if one is due, and returns whether one was. */
  next(): boolean {
    if (!this.isDue) return false;
    this.#pending -= this.#settings.step;
    // Counting back from the reading means that a stall loses its oldest time.
    this.#count(this.#reading - Math.max(0, this.#pending + this.#backlog) * this.#stretch);
    return true;
  }

  /** Counts a tick that is not due, as `loop.advance` needs. */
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
