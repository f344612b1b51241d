import type { RollbackSettings } from './rollback-options';

/** A guest's speed is judged over windows of at least this long. */
const WINDOW_MS = 1000;
/** A window is slow below this share of the host's speed. A peer that is ahead brakes to 0.9. */
const SLOW_SHARE = 0.85;
/** How many slow windows in a row make a guest slow, and how many good ones clear it. */
const WINDOWS = 3;
/** A peer with this many frames a second never counts as slow for the size of its frames. */
const ENOUGH_FPS = 10;

/** A count of a loop's ticks, stalls included, and the peer's own clock at that count. */
export type Reading = readonly [ticks: number, time: number];

/** Counts the loop's ticks that a peer could have used, had it had the others' inputs. */
export class TickCounter {
  ticks = 0;
  readonly #mostInFrame: number;
  #inFrame = 0;

  constructor({ rollbackTicks, inputDelayTicks, step }: RollbackSettings) {
    // No input arrives within a frame, so the rest of a very long frame's ticks are stalls.
    this.#mostInFrame = Math.max(rollbackTicks + inputDelayTicks, 1000 / step / ENOUGH_FPS);
  }

  startFrame(): void {
    this.#inFrame = 0;
  }

  count(): void {
    if (this.#inFrame++ < this.#mostInFrame) this.ticks++;
  }
}

/**
 * Tells whether a guest's loop runs too slowly to play. Each loop is timed by its own clock, so a
 * slow link does not count, and one long freeze spoils only one window.
 */
export class SpeedCheck {
  isSlow = false;
  #start: { readonly guest: Reading; readonly host: Reading } | undefined;
  /** How many windows in a row have spoken against `isSlow`. */
  #streak = 0;

  /** @param step - The length of a tick in milliseconds. */
  constructor(private readonly step: number) {}

  /** Drops the present window, in which the guest was not trying to run. */
  skip(): void {
    this.#start = undefined;
  }

  measure(guest: Reading, host: Reading): void {
    const start = (this.#start ??= { guest, host });
    const duration = guest[1] - start.guest[1];
    if (duration < WINDOW_MS) return;
    const hostRate = (host[0] - start.host[0]) / Math.max(host[1] - start.host[1], 1);
    const expected = duration * Math.min(hostRate, 1 / this.step);
    // A window may end just short of a tick.
    const wasSlow = guest[0] - start.guest[0] + 1 < SLOW_SHARE * expected;
    this.#start = { guest, host };
    this.#streak = wasSlow === this.isSlow ? 0 : this.#streak + 1;
    if (this.#streak === WINDOWS) [this.isSlow, this.#streak] = [wasSlow, 0];
  }
}
