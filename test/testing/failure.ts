import { expect } from 'vitest';

/** The error that a call must throw. */
export function failureOf(call: () => unknown): Error {
  try {
    call();
  } catch (error) {
    return error as Error;
  }
  return expect.unreachable('the call passed');
}
