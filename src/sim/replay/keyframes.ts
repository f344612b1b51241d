import type { GameEvent } from '../definition';
import { type SimulationRunner, RunnerSnapshot } from '../runner';
import { inputAt, type ReplayData } from './replay';

/** As many snapshots as `simulate` keeps by default. */
const MAX_KEYFRAMES = 120;
const MIN_SPACING = 30;

/** Snapshots spread evenly over a replay. Each is taken when the runner first gets there. */
export class Keyframes<State, Input, Event extends GameEvent> {
  readonly #runner: SimulationRunner<State, Input, Event>;
  readonly #replay: ReplayData;
  readonly #spacing: number;
  readonly #snapshots: RunnerSnapshot[] = [];

  /** @param runner - At tick 0. */
  constructor(runner: SimulationRunner<State, Input, Event>, replay: ReplayData) {
    this.#runner = runner;
    this.#replay = replay;
    this.#spacing = Math.max(MIN_SPACING, Math.ceil((replay.ticks + 1) / MAX_KEYFRAMES));
    this.keep();
  }

  /** Call it after each step. */
  keep(): void {
    const isDue = this.#runner.tick === this.#snapshots.length * this.#spacing;
    if (!isDue) return;
    const { around, saved } = this.#runner.save();
    const hitboxes = around.hitboxes?.keepOnly(this.#ticksSeenLater());
    this.#snapshots.push(new RunnerSnapshot(this.#runner, { ...around, hitboxes }, saved));
  }

  /** Leaves the runner as near to `tick` as it can be without a step, and not past it. */
  approach(tick: number): void {
    const nearest = this.#snapshots[Math.floor(tick / this.#spacing)] ?? this.#snapshots.at(-1)!;
    const now = this.#runner.tick;
    if (now > tick || now < nearest.tick) this.#runner.load(nearest);
  }

  /** The ticks that the replay's coming lags look back at. A keyframe needs no others' hitboxes. */
  #ticksSeenLater(): Set<number> {
    const { tick: now, pastHitboxTicks } = this.#runner;
    const last = Math.min(now + 1 + pastHitboxTicks, this.#replay.ticks);
    const seen = new Set<number>();
    for (let tick = now + 1; tick <= last; tick++) {
      // A lag that reaches further back meets the oldest hitboxes that the runner has by then.
      const oldest = Math.max(tick - 1 - pastHitboxTicks, 0);
      for (const input of inputAt(this.#replay, tick)) {
        if (input?.lag)
          seen.add(Math.max(input.lag.from, oldest)).add(Math.max(input.lag.to, oldest));
      }
    }
    return seen;
  }
}
