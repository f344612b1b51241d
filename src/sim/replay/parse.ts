import { fail } from '../../internal/validate';
import {
  type GameEvent,
  requireSimulation,
  type Simulation,
  type ValidatedSimulation,
} from '../definition';
import { FORMAT, MARKER, MAX_CHARACTERS, MAX_TICKS } from './format';
import { type Line, linesOf, refuseAt } from './line-reader';
import {
  type Checkpoint,
  findMisfit,
  type Replay,
  ReplayData,
  type ReplayHeader,
  type Stretch,
} from './replay';
import type { Lag, PackedInputLayout, TickInput } from '../input';

const CALL = 'parseReplay';
const MAX_CHECKSUM = 2 ** 32 - 1;

/**
 * Reads what `formatReplay` wrote. A file that was cut off gives a replay up to its last whole line,
 * with `whole: false`. One that is damaged, too long, or of another game, version or a newer format
 * is a `ReplayError`.
 *
 * @example
 * const replay = parseReplay(race, await file.text());
 */
export function parseReplay<State, Input, Event extends GameEvent>(
  game: Simulation<State, Input, Event>,
  text: string,
): Replay {
  const checked = requireSimulation(CALL, game);
  if (typeof text !== 'string') fail(CALL, 'text', "a file's text, as a string", text);
  if (text.length > MAX_CHARACTERS) {
    refuseAt(text, 0, `the file has ${text.length} characters, and the limit is ${MAX_CHARACTERS}`);
  }

  const lines = linesOf(text);
  const header = readHeader(lines.next().value ?? refuseAt(text, 0, 'the file is empty'), checked);
  const body = new Body(header, new InputReader(checked.input, checked.seats));
  for (const line of lines) body.read(line);
  return new ReplayData(header, body.stretches, body.checkpoints, body.hasEnded);
}

/** Fields that it does not know are passed over, so that a header can carry notes. */
function readHeader<State, Input, Event extends GameEvent>(
  line: Line,
  game: ValidatedSimulation<State, Input, Event>,
): ReplayHeader {
  const { replay: marker, id, hz } = line.fields;
  if (line.fault) line.refuse(`expected a replay's header, but ${line.fault}`);
  if (marker !== MARKER) line.expected('the "replay" field of a header', `"${MARKER}"`, marker);
  const format = line.whole('format', 1);
  if (format > FORMAT) {
    line.refuse(`format ${format} needs a newer tickstream. This one reads up to format ${FORMAT}`);
  }

  const marks = {
    id: typeof id === 'string' ? id : line.expected('id', 'a string', id),
    version: line.whole('version', 0),
    hz: typeof hz === 'number' ? hz : line.expected('hz', 'a number', hz),
    seats: line.whole('seats', 1),
    inputBytes: line.whole('inputBytes', 1),
  };
  const misfit = findMisfit(marks, game);
  if (misfit) line.refuse(misfit);
  return { ...marks, seed: line.whole('seed', 0), checksumEvery: line.whole('checksumEvery', 1) };
}

/** The lines after the header. Only one can come next, so any that is lost or moved shows. */
class Body<Input> {
  readonly stretches: Stretch[] = [];
  readonly checkpoints: Checkpoint[] = [];
  hasEnded = false;
  readonly #every: number;
  readonly #inputs: InputReader<Input>;
  #tick = 0;

  constructor(header: ReplayHeader, inputs: InputReader<Input>) {
    this.#every = header.checksumEvery;
    this.#inputs = inputs;
  }

  read(line: Line): void {
    const { fields } = line;
    if (this.hasEnded) line.refuse('there is more after the end line');
    else if (line.fault) {
      if (!line.isCutOff) line.refuse(line.fault);
    } else if ('end' in fields) this.#readEnd(line);
    else if ('checksum' in fields) this.#readCheckpoint(line);
    else if ('replay' in fields) line.refuse('this is a second header');
    else this.#readStretch(line);
  }

  /** The tick whose checksum comes next. */
  get #due(): number {
    return this.checkpoints.length * this.#every;
  }

  #readStretch(line: Line): void {
    line.allowOnly('tick', 'ticks', 'inputs', 'lags');
    const tick = line.whole('tick', 1);
    if (tick !== this.#tick + 1 || tick > this.#due)
      this.#misplaced(line, `the inputs of tick ${tick}`);
    const ticks = line.whole('ticks', 1, this.#due - this.#tick);
    this.#tick += ticks;
    if (this.#tick > MAX_TICKS) line.refuse(`the replay passes the limit of ${MAX_TICKS} ticks`);
    this.stretches.push({ tick, ticks, input: this.#inputs.read(line) });
  }

  #readCheckpoint(line: Line): void {
    line.allowOnly('tick', 'checksum');
    const tick = line.whole('tick', 0);
    if (tick !== this.#tick || tick !== this.#due)
      this.#misplaced(line, `the checksum of tick ${tick}`);
    this.checkpoints.push({ tick, checksum: line.whole('checksum', 0, MAX_CHECKSUM) });
  }

  #readEnd(line: Line): void {
    const tick = line.whole('end', 0);
    if (tick !== this.#tick || tick === this.#due) this.#misplaced(line, `the end at tick ${tick}`);
    if (tick % this.#every) line.allowOnly('end', 'checksum');
    else line.allowOnly('end');
    if ('checksum' in line.fields) {
      this.checkpoints.push({ tick, checksum: line.whole('checksum', 0, MAX_CHECKSUM) });
    }
    this.hasEnded = true;
  }

  #misplaced(line: Line, found: string): never {
    const tick = this.#tick;
    const next =
      tick === this.#due ? `the checksum of tick ${tick}` : `the inputs of tick ${tick + 1}`;
    return line.refuse(
      `expected ${next}, found ${found}. A line is missing, doubled or out of order`,
    );
  }
}

/** Reads the `inputs` and `lags` of a file's stretches. */
class InputReader<Input> {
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
