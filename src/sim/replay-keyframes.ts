import type { RunnerNode, SnapshotNode } from './runner';
import type { GameEvent } from './simulation';

/** As many snapshots as `simulate` keeps by default. */
const MAX_KEYFRAMES = 120;
const MIN_SPACING = 30;

/** Snapshots spread evenly over a replay. Each is taken when the runner first gets there. */
export class Keyframes<State, Input, Event extends GameEvent> {
  readonly #runner: RunnerNode<State, Input, Event>;
  readonly #spacing: number;
  readonly #snapshots: SnapshotNode[] = [];

  /** @param runner - At tick 0. */
  constructor(runner: RunnerNode<State, Input, Event>, ticks: number) {
    this.#runner = runner;
    this.#spacing = Math.max(MIN_SPACING, Math.ceil((ticks + 1) / MAX_KEYFRAMES));
    this.keep();
  }

  /** Call it after each step. */
  keep(): void {
    const isDue = this.#runner.tick === this.#snapshots.length * this.#spacing;
    if (isDue) this.#snapshots.push(this.#runner.save());
  }

  /** Leaves the runner as near to `tick` as it can be without a step, and not past it. */
  approach(tick: number): void {
    const nearest = this.#snapshots[Math.floor(tick / this.#spacing)] ?? this.#snapshots.at(-1)!;
    const now = this.#runner.tick;
    if (now > tick || now < nearest.tick) this.#runner.load(nearest);
  }
}
