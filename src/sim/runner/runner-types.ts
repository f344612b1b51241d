import type { GameEvent } from '../definition';

/** All of a run at one tick: the state, the generator, who is seated and the hitboxes. */
export interface Snapshot {
  readonly tick: number;
}

/** A game stepped by hand, with no loop: for tests, tools and bots that look ahead. */
export interface Runner<State, Input, Event extends GameEvent = GameEvent> {
  /** How many ticks have run. */
  readonly tick: number;
  /** For reading. Its tables change with the next `step` or `load`. */
  readonly state: State;
  /**
   * Runs one tick, and returns the events that it emitted.
   *
   * @param inputs - By seat. A seat without one is empty.
   */
  step(inputs?: readonly (Input | undefined)[]): readonly Event[];
  /** @param reuse - A snapshot that is no longer needed. Its memory is taken over. */
  save(reuse?: Snapshot): Snapshot;
  /** Goes back, or forward, to a snapshot of this runner's. It can be loaded any number of times. */
  load(snapshot: Snapshot): void;
  /** A 32-bit hash of the state, the generator and who is seated. */
  checksum(): number;
  /** Frees the state's tables, and calls the game's `dispose`. */
  dispose(): void;
}

export interface RunnerOptions {
  /** A whole number from 0 up, for `create` and the generator; 0 by default. */
  seed?: number;
}
