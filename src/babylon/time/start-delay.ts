import type { Subscription } from 'rxjs';
import { intercept } from '../../internal/util';
import { handOver } from './time-binding';

/** The part of a Babylon particle system that delays its start. */
export interface Startable {
  startDelay: number;
  start: (delay?: number) => void;
}

/** Counts a particle system's delayed starts in the deltas given to `advance`, not in wall time. */
export class StartDelay {
  readonly #system: Startable;
  readonly #startNow: () => void;
  readonly #pending = new Set<{ leftMs: number }>();
  /** The state of the wall-clock timers that Babylon had set for a system before `adopt`. */
  #wallTimers: 'none' | 'waiting' | 'ignored' = 'none';

  constructor(system: Startable, binding: Subscription) {
    this.#system = system;
    this.#startNow = system.start.bind(system, 0);
    binding.add(intercept(system, 'start', (start, delay) => this.#start(start, delay)));
    binding.add(() => {
      if (this.#wallTimers === 'waiting') return;
      for (const { leftMs } of this.#pending) handOver(() => system.start(leftMs));
    });
  }

  /** Takes over the `startDelay` of a sub-emitter, which Babylon has just started. */
  adopt(): void {
    this.#wallTimers = 'waiting';
    this.#pending.add({ leftMs: this.#system.startDelay });
  }

  /** If a delay ends within `deltaMs`, starts the system and returns the time that is left over. */
  advance(deltaMs: number): number | undefined {
    if (!this.#pending.size) return undefined;
    let overMs: number | undefined;
    // An observer of the start may ask for another, which counts from the next frame.
    for (const delay of Array.from(this.#pending)) {
      delay.leftMs -= deltaMs;
      if (delay.leftMs > 0 || !this.#pending.delete(delay)) continue;
      overMs = -delay.leftMs;
      this.#startNow();
    }
    return overMs;
  }

  /** Drops the delayed starts, which the end of the binding would otherwise hand to wall time. */
  cancel(): void {
    this.#pending.clear();
  }

  #start(start: Startable['start'], delay = this.#system.startDelay): void {
    if (delay === 0 && this.#wallTimers !== 'none') {
      this.#wallTimers = 'ignored';
      return;
    }
    if (!(delay > 0)) return start(delay);
    // Babylon's `start` checks the system and may refuse, so it runs in full, less its timer.
    const timers = globalThis as { setTimeout: (callback: () => void, ms?: number) => unknown };
    const restore = intercept(timers, 'setTimeout', (setTimer, callback, ms, ...rest) =>
      ms === delay ? void this.#pending.add({ leftMs: delay }) : setTimer(callback, ms, ...rest),
    );
    try {
      start(delay);
    } finally {
      restore();
    }
  }
}
