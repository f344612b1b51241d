import assert from 'node:assert/strict';
import { hashData } from 'tickstream/math';

/** How many ticks a state is remembered for. */
const MEMORY = 2048;

/** Checks that all who report a tick's state report the same one, in a fixed amount of memory. */
export function createAgreement() {
  const ticks = new Float64Array(MEMORY).fill(-1);
  const hashes = new Float64Array(MEMORY);
  return {
    /** Gives whether there was an earlier report to compare it with. */
    report(tick, state) {
      const [slot, hash] = [tick % MEMORY, hashData(state)];
      const isKnown = ticks[slot] === tick;
      if (isKnown) assert.equal(hash, hashes[slot], `two states differ at tick ${tick}`);
      [ticks[slot], hashes[slot]] = [tick, hash];
      return isKnown;
    },
  };
}
