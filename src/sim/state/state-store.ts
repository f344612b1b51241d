import type { ReadableTable } from '../../columns/table';

/**
 * Holds a running game's state, and saves and restores it. `Saved` is the store's own form of a
 * saved state.
 */
export interface StateStore<State, Saved = unknown> {
  /** The current state, to be read and kept. Plain data that has been read costs the next step a copy. */
  readonly state: State;
  /** The current state, for a caller that keeps no part of it past this tick. It costs no copy. */
  peek(): State;
  /** How many tables the state has. Null if only the game's hooks understand the state. */
  readonly tableCount: number | null;
  /** Replaces the state with the result of `step`. Saved states are not affected. */
  advance(step: (state: State) => State): void;
  /** Returns a value that the latest step has made, in a form that no later step changes. */
  detach<T extends object>(value: T): T;
  /** From now on keeps the very objects that steps return, so that a later change to one shows. */
  keepOriginals(): void;
  /**
   * Makes the previous poses of the state's tables equal the current ones, so that they are drawn
   * without blending.
   */
  holdStill(): void;

  /** @param reuse - A saved state that is no longer needed. The new one takes over its memory. */
  save(reuse?: Saved): Saved;
  load(saved: Saved): void;
  /** Returns the state as it was saved, for reading only. */
  read(saved: Saved): State;
  /** Like `read`, or by default `state`, but at no cost until the function is called, if it ever is. */
  readLater(saved?: Saved): () => State;
  /** The checksum of a saved state, or by default of the current state. */
  checksum(saved?: Saved): number;

  /** Converts a saved state to plain data, to be sent or compared. */
  toData(saved: Saved): unknown;
  /** Reverses `toData`. Throws if the data cannot be a state of this game. */
  fromData(data: unknown): Saved;

  /**
   * Converts the current state, or a view of it, to the plain data that a server sends.
   *
   * @param emptied - The tables to send without their rows and ids.
   */
  toSent(view: unknown, emptied?: readonly ReadableTable[]): unknown;
  /** Reverses `toSent`, on a client. */
  fromSent(data: unknown): Saved;
  /** Builds nothing more on what was sent so far. A client calls it when it joins another match. */
  forgetSent(): void;
  dispose(): void;
}
