import { ExtData, type ExtensionCodecType } from '@msgpack/msgpack';
import {
  bytesOf,
  DataError,
  findSymbolKey,
  isPlainArray,
  isPlainObject,
  notDataError,
  objectOf,
  pathOf,
  startsWithDigit,
  symbolKeyError,
  TYPED_KINDS,
  typedArrayKind,
  typedArrayOf,
} from '../../internal/data';
import { NetError } from '../transport';
import { MAX_NESTING } from './codec-framing';

// Values that the MessagePack library would change or refuse travel in another form. Typed arrays,
// -0 and `undefined` fields become extensions. Unsafe text becomes an escape character and its
// JSON.

const UNDEFINED_FIELD = 126;
const MINUS_ZERO = 127;
const ESCAPE = '\x01';
/**
 * Matches text that starts with the escape character or a byte order mark, the key `__proto__`,
 * which the library refuses, and text with a lone surrogate.
 */
// oxlint-disable-next-line no-control-regex
const NEEDS_ESCAPE = /^[\x01\ufeff]|^__proto__$|\p{Surrogate}/u;

const needsEscape = (text: string): boolean => NEEDS_ESCAPE.test(text);
const isEscaped = (text: string): boolean => text[0] === ESCAPE;
const escapeText = (text: string): string => ESCAPE + JSON.stringify(text);
const writeText = (text: string): string => (needsEscape(text) ? escapeText(text) : text);

function readText(text: string): string {
  if (!isEscaped(text)) return text;
  if (text[1] !== '"') throw badContent('a mark with no text');
  return JSON.parse(text.slice(1)) as string;
}

/** Escapes keys that look like array indexes, so that `objectOf` builds their objects. */
export function readKey(key: unknown): string {
  if (typeof key !== 'string') throw badContent('a key that is not a string');
  return startsWithDigit(key) ? escapeText(key) : key;
}

/** Replaces the library's extension codec, which would decode dates. */
export const extensionCodec: ExtensionCodecType<undefined> = {
  tryToEncode: (value) => (value instanceof ExtData ? value : null),
  decode: (data, type) => new ExtData(type, data),
};

/**
 * Converts plain data to the form that the library encodes. Only the parts that change are copied.
 */
export function toWire(value: unknown, path: (string | number)[] = []): unknown {
  if (typeof value === 'number' && !Number.isNaN(value)) {
    return Object.is(value, -0) ? new ExtData(MINUS_ZERO, new Uint8Array()) : value;
  }
  if (typeof value === 'string') return writeText(value);
  if (typeof value === 'boolean' || value === null) return value;
  if (isPlainArray(value)) return partsToWire(value, undefined, path);
  if (isPlainObject(value)) {
    const symbol = findSymbolKey(value);
    if (symbol) throw symbolKeyError('encode', pathOf('value', path), symbol);
    const keys = Object.keys(value);
    const parts = Object.values(value);
    const wire = partsToWire(parts, keys, path);
    return wire === parts && !keys.some(needsEscape) ? value : objectOf(keys.map(writeText), wire);
  }
  const kind = typedArrayKind(value);
  if (!kind) throw notDataError('encode', pathOf('value', path), value);
  if (kind === 'Uint8Array') return value;
  return new ExtData(TYPED_KINDS.indexOf(kind), bytesOf(value as ArrayBufferView));
}

function partsToWire(
  parts: unknown[],
  keys: readonly string[] | undefined,
  path: (string | number)[],
): unknown[] {
  if (path.length === MAX_NESTING) {
    throw new DataError('encode', pathOf('value', path), `is nested more than ${MAX_NESTING} deep`);
  }
  let wire = parts;
  for (let index = 0; index < parts.length; index++) {
    path.push(keys?.[index] ?? index);
    const isUndefinedField = keys && parts[index] === undefined;
    const part = isUndefinedField
      ? new ExtData(UNDEFINED_FIELD, new Uint8Array())
      : toWire(parts[index], path);
    path.pop();
    if (part === parts[index]) continue;
    if (wire === parts) wire = [...parts];
    wire[index] = part;
  }
  return wire;
}

/** Reverses `toWire`, in place, on a value that the library has just decoded. */
export function fromWire(wire: unknown): unknown {
  if (typeof wire === 'string') return readText(wire);
  if (Number.isNaN(wire)) throw badContent('NaN');
  if (typeof wire !== 'object' || !wire) return wire;
  if (Array.isArray(wire)) {
    for (let index = 0; index < wire.length; index++) wire[index] = fromWire(wire[index]);
    return wire;
  }
  if (wire instanceof Uint8Array) return new Uint8Array(wire);
  if (wire instanceof ExtData) return readExtension(wire.type, wire.data as Uint8Array);

  const object = wire as Record<string, unknown>;
  const keys = Object.keys(object);
  for (const key of keys) object[key] = readField(object[key]);
  return keys.some(isEscaped) ? objectOf(keys.map(readText), Object.values(object)) : object;
}

/** Only a field may be `undefined`. Anywhere else, that extension is refused. */
function readField(wire: unknown): unknown {
  const isUndefined = wire instanceof ExtData && wire.type === UNDEFINED_FIELD && !wire.data.length;
  return isUndefined ? undefined : fromWire(wire);
}

function readExtension(type: number, bytes: Uint8Array): unknown {
  if (type === MINUS_ZERO && !bytes.length) return -0;
  const array = typedArrayOf(TYPED_KINDS[type], new Uint8Array(bytes).buffer);
  if (!array)
    throw badContent(`${bytes.length} bytes of extension ${type}, which is no typed array`);
  return array;
}

function badContent(what: string): NetError {
  return new NetError('malformed', `a message holds ${what}`);
}
