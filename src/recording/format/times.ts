// A time must come back to the last bit, and an hour has half a million of them. So a time is
// written as the microseconds since the latest frame. If that is not exact, `~` and the number of
// floats between that guess and the time follow. A time that neither form fits is `=` and a decimal.
//
//     latest frame   time                  word
//     1000           1016.7                cvw
//     1000           1016.6999999880791    cvw~-28uk
import { RADIX } from './grammar';

const float = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

export function writeTime(time: number, latestFrame: number): string {
  const micros = Math.round(time * 1000);
  const guess = micros / 1000;
  const elapsed = micros - Math.round(latestFrame * 1000);
  const word = elapsed.toString(RADIX);
  if (Number.isSafeInteger(elapsed)) {
    if (Object.is(guess, time) && !Object.is(time, -0)) return word;
    const spacing = spacingAt(guess);
    const floats = (time - guess) / spacing;
    if (floats && Number.isSafeInteger(floats) && guess + floats * spacing === time) {
      return `${word}~${floats.toString(RADIX)}`;
    }
  }
  return `=${Object.is(time, -0) ? '-0' : time}`;
}

/** Reverses `writeTime`. Gives NaN for a word that is no time. */
export function readTime(word: string, latestFrame: number): number {
  if (word.startsWith('=')) return Number(word.slice(1) || NaN);
  const [, elapsed = '', floats] = /^(-?[\da-z]+)(?:~(-?[\da-z]+))?$/.exec(word) ?? [];
  const guess = (Math.round(latestFrame * 1000) + parseInt(elapsed, RADIX)) / 1000;
  return floats ? guess + parseInt(floats, RADIX) * spacingAt(guess) : guess;
}

/** The distance between the floats that have this number's exponent. */
function spacingAt(value: number): number {
  float.setFloat64(0, value);
  // Without its sign and its fraction, a float is a power of two.
  float.setUint32(0, float.getUint32(0) & 0x7ff0_0000);
  float.setUint32(4, 0);
  return float.getFloat64(0) * Number.EPSILON;
}
