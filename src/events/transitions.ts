import { describe, fail, requireObject, requireOneOf } from '../internal/validate';

/** For each state, the states that may follow it. */
export type Transitions<State extends string> = Readonly<Record<State, readonly NoInfer<State>[]>>;

/** A checked copy of a machine's transitions. */
export class TransitionTable<State extends string> {
  readonly #next = new Map<State, readonly State[]>();
  readonly #states: readonly State[];

  constructor(call: string, transitions: Transitions<State>) {
    requireObject(call, 'transitions', transitions);
    this.#states = Object.keys(transitions) as State[];
    for (const state of this.#states) {
      const [name, next] = [`transitions.${state}`, transitions[state]];
      if (!Array.isArray(next)) fail(call, name, 'an array of states', next);
      this.#next.set(state, this.read(call, name, next));
    }
  }

  /** Checks one state or several, and gives them as a list. */
  read(call: string, name: string, states: State | readonly State[]): readonly State[] {
    const list = [states].flat() as State[];
    for (const state of list) this.require(call, name, state);
    return list;
  }

  require(call: string, name: string, state: State): void {
    requireOneOf(call, name, state, this.#states);
  }

  allows(from: State, to: State): boolean {
    return this.#next.get(from)!.includes(to);
  }

  refusal(call: string, from: State, to: State): Error {
    const choices = this.#next.get(from)!.map(describe).join(', ') || 'no state';
    return new Error(`${call}: ${describe(from)} leads to ${choices}, not to ${describe(to)}`);
  }
}
