import { describe } from '../../internal/validate';
import { NetError } from '../transport';
import { decodeList, type Encoded, encodeList } from './codec-list';
import {
  accepts,
  type Fields,
  type FieldType,
  fromWire,
  toWire,
  type ValueOf,
} from './field-types';

/** Each kind of message: its number on the wire, then its fields in their order there. */
type Kinds = Readonly<Record<string, readonly [number, Fields]>>;

/** An object with these fields' values. A field whose value may be undefined may be left out. */
type Checked<Types> = {
  readonly [Name in keyof Types as undefined extends ValueOf<Types[Name]> ? never : Name]: ValueOf<
    Types[Name]
  >;
} & {
  readonly [Name in keyof Types as undefined extends ValueOf<Types[Name]> ? Name : never]?: ValueOf<
    Types[Name]
  >;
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

interface Kind {
  readonly type: string;
  readonly number: number;
  readonly fields: readonly { readonly name: string; readonly fieldType: FieldType<unknown> }[];
}

/**
 * The codec for one direction of a protocol. On the wire, a message is an array of its kind's
 * number and then its fields. In code, a message is an object with named fields.
 */
export class MessageCodec<K extends Kinds> {
  readonly #byType = new Map<unknown, Kind>();
  readonly #byNumber = new Map<unknown, Kind>();

  constructor(kinds: K) {
    for (const [type, [number, fields]] of Object.entries(kinds)) {
      const list = Object.entries(fields).map(([name, fieldType]) => ({ name, fieldType }));
      const kind = { type, number, fields: list };
      this.#byType.set(type, kind);
      this.#byNumber.set(number, kind);
    }
  }

  write(message: Outgoing<MessageOf<K>>): Uint8Array {
    const { number, fields } = this.#byType.get(message.type)!;
    const parts: unknown[] = [number];
    let length = 1;
    for (const { name, fieldType } of fields) {
      const part = toWire(fieldType, (message as Record<string, unknown>)[name]);
      parts.push(part ?? null);
      if (part !== undefined) length = parts.length;
    }
    // Optional fields at the end are left out.
    while (parts.length > length) parts.pop();
    return encodeList(parts);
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
    for (const { name, fieldType } of fields) {
      const value: unknown = parts[index++];
      if (accepts(fieldType, value)) message[name] = fromWire(fieldType, value);
      // An optional field that was left out is null if another field follows it.
      else if (value !== null || !accepts(fieldType, undefined))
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
