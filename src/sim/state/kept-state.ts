import type { Tape } from './tape';

/**
 * The plain data of one tick, as a tree, a tape or both. A step returns a tree, and the next step
 * changes that tree in place unless somebody has read it. So a state that nobody reads is never copied,
 * and one that has been read never changes.
 */
export class KeptState<State> {
  /** Whether a snapshot or a reader may ask for the state after the next step has begun. */
  isWanted = false;
  /** Whether the tree has been handed out, so that it must stay as it is. */
  isLent = false;
  tape: Tape | undefined;
  #tree: State | undefined;

  constructor(tree: State) {
    this.#tree = tree;
  }

  get hasTree(): boolean {
    return this.#tree !== undefined;
  }

  /** The state, to be kept. Every reader gets the same tree, until `dropTree`. */
  read(): State {
    this.isLent = true;
    return (this.#tree ??= this.peek());
  }

  /** The state, for a caller that keeps no part of it. */
  peek(): State {
    return this.#tree !== undefined ? this.#tree : (this.tape!.unpack() as State);
  }

  /** Lets go of the tree. Any later reader needs the tape. */
  dropTree(): void {
    this.#tree = undefined;
    this.isLent = false;
  }
}
