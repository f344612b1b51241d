import type { RollbackSettings } from './rollback-settings';

/** A guest's speed is judged over windows of at least this long. */
const WINDOW_MS = 1000;
/** A window is slow below this share of the host's speed. A peer that is ahead brakes to 0.9. */
const SLOW_SHARE = 0.85;
/** How many slow windows in a row make a guest slow, and how many good windows clear it. */
const WINDOWS_TO_SWITCH = 3;
/** A peer with this many frames a second never counts as slow for the size of its frames. */
const ENOUGH_FPS = 10;

/** A count of a loop's ticks, stalls included, and the peer's own clock at that count. */
export interface SpeedSample {
  readonly ticks: number;
  readonly time: number;
}

/** Counts the loop's ticks that a peer could have used, had it had the others' inputs. */
export class TickCounter {
  ticks = 0;
  readonly #maxTicksInFrame: number;
  #ticksInFrame = 0;

  constructor({ rollbackTicks, inputDelayTicks, step }: RollbackSettings) {
    // No input arrives within a frame, so the rest of a very long frame's ticks are stalls.
    this.#maxTicksInFrame = Math.max(rollbackTicks + inputDelayTicks, 1000 / step / ENOUGH_FPS);
  }

  startFrame(): void {
    this.#ticksInFrame = 0;
  }

  count(): void {
    if (this.#ticksInFrame++ < this.#maxTicksInFrame) this.ticks++;
  }
}

/**
 * Detects a guest whose loop runs too slowly to play. Each loop is timed by its own clock, so a
 * slow link does not count, and one long freeze spoils only one window.
 */
export class SpeedCheck {
  isSlow = false;
  #start: { readonly guest: SpeedSample; readonly host: SpeedSample } | undefined;
  /** How many windows in a row have disagreed with `isSlow`. */
  #streak = 0;

  /** @param step - The length of a tick in milliseconds. */
  constructor(private readonly step: number) {}

  /** Drops the present window, in which the guest was not trying to run. */
  skip(): void {
    this.#start = undefined;
  }

  measure(guest: SpeedSample, host: SpeedSample): void {
    const start = (this.#start ??= { guest, host });
    const duration = guest.time - start.guest.time;
    if (duration < WINDOW_MS) return;
    const hostRate = (host.ticks - start.host.ticks) / Math.max(host.time - start.host.time, 1);
    const expected = duration * Math.min(hostRate, 1 / this.step);
    // A window may end just short of a tick.
    const wasSlow = guest.ticks - start.guest.ticks + 1 < SLOW_SHARE * expected;
    this.#start = { guest, host };
    this.#streak = wasSlow === this.isSlow ? 0 : this.#streak + 1;
    if (this.#streak === WINDOWS_TO_SWITCH) [this.isSlow, this.#streak] = [wasSlow, 0];
  }
}
