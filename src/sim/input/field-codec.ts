/** One part of a player's input, from `field`. */
export interface Field<Value> {
  readonly bits: number;
  /** Its value when nobody is playing. */
  readonly neutral: Value;
}

/** How a field's values map to whole numbers from 0. */
export interface FieldCodec<Value> {
  /** How many codes there are. */
  readonly codes: number;
  /** The neutral value's code; 0 by default. */
  readonly neutral?: number;
  /** Whether it is a bit that is set for one tick only. */
  readonly isPress?: boolean;
  /** What `accepts` takes, in words. */
  readonly expected: string;
  readonly accepts: (value: Value) => boolean;
  readonly encode: (value: Value) => number;
  readonly decode: (code: number) => Value;
}

export class PackedField<Value> implements Field<Value> {
  readonly bits: number;
  readonly neutral: Value;

  constructor(readonly codec: FieldCodec<Value>) {
    this.bits = 32 - Math.clz32(codec.codes - 1);
    this.neutral = Object.freeze(codec.decode(codec.neutral ?? 0));
  }
}
