import assert from 'node:assert/strict';
import { defer, finalize, tap } from 'rxjs';

/** Counts a scenario's work, and its open subscriptions. */
export function createTally(names) {
  const work = Object.fromEntries(names.map((name) => [name, 0]));
  let open = 0;
  return {
    work,
    /** An operator that counts each value as that work. */
    count: (name) => tap(() => work[name]++),
    /** An operator for a stream that must have ended by the time of `close`. */
    watch: (source) => defer(() => (open++, source)).pipe(finalize(() => open--)),
    close() {
      assert.equal(open, 0, `${open} subscriptions outlived disposal`);
      return work;
    },
  };
}

export const pick = (random, list) => list[random.int(0, list.length - 1)];
