import { MAX_DEPTH } from '../../internal/data';
import { NetError } from '../transport';

/** As deep as a state may be, plus room for the message that wraps the state. */
export const MAX_NESTING = MAX_DEPTH + 8;

/** After a type byte: how many bytes hold a count, then the bytes or values that are counted. */
type Format = readonly [countBytes: number, fixedBytes: number, valuesEach: number];

/** MessagePack's formats, by type byte from 0xc0. A count with no values counts bytes. */
// prettier-ignore
const FORMATS: readonly Format[] = [
  [0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0],             // nil, unused, false, true
  [1, 0, 0], [2, 0, 0], [4, 0, 0],                        // bin
  [1, 1, 0], [2, 1, 0], [4, 1, 0],                        // ext
  [0, 4, 0], [0, 8, 0],                                   // float
  [0, 1, 0], [0, 2, 0], [0, 4, 0], [0, 8, 0],             // uint
  [0, 1, 0], [0, 2, 0], [0, 4, 0], [0, 8, 0],             // int
  [0, 2, 0], [0, 3, 0], [0, 5, 0], [0, 9, 0], [0, 17, 0], // fixext
  [1, 0, 0], [2, 0, 0], [4, 0, 0],                        // str
  [2, 0, 1], [4, 0, 1],                                   // array
  [2, 0, 2], [4, 0, 2],                                   // map
];

/**
 * Throws unless the bytes hold one value, not too deep, with all that its headers promise. The
 * library's decoder has no depth limit, and allocates an array as soon as it has read the length.
 */
export function checkFraming(bytes: Uint8Array): void {
  if (skipValues(bytes, 0, 1, 0) < bytes.length) {
    throw new NetError('malformed', 'a message has bytes past its end');
  }
}

/** Skips that many values from the offset `at`, and returns the offset after the last. */
function skipValues(bytes: Uint8Array, at: number, values: number, depth: number): number {
  if (depth > MAX_NESTING) {
    throw new NetError('limit', `a message is nested more than ${MAX_NESTING} deep`);
  }
  for (; values > 0 && at < bytes.length; values--) {
    const type = bytes[at++]!;
    if (type < 0x80 || type >= 0xe0) continue;
    if (type < 0x90) at = skipValues(bytes, at, 2 * (type - 0x80), depth + 1);
    else if (type < 0xa0) at = skipValues(bytes, at, type - 0x90, depth + 1);
    else if (type < 0xc0) at += type - 0xa0;
    else {
      const [countBytes, fixedBytes, valuesEach] = FORMATS[type - 0xc0]!;
      let count = 0;
      for (let i = 0; i < countBytes; i++) count = count * 256 + (bytes[at++] ?? 0);
      if (valuesEach) at = skipValues(bytes, at, count * valuesEach, depth + 1);
      else at += fixedBytes + count;
    }
  }
  if (values > 0 || at > bytes.length) throw new NetError('malformed', 'a message is cut short');
  return at;
}
