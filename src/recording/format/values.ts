import { fromJsonValue, toJsonValue } from '../../internal/data';
import { xxHash32 } from '../../math/hash';
import type { Outcome } from './entries';

/** A checksum keeps this many bits, which fit five digits of base 36. */
const CHECKSUM_BITS = 25;

const utf8 = /* @__PURE__ */ new TextEncoder();

/** Copies plain data into text. Any other value is an error that names `call` and the path. */
export function encodeValue(call: string, value: unknown): string {
  const isOwnJson = typeof value === 'string' || (Number.isFinite(value) && value !== 0);
  return JSON.stringify(isOwnJson ? value : toJsonValue(call, 'value', value));
}

/** Makes a fresh value from the text that `encodeValue` gave. */
export function decodeValue(text: string): unknown {
  return fromJsonValue(JSON.parse(text));
}

export function hashText(text: string, seed = 0): number {
  return xxHash32(utf8.encode(text), seed);
}

/** The checksum of an encoded value. Recordings store these, so the result can never change. */
export function checksumOf(text: string): number {
  return hashText(text) >>> (32 - CHECKSUM_BITS);
}

/** What a recording keeps of an error. */
export function outcomeOfError(error: unknown): Outcome {
  return error instanceof Error
    ? { kind: 'error', name: error.name, message: error.message }
    : { kind: 'error', name: 'Error', message: String(error) };
}

export function errorOf({ name, message }: { name: string; message: string }): Error {
  return Object.assign(new Error(message), { name });
}
