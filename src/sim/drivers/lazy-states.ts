import type { TickStates } from './match';

const READERS = /* @__PURE__ */ Symbol('readers');

interface WithReaders {
  readonly [READERS]: readonly [previous: () => unknown, current: () => unknown];
}

// All pairs share these getters. With getters of its own, each pair would get a hidden class of its own.
const PREVIOUS = {
  enumerable: true,
  get(this: WithReaders): unknown {
    return this[READERS][0]();
  },
};
const CURRENT = {
  enumerable: true,
  get(this: WithReaders): unknown {
    return this[READERS][1]();
  },
};

/**
 * A pair of states that are fetched only if they are read, since reading plain data costs a copy.
 * The pair is still a plain object, which can be spread, compared and traced.
 */
export function lazyStates<State>(
  tick: number,
  previous: () => State,
  current: () => State,
): TickStates<State> {
  // A reactive store's proxy wraps what it reads, which it may do only to a configurable property.
  const readers = { value: [previous, current], configurable: true };
  const states = Object.defineProperty({ tick }, READERS, readers);
  Object.defineProperty(states, 'previous', PREVIOUS);
  return Object.defineProperty(states, 'current', CURRENT) as TickStates<State>;
}
