import type { CommandOutcome } from '../commands';
import type { GameEvent, GameTypes } from '../definition';
import type { RunnerStepOptions } from './step-options';

/** A game stepped by hand, with no loop: for tests, tools and bots that look ahead. */
export interface Runner<
  State,
  Input,
  Event extends GameEvent = GameEvent,
  Types extends GameTypes = GameTypes,
> {
  /** How many ticks have run. */
  readonly tick: number;
  /** The current state, for reading only. Its tables change with the next `step` or `load`. */
  readonly state: State;
  /**
   * Runs one tick, and returns the events that it emitted.
   *
   * @param inputs - The inputs, by seat. A seat without an input is empty.
   */
  step(
    inputs?: readonly (Input | undefined)[],
    options?: RunnerStepOptions<Types>,
  ): readonly Event[];
  /** What became of each command that the latest `step` was given, in the same order. */
  readonly outcomes: readonly CommandOutcome[];
  /**
   * Saves the current tick.
   *
   * @param reuse - A snapshot that is no longer needed. The new snapshot takes over its memory.
   */
  save(reuse?: Snapshot): Snapshot;
  /**
   * Restores a snapshot that this runner saved, whether earlier or later than the current tick. A
   * snapshot can be loaded any number of times.
   */
  load(snapshot: Snapshot): void;
  /** A 32-bit hash of the state, the random generator and the occupied seats. */
  checksum(): number;
  /** Frees the state's tables, and calls the game's `dispose`. */
  dispose(): void;
}

/**
 * A saved run at one tick: the state, the random generator, the occupied seats and the hitboxes.
 */
export interface Snapshot {
  readonly tick: number;
}
