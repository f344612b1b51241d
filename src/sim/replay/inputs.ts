import type { Lag, PackedInputLayout, TickInput } from '../input';
import type { Line } from './line-reader';

/** Reads the `inputs` and `lags` of a file's stretches. */
export class InputReader<Input> {
  readonly #layout: PackedInputLayout<Input>;
  readonly #seats: number;
  /** Players repeat themselves, so each input is checked and kept once. */
  readonly #known = new Map<unknown, Uint8Array>();

  constructor(layout: PackedInputLayout<Input>, seats: number) {
    this.#layout = layout;
    this.#seats = seats;
  }

  read(line: Line): TickInput {
    const lags = 'lags' in line.fields ? line.bySeat('lags', this.#seats) : [];
    return line.bySeat('inputs', this.#seats).map((hex, seat) => {
      const lag = readLag(line, seat, lags[seat] ?? null);
      if (hex === null) return lag && line.refuse(`seat ${seat} has a lag but no input`);
      const bytes = this.#known.get(hex) ?? this.#readBytes(line, seat, hex);
      return lag ? { bytes, lag } : { bytes };
    });
  }

  #readBytes(line: Line, seat: number, hex: unknown): Uint8Array {
    const bytes = new Uint8Array(this.#layout.bytes);
    const digits = 2 * bytes.length;
    if (typeof hex !== 'string' || hex.length !== digits || /[^\da-f]/i.test(hex)) {
      return line.expected(`inputs[${seat}]`, `${digits} hex digits in a string, or null`, hex);
    }
    for (let i = 0; i < bytes.length; i++) bytes[i] = parseInt(hex.slice(2 * i, 2 * i + 2), 16);
    const fault = this.#layout.findFault(bytes);
    if (fault) line.refuse(`the input of seat ${seat} ${fault}`);
    this.#known.set(hex, bytes);
    return bytes;
  }
}

function readLag(line: Line, seat: number, value: unknown): Lag | undefined {
  if (value === null) return undefined;
  const name = `lags[${seat}]`;
  if (!Array.isArray(value)) return line.expected(name, '[from, to, alpha] or null', value);
  if (value.length !== 3) line.expected(`${name}.length`, '3', value.length);
  const [from, to, alpha] = value as [number, number, number];
  if (!Number.isInteger(from)) line.expected(`${name}[0]`, 'a whole number', from);
  if (!Number.isInteger(to)) line.expected(`${name}[1]`, 'a whole number', to);
  if (!Number.isFinite(alpha)) line.expected(`${name}[2]`, 'a finite number', alpha);
  return { from, to, alpha };
}
