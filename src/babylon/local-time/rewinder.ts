import type { Lerp } from '../../time/operators';

/** How one kind of thing is read, led through its past and let go. */
export interface Rewinder<State> {
  readonly lerp: Lerp<State>;
  /** The state now. This is called after each step of the physics, also during a rewind. */
  read(): State;
  /** Called before each step in which the thing goes forward. */
  watch(): void;
  /** Called before each step of a rewind. Has that step take the thing to a past state. */
  lead(state: State): void;
  /** Lets the thing go on from a past state. */
  release(state: State): void;
}
