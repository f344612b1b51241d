import { fail } from '../../internal/validate';
import { type Fixed, ONE, requireFixed, ZERO } from '../fixed';
import { Pcg32, type RandomState, seededState } from './pcg32';

const UINT32_RANGE = 2 ** 32;
const SAFE_INTEGER_RANGE = 2 ** 53;

/** A seeded sequence of random numbers that is the same in every engine. Not for secrets. */
export interface Random {
  /** A copy of the generator's place in its sequence, as plain data, for {@link restoreRandom}. */
  readonly state: RandomState;
  /** A whole number from 0 to 2³² − 1. */
  uint32(): number;
  /** A whole number from `min` to `max`, both included, each as likely as any other. */
  int(min: number, max: number): number;
  /** A multiple of 2⁻³² from 0 up to, but not including, 1. */
  float(): number;
  /**
   * A fixed-point value from `min` (0 by default) up to, but not including, `max` (1 by default).
   * If the two are equal, the result is `min`.
   */
  fixed(min?: Fixed, max?: Fixed): Fixed;
}

class Pcg32Random extends Pcg32 implements Random {
  int(min: number, max: number): number {
    if (!Number.isSafeInteger(min)) fail('random.int', 'min', 'a whole number', min);
    if (!(Number.isSafeInteger(max) && max >= min && max - min < SAFE_INTEGER_RANGE)) {
      fail('random.int', 'max', `a whole number from min (${min}) to min + 2^53 - 1`, max);
    }
    return min + this.#below(max - min + 1);
  }

  float(): number {
    return this.uint32() / UINT32_RANGE;
  }

  fixed(min: Fixed = ZERO, max: Fixed = ONE): Fixed {
    requireFixed('random.fixed', 'min', min);
    requireFixed('random.fixed', 'max', max);
    if (max < min) fail('random.fixed', 'max', `at least min (${min / ONE})`, max / ONE);
    return (min + this.#below(Math.max(max - min, 1))) as Fixed;
  }

  /**
   * Draws a whole number below `count`. The lowest draws are rejected, so that the rest divide
   * evenly among the results.
   */
  #below(count: number): number {
    const wide = count > UINT32_RANGE;
    const rejected = (wide ? SAFE_INTEGER_RANGE : UINT32_RANGE) % count;
    for (;;) {
      const draw = wide ? (this.uint32() >>> 11) * UINT32_RANGE + this.uint32() : this.uint32();
      if (draw >= rejected) return draw % count;
    }
  }
}

/**
 * Starts a PCG32 sequence.
 *
 * ```ts
 * const random = createRandom(42);
 * const roll = random.int(1, 6);
 * ```
 *
 * @param seed - A whole number from 0 to 2⁵³ − 1.
 * @param stream - Picks one of the seed's sequences; a whole number in the same range.
 */
export function createRandom(seed: number, stream: number = 0): Random {
  requireSeed('seed', seed);
  requireSeed('stream', stream);
  return new Pcg32Random(seededState(seed, stream));
}

/**
 * Continues a sequence from a saved `state`, which is left unchanged. Restoring is cheap enough to
 * do on every tick.
 *
 * ```ts
 * const random = restoreRandom(game.random);
 * const damage = random.int(5, 10);
 * return { health: game.health - damage, random: random.state };
 * ```
 */
export function restoreRandom(state: RandomState): Random {
  requireState(state);
  return new Pcg32Random(state);
}

function requireSeed(name: string, value: number): void {
  if (!(Number.isSafeInteger(value) && value >= 0)) {
    fail('createRandom', name, 'a whole number from 0 to 2^53 - 1', value);
  }
}

function requireState(state: unknown): void {
  const call = 'restoreRandom';
  if (!Array.isArray(state)) fail(call, 'state', 'the array that random.state gave', state);
  if (state.length !== 4) fail(call, 'state.length', '4', state.length);
  for (let i = 0; i < 4; i++) {
    const word: unknown = state[i];
    if (typeof word !== 'number' || word >>> 0 !== word) {
      fail(call, `state[${i}]`, 'a whole number from 0 to 2^32 - 1', word);
    }
  }
  // An even increment shortens the period, and all zeros would make `int` reject draws for ever.
  if (state[3] % 2 === 0) fail(call, 'state[3]', 'odd, as in every random.state', state[3]);
}
