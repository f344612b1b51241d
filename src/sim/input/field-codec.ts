/** One part of a player's input, from `field`. */
export interface Field<Value> {
  readonly bits: number;
  /** The field's value when nobody is playing. */
  readonly neutral: Value;
}

/** Maps a field's values to codes, which are whole numbers from 0, and back. */
export interface FieldCodec<Value> {
  /** How many codes there are. */
  readonly codes: number;
  /** The neutral value's code; 0 by default. */
  readonly neutral?: number;
  /** Whether the field is a press: a bit that is set for one tick only. */
  readonly isPress?: boolean;
  /** Describes the values that `accepts` takes, for an error message. */
  readonly expected: string;
  readonly accepts: (value: Value) => boolean;
  readonly encode: (value: Value) => number;
  readonly decode: (code: number) => Value;
}

/** The `Field` implementation, with the codec that a layout packs it by. */
export class PackedField<Value> implements Field<Value> {
  readonly bits: number;
  readonly neutral: Value;

  constructor(readonly codec: FieldCodec<Value>) {
    this.bits = 32 - Math.clz32(codec.codes - 1);
    this.neutral = Object.freeze(codec.decode(codec.neutral ?? 0));
  }
}
