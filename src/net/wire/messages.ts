import { describe } from '../../internal/validate';
import { NetError } from '../transport';
import { decodeList, type Encoded, encodeList } from './codec-list';

/** Tells whether a field of a message is what the protocol says. */
export type Check<T> = (value: unknown) => value is T;

/** Each kind of message: its number on the wire, then its fields in their order there. */
type Kinds = Readonly<Record<string, readonly [number, Readonly<Record<string, Check<unknown>>>]>>;

type ValueOf<C> = C extends Check<infer T> ? T : never;

/** An object with these checks' values. A field whose value may be undefined may be left out. */
type Checked<Checks> = {
  readonly [
    Name in keyof Checks as undefined extends ValueOf<Checks[Name]> ? never : Name
  ]: ValueOf<Checks[Name]>;
} & {
  readonly [
    Name in keyof Checks as undefined extends ValueOf<Checks[Name]> ? Name : never
  ]?: ValueOf<Checks[Name]>;
};

export type MessageOf<K extends Kinds> = {
  [Type in keyof K]: { readonly type: Type } & Checked<K[Type][1]>;
}[keyof K];

/** A list in a message may have been encoded already, item by item. */
type Outgoing<Message> = {
  [Name in keyof Message]: Message[Name] extends readonly unknown[]
    ? Message[Name] | readonly Encoded[]
    : Message[Name];
};

interface Field {
  readonly name: string;
  readonly check: Check<unknown>;
}

/**
 * The codec for one direction of a protocol. On the wire, a message is an array of its kind's
 * number and then its fields. In code, a message is an object with named fields.
 */
export class MessageCodec<K extends Kinds> {
  readonly #kinds: K;
  readonly #byNumber = new Map<unknown, { type: string; fields: Field[] }>();

  constructor(kinds: K) {
    this.#kinds = kinds;
    for (const [type, [number, fields]] of Object.entries(kinds)) {
      const list = Object.entries(fields).map(([name, check]) => ({ name, check }));
      this.#byNumber.set(number, { type, fields: list });
    }
  }

  write(message: Outgoing<MessageOf<K>>): Uint8Array {
    const [number, fields] = this.#kinds[message.type as keyof K]!;
    const parts: unknown[] = [number];
    for (const name in fields) parts.push((message as Record<string, unknown>)[name]);
    while (parts.at(-1) === undefined) parts.pop();
    return encodeList(parts.map((part) => part ?? null));
  }

  /**
   * Decodes and checks a message, or throws a `NetError`. Extra fields are ignored, so that later
   * releases can add some. A field of bytes may be a view of the message.
   */
  read(bytes: Uint8Array): MessageOf<K> {
    const parts = decodeList(bytes);
    if (!Array.isArray(parts)) throw malformed(`a message is ${describe(parts)}, not an array`);
    const kind = this.#byNumber.get(parts[0]);
    if (!kind) throw malformed('a message is of an unknown kind');

    const { type, fields } = kind;
    const message: Record<string, unknown> = { type };
    let index = 1;
    for (const { name, check } of fields) {
      const value: unknown = parts[index++];
      if (check(value)) message[name] = value;
      // An optional field that was left out is null if another field follows it.
      else if (value !== null || !check(undefined))
        throw malformed(`the ${type} message has a bad ${name}`);
    }
    return message as MessageOf<K>;
  }
}

export function malformed(cause: string): NetError {
  return new NetError('malformed', cause);
}

/** Runs code that reads data from the other end, and reports any throw as a `malformed` message. */
export function readUntrusted<T>(what: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    const detail = cause instanceof Error ? cause.message : describe(cause);
    throw new NetError('malformed', `${what} does not fit this game (${detail})`, { cause });
  }
}

/** The longest name, token or reason. */
export const MAX_TEXT_LENGTH = 1024;

export const isWhole = (value: unknown): value is number =>
  Number.isSafeInteger(value) && (value as number) >= 0;
/** The bound allows centuries of ticks, and is still far from 2^53, where counting stops. */
export const isTick = (value: unknown): value is number => isWhole(value) && value < 2 ** 48;
export const isNumber = (value: unknown): value is number => Number.isFinite(value);
export const isBoolean = (value: unknown): value is boolean => typeof value === 'boolean';
export const isText = (value: unknown): value is string =>
  typeof value === 'string' && value.length <= MAX_TEXT_LENGTH;
export const isBytes = (value: unknown): value is Uint8Array => value instanceof Uint8Array;
/** Accepts any value, for a field that is checked later, if at all. */
export const isAnything = (() => true) as unknown as Check<unknown>;
export const isData = (value: unknown): value is unknown => value !== undefined;

export function orNull<T>(check: Check<T>): Check<T | null> {
  return (value): value is T | null => value === null || check(value);
}

/** Lets a field be left out. Put such a field last, where leaving it out costs no bytes. */
export function optional<T>(check: Check<T>): Check<T | undefined> {
  return (value): value is T | undefined => value === undefined || check(value);
}

export function listOf<T>(check: Check<T>): Check<readonly T[]> {
  return (value): value is readonly T[] => Array.isArray(value) && value.every(check);
}

export function tupleOf<Parts extends unknown[]>(
  ...checks: { [Index in keyof Parts]: Check<Parts[Index]> }
): Check<Readonly<Parts>> {
  return (value): value is Parts =>
    Array.isArray(value) && checks.every((check, index) => check(value[index]));
}
