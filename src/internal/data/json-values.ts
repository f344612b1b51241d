// Plain data as JSON that any tool may reformat. Arrays, strings, booleans, null and ordinary
// numbers stand for themselves. Every other value is an object with one key:
//
//     { x: 1, y: 2 }         {"fields":["x",1,"y",2]}
//     Uint8Array.of(1, 2)    {"Uint8Array":"AQI="}
//     -Infinity              {"special":"-Infinity"}
//
// Fields are a list because the rules can see their order, and a formatter may sort an object's
// keys.
import { describe } from '../validate';
import { MAX_DEPTH, notDataError, pathOf } from './data-error';
import { isPlainArray, isPlainObject, objectOf } from './plain-data';
import { bytesOf, TYPED_KINDS, typedArrayKind, typedArrayOf } from './typed-arrays';

const SPECIALS = /* @__PURE__ */ new Map<unknown, unknown>([
  ['undefined', undefined],
  ['-0', -0],
  ['NaN', NaN],
  ['Infinity', Infinity],
  ['-Infinity', -Infinity],
]);

/** A table's data adds a few levels to the deepest state. */
const MAX_SAVED_DEPTH = MAX_DEPTH + 8;

/** How many bytes go to `String.fromCharCode` at once. Engines limit a call's arguments. */
const CHUNK_BYTES = 8192;

/** Converts plain data for `JSON.stringify`. Any other value is an error that names its path. */
export function toJsonValue(call: string, root: string, data: unknown): unknown {
  const keys: (string | number)[] = [];
  const convertPart = (key: string | number, part: unknown): unknown => {
    keys.push(key);
    const json = convert(part);
    keys.pop();
    return json;
  };
  const convert = (value: unknown): unknown => {
    if (typeof value === 'string' || typeof value === 'boolean' || value === null) return value;
    if (Object.is(value, -0)) return { special: '-0' };
    if (Number.isFinite(value)) return value;
    if (typeof value === 'number' || value === undefined) return { special: String(value) };
    if (keys.length > MAX_SAVED_DEPTH)
      throw new TypeError(`${call}: ${root} is over ${MAX_DEPTH} levels deep. It may hold itself`);
    if (isPlainArray(value)) return Array.from(value, (item, index) => convertPart(index, item));
    if (isPlainObject(value))
      return { fields: Object.keys(value).flatMap((key) => [key, convertPart(key, value[key])]) };
    const kind = typedArrayKind(value);
    if (!kind) throw notDataError(call, pathOf(root, keys), value);
    return { [kind]: toBase64(bytesOf(value as ArrayBufferView)) };
  };
  return convert(data);
}

/** Reverses `toJsonValue`. Throws if that cannot have written the value. */
export function fromJsonValue(json: unknown, depth = 0): unknown {
  if (typeof json !== 'object' || !json) return json;
  if (depth > MAX_SAVED_DEPTH + 1) throw new TypeError('a value is nested too deeply');
  if (Array.isArray(json)) return json.map((item) => fromJsonValue(item, depth + 1));

  const entries: [string, unknown][] = Object.entries(json);
  const [tag, content] = entries.length === 1 ? entries[0]! : [];
  if (tag === 'special' && SPECIALS.has(content)) return SPECIALS.get(content);
  if (tag === 'fields' && Array.isArray(content) && content.length % 2 === 0) {
    const keys = content.filter((_, index) => index % 2 === 0) as unknown[];
    const values = keys.map((_, index) => fromJsonValue(content[2 * index + 1], depth + 1));
    if (keys.every((key) => typeof key === 'string')) return objectOf(keys, values);
  }
  const isTyped = tag !== undefined && TYPED_KINDS.includes(tag) && typeof content === 'string';
  const array = isTyped && typedArrayOf(tag, fromBase64(content).buffer);
  if (array) return array;
  throw new TypeError(`a value with the key ${describe(entries[0]?.[0])} cannot be read`);
}

function toBase64(bytes: Uint8Array): string {
  let binary = '';
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES)
    binary += String.fromCharCode(...bytes.subarray(at, at + CHUNK_BYTES));
  return btoa(binary);
}

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}
