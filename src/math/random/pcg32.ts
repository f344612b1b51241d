const UINT32_RANGE = 2 ** 32;

// The 64-bit multiplier, 6364136223846793005.
const MULTIPLIER_HIGH = 0x5851f42d;
const MULTIPLIER_LOW = 0x4c957f2d;

/** A generator's place in its sequence: four unsigned 32-bit integers, to be saved as they are. */
export type RandomState = readonly [number, number, number, number];

/** The upper 32 bits of the 64-bit product of two unsigned words. */
function upperProduct(a: number, b: number): number {
  const lower = Math.floor(((a & 0xffff) * b) / 0x10000);
  return Math.floor(((a >>> 16) * b + lower) / 0x10000);
}

/**
 * Melissa O'Neill's PCG32 (XSH RR). Its 64-bit position and increment are each kept as two unsigned
 * words, high then low, since BigInt would allocate on every draw.
 */
export class Pcg32 {
  #high: number;
  #low: number;
  readonly #incrementHigh: number;
  readonly #incrementLow: number;

  constructor(state: RandomState) {
    this.#high = state[0];
    this.#low = state[1];
    this.#incrementHigh = state[2];
    this.#incrementLow = state[3];
  }

  get state(): RandomState {
    return [this.#high, this.#low, this.#incrementHigh, this.#incrementLow];
  }

  uint32(): number {
    const high = this.#high;
    const low = this.#low;

    // position = position * multiplier + increment
    const lowSum = (Math.imul(low, MULTIPLIER_LOW) >>> 0) + this.#incrementLow;
    const carry = upperProduct(low, MULTIPLIER_LOW) + Math.floor(lowSum / UINT32_RANGE);
    const crossed = Math.imul(high, MULTIPLIER_LOW) + Math.imul(low, MULTIPLIER_HIGH);
    this.#low = lowSum >>> 0;
    this.#high = (crossed + carry + this.#incrementHigh) >>> 0;

    // Bits 27 to 58 of `old ^ (old >> 18)`, rotated right by the old position's top five bits.
    const mixedHigh = high ^ (high >>> 18);
    const mixedLow = low ^ ((high << 14) | (low >>> 18));
    const word = (mixedHigh << 5) | (mixedLow >>> 27);
    const rotation = high >>> 27;
    return ((word >>> rotation) | (word << -rotation)) >>> 0;
  }
}

/**
 * The first state of a sequence, seeded as in the reference implementation: increment + seed,
 * advanced by one step.
 */
export function seededState(seed: number, stream: number): RandomState {
  const increment = 2n * BigInt(stream) + 1n;
  const generator = new Pcg32([...toWords(increment + BigInt(seed)), ...toWords(increment)]);
  generator.uint32();
  return generator.state;
}

function toWords(value: bigint): [high: number, low: number] {
  return [Number(value >> 32n), Number(value & 0xffffffffn)];
}
