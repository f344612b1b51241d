import {
  fromJsonValue,
  isPlainArray,
  isPlainObject,
  pathStep,
  toJsonValue,
} from '../../internal/data';
import { hashTree } from '../../math/hash';
import type { PackedData } from '../input';

// Replays and saves hold packed data, so these limits may rise but never fall.
export const MAX_COMMAND_BYTES = 2048;
export const MAX_SERVER_COMMAND_BYTES = 16_384;
export const MAX_PROFILE_BYTES = 2048;
export const MAX_SETTINGS_BYTES = 16_384;
/** The rules put the data into the state, whose own depth is limited. */
const MAX_DATA_DEPTH = 16;

const CALL = 'packData';

/**
 * Packs plain data as the JSON of `toJsonValue`. Throws a `TypeError` if the data is too large, or
 * could not be part of a state. The error's message starts with `name`, and names no call.
 */
export function packData(name: string, data: unknown, maxBytes: number): PackedData {
  requireModest(name, data, maxBytes);
  let text: string;
  try {
    if (data !== undefined) hashTree(CALL, name, data);
    text = JSON.stringify(toJsonValue(CALL, name, data));
  } catch (error) {
    throw new TypeError((error as Error).message.replace(`${CALL}: `, ''), { cause: error });
  }
  if (new TextEncoder().encode(text).length > maxBytes) throw tooLarge(name, maxBytes);
  return text;
}

/** Makes a new copy of the data. The text must be from `packData`, or pass `findPackedFault`. */
export function unpackData(text: PackedData): unknown {
  return fromJsonValue(JSON.parse(text));
}

/** Says why text from a file or another machine is not what `packData` writes, if it is not. */
export function findPackedFault(name: string, text: unknown, maxBytes: number): string | undefined {
  const damaged = `${name} is damaged`;
  if (typeof text !== 'string') return damaged;
  if (text.length > maxBytes) return tooLarge(name, maxBytes).message;
  let data: unknown;
  try {
    data = unpackData(text);
  } catch {
    return damaged;
  }
  try {
    return packData(name, data, maxBytes) === text ? undefined : damaged;
  } catch (error) {
    return (error as Error).message;
  }
}

/** Refuses huge, deep and circular data before anything walks the whole of it. */
function requireModest(name: string, data: unknown, maxBytes: number): void {
  let bytesLeft = maxBytes;
  const visit = (value: unknown, path: string, depth: number): void => {
    if (typeof value === 'string' || isPlainArray(value)) bytesLeft -= value.length;
    else bytesLeft -= ArrayBuffer.isView(value) ? value.byteLength : 1;
    if (bytesLeft < 0) throw tooLarge(name, maxBytes);
    const isArray = isPlainArray(value);
    if (!isArray && !isPlainObject(value)) return;
    if (depth === MAX_DATA_DEPTH)
      throw new TypeError(`${name} is over ${MAX_DATA_DEPTH} levels deep. It may hold itself`);
    for (const [key, part] of Object.entries(value)) {
      // `Object.assign` in the rules would take this field for a prototype.
      if (key === '__proto__') throw new TypeError(`${path} has a field named __proto__`);
      visit(part, path + pathStep(isArray ? Number(key) : key), depth + 1);
    }
  };
  visit(data, name, 0);
}

function tooLarge(name: string, maxBytes: number): TypeError {
  return new TypeError(`${name} is too large: the limit is ${maxBytes} bytes`);
}
