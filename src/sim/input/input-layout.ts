import { fail, requireFunction, requireKnownOptions, requireObject } from '../../internal/validate';
import { type Field, type FieldCodec, PackedField } from './field-codec';

/** How one player's input for one tick is packed. */
export interface InputLayout<Input> {
  /** The length of a packed input, in bytes. */
  readonly bytes: number;
  /** The input of a player who does nothing. */
  readonly neutral: Input;
  /**
   * Packs an input, rounding each field to what its bits can hold. Throws if a field cannot hold
   * its value.
   */
  pack(input: Input): Uint8Array;
  /** Unpacks an input. Throws on bytes that `pack` could not have made. */
  unpack(bytes: Uint8Array): Input;
  /** Predicts a player's next input, for use until the real input arrives. */
  predict(last: Input): Input;
}

export interface InputLayoutOptions<Input> {
  /** Predicts a player's next input. The default repeats the last input, without its presses. */
  predict?: (last: Input) => Input;
}

/** The input that a layout describes: `InputOf<typeof layout>`. */
export type InputOf<Layout extends { readonly neutral: unknown }> = Layout['neutral'];

export const MAX_INPUT_BYTES = 64;

/**
 * Declares what a player can do in a tick. The fields are packed bit after bit in the order given,
 * so changing them makes a new version of the game. `step` always gets the rounded value that was
 * packed, and never the original.
 *
 * @example
 * const input = inputLayout({ move: field.direction(), aim: field.angle(), jump: field.pressed() });
 */
export function inputLayout<Input extends object>(
  fields: { readonly [Name in keyof Input]: Field<Input[Name]> },
  options: InputLayoutOptions<NoInfer<Input>> = {},
): InputLayout<Input> {
  requireObject('inputLayout', 'fields', fields);
  requireKnownOptions('inputLayout', options, ['predict']);
  const { predict } = options;
  if (predict !== undefined) requireFunction('inputLayout', 'predict', predict);
  const packedFields = Object.entries(fields).map(
    ([name, value]): [string, PackedField<unknown>] => {
      if (value instanceof PackedField) return [name, value];
      return fail('inputLayout', name, 'a field, such as field.held()', value);
    },
  );

  const layout = new PackedInputLayout(packedFields, predict);
  if (layout.bytes > MAX_INPUT_BYTES) {
    fail('inputLayout', "the fields' bytes", `at most ${MAX_INPUT_BYTES}`, layout.bytes);
  }
  return layout;
}

interface FieldPosition {
  readonly name: string;
  readonly codec: FieldCodec<unknown>;
  /** The field's offset in bits, from the lowest bit of the first byte. */
  readonly start: number;
  readonly bits: number;
}

/**
 * The `InputLayout` implementation, with operations on packed inputs. Drivers work on packed
 * inputs, and treat them as immutable.
 */
export class PackedInputLayout<Input = unknown> implements InputLayout<Input> {
  readonly bytes: number;
  readonly neutral: Input;
  readonly packedNeutral: Uint8Array;
  readonly #positions: readonly FieldPosition[];
  /** An unfrozen copy of `neutral`, which is much quicker to spread than a frozen object. */
  readonly #unfrozenNeutral: Record<string, unknown>;
  /** The bits of the `pressed` fields. */
  readonly #pressMask: Uint8Array;
  readonly #totalBits: number;
  /** Typed as a method, so that any layout is assignable to `PackedInputLayout<unknown>`. */
  readonly #predict: InputLayout<Input>['predict'] | undefined;

  constructor(fields: [string, PackedField<unknown>][], predict?: (last: Input) => Input) {
    let end = 0;
    this.#positions = fields.map(([name, { codec, bits }]) => {
      end += bits;
      return { name, codec, start: end - bits, bits };
    });
    this.#totalBits = end;
    this.#predict = predict;
    this.bytes = Math.max(1, Math.ceil(end / 8));
    this.#pressMask = this.#write(({ codec }) => (codec.isPress ? 1 : 0));
    const neutrals = fields.map(([name, { neutral }]) => [name, neutral]);
    this.#unfrozenNeutral = Object.fromEntries(neutrals);
    this.neutral = Object.freeze({ ...this.#unfrozenNeutral }) as Input;
    this.packedNeutral = this.pack(this.neutral);
  }

  pack(input: Input, call = 'pack'): Uint8Array {
    requireObject(call, 'input', input);
    return this.#write(({ name, codec }) => {
      const value = (input as Record<string, unknown>)[name];
      if (!codec.accepts(value)) fail(call, `input.${name}`, codec.expected, value);
      return codec.encode(value);
    });
  }

  unpack(bytes: Uint8Array): Input {
    if (!(bytes instanceof Uint8Array)) fail('unpack', 'bytes', 'a Uint8Array', bytes);
    const fault = this.findFault(bytes);
    if (fault) throw new RangeError(`unpack: the input ${fault}`);
    return this.decode(bytes);
  }

  predict(last: Input): Input {
    return this.decode(this.guess(this.pack(last, 'predict')));
  }

  /**
   * Says why `pack` could not have made these bytes, in words that follow "the input". Returns
   * `undefined` for valid bytes.
   */
  findFault(bytes: Uint8Array): string | undefined {
    if (bytes.length !== this.bytes) return `has ${bytes.length} bytes, not ${this.bytes}`;
    if (readBits(bytes, this.#totalBits, 8 * this.bytes - this.#totalBits))
      return 'has bits past its end';
    for (const { name, codec, start, bits } of this.#positions) {
      const code = readBits(bytes, start, bits);
      if (code >= codec.codes) return `has ${code} for ${name}, which ends at ${codec.codes - 1}`;
    }
    return undefined;
  }

  /** Unpacks bytes that are known to be valid. */
  decode(bytes: Uint8Array): Input {
    const input = { ...this.#unfrozenNeutral };
    for (const { name, codec, start, bits } of this.#positions) {
      input[name] = codec.decode(readBits(bytes, start, bits));
    }
    return input as Input;
  }

  /** Predicts the next packed input from the last one. */
  guess(last: Uint8Array): Uint8Array {
    if (!this.#predict) return this.withoutPresses(last);
    return this.pack(this.#predict(this.decode(last)), 'predict');
  }

  /** Clears the `pressed` fields. Returns the same array if none is set. */
  withoutPresses(bytes: Uint8Array): Uint8Array {
    const pressMask = this.#pressMask;
    for (let i = 0; i < bytes.length; i++) {
      if (bytes[i]! & pressMask[i]!) return bytes.map((byte, each) => byte & ~pressMask[each]!);
    }
    return bytes;
  }

  hasPress(bytes: Uint8Array): boolean {
    return this.withoutPresses(bytes) !== bytes;
  }

  /** Returns the later input, with the presses of both inputs. */
  merge(earlier: Uint8Array, later: Uint8Array): Uint8Array {
    return later.map((byte, i) => byte | (earlier[i]! & this.#pressMask[i]!));
  }

  /** Builds a packed input from the code that `pick` chooses for each field. */
  choose(pick: (codec: FieldCodec<unknown>) => number): Uint8Array {
    return this.#write(({ codec }) => pick(codec));
  }

  #write(codeOf: (position: FieldPosition) => number): Uint8Array {
    const bytes = new Uint8Array(this.bytes);
    for (const position of this.#positions) {
      // A field has at most 24 bits, so that it fits in 31 wherever in a byte it starts.
      let rest = codeOf(position) << (position.start & 7);
      for (let i = position.start >> 3; rest; i++, rest >>= 8) bytes[i]! |= rest;
    }
    return bytes;
  }
}

function readBits(bytes: Uint8Array, start: number, bits: number): number {
  let word = 0;
  for (let i = (start + bits - 1) >> 3; i >= start >> 3; i--) word = (word << 8) | bytes[i]!;
  return (word >>> (start & 7)) & ((1 << bits) - 1);
}
