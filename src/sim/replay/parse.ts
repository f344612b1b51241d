import { fail } from '../../internal/validate';
import { findPackedFault, MAX_SETTINGS_BYTES } from '../commands';
import {
  type GameEvent,
  type GameTypes,
  requireSimulation,
  type Simulation,
  type ValidatedSimulation,
} from '../definition';
import type { Lag, PackedData, PackedInputLayout, TickInput } from '../input';
import { EntryReader } from './entries';
import { FILE_MARKER, FORMAT_VERSION, MAX_FILE_CHARACTERS, MAX_TICKS } from './format';
import { type Line, linesOf, refuseAt } from './line-reader';
import {
  type Checkpoint,
  findGameMismatch,
  type Replay,
  ReplayData,
  type ReplayHeader,
  type Stretch,
} from './replay';

const CALL = 'parseReplay';
const MAX_CHECKSUM = 2 ** 32 - 1;

/**
 * Reads the text that `formatReplay` wrote. A file that was cut off gives a replay up to its last
 * complete line, with `whole: false`.
 *
 * Throws a `ReplayError` if the file is damaged or too long, is of another game or version, or has
 * a newer format.
 *
 * @example
 * const replay = parseReplay(race, await file.text());
 */
export function parseReplay<
  State,
  Input,
  Event extends GameEvent,
  Types extends GameTypes = GameTypes,
>(game: Simulation<State, Input, Event, unknown, unknown, Types>, text: string): Replay {
  const validated = requireSimulation(CALL, game);
  if (typeof text !== 'string') fail(CALL, 'text', "a file's text, as a string", text);
  if (text.length > MAX_FILE_CHARACTERS) {
    refuseAt(
      text,
      0,
      `the file has ${text.length} characters, and the limit is ${MAX_FILE_CHARACTERS}`,
    );
  }

  const lines = linesOf(text);
  const first = lines.next().value ?? refuseAt(text, 0, 'the file is empty');
  const header = readHeader(first, validated);
  const body = new BodyReader(header, validated, first.readWhole('format', 1));
  for (const line of lines) body.read(line);
  return new ReplayData(header, body.stretches, body.checkpoints, body.hasEnded);
}

/** Reads the header line. Unknown fields are ignored, so that a header can carry notes. */
function readHeader(line: Line, game: ValidatedSimulation): ReplayHeader {
  const { replay: marker, id, hz } = line.fields;
  if (line.fault) line.refuse(`expected a replay's header, but ${line.fault}`);
  if (marker !== FILE_MARKER)
    line.refuseValue('the "replay" field of a header', `"${FILE_MARKER}"`, marker);
  const format = line.readWhole('format', 1);
  if (format > FORMAT_VERSION) {
    line.refuse(
      `format ${format} needs a newer tickstream. This one reads up to format ${FORMAT_VERSION}`,
    );
  }

  const identity = {
    id: typeof id === 'string' ? id : line.refuseValue('id', 'a string', id),
    version: line.readWhole('version', 0),
    hz: typeof hz === 'number' ? hz : line.refuseValue('hz', 'a number', hz),
    seats: line.readWhole('seats', 1),
    inputBytes: line.readWhole('inputBytes', 1),
  };
  const mismatch = findGameMismatch(identity, game);
  if (mismatch) line.refuse(mismatch);
  return {
    ...identity,
    seed: line.readWhole('seed', 0),
    checksumEvery: line.readWhole('checksumEvery', 1),
    ...(format > 1 && 'settings' in line.fields && { settings: readSettings(line) }),
  };
}

function readSettings(line: Line): PackedData {
  const settings = line.readJson('settings');
  const fault = findPackedFault('settings', settings, MAX_SETTINGS_BYTES);
  return fault ? line.refuse(fault) : settings;
}

/**
 * Reads the lines after the header. Their order is fixed, so a line that is lost or moved is
 * detected.
 */
class BodyReader {
  readonly stretches: Stretch[] = [];
  readonly checkpoints: Checkpoint[] = [];
  hasEnded = false;
  readonly #checksumIntervalTicks: number;
  readonly #inputs: InputReader;
  /** Undefined for format 1. */
  readonly #entries: EntryReader | undefined;
  #tick = 0;

  constructor(header: ReplayHeader, game: ValidatedSimulation, format: number) {
    this.#checksumIntervalTicks = header.checksumEvery;
    this.#inputs = new InputReader(game.input, game.seats, format);
    this.#entries = format > 1 ? new EntryReader(game) : undefined;
  }

  read(line: Line): void {
    const { fields } = line;
    if (this.hasEnded) line.refuse('there is more after the end line');
    else if (line.fault) {
      if (!line.isCutOff) line.refuse(line.fault);
    } else if ('end' in fields) this.#readEnd(line);
    else if ('checksum' in fields) this.#readCheckpoint(line);
    else if ('replay' in fields) line.refuse('this is a second header');
    else if (this.#entries && 'entry' in fields) this.#readEntry(line, this.#entries);
    else this.#readStretch(line);
  }

  get #nextChecksumTick(): number {
    return this.checkpoints.length * this.#checksumIntervalTicks;
  }

  #readEntry(line: Line, entries: EntryReader): void {
    const [entry, tick] = [line.readWhole('entry', 1), line.readWhole('tick', 1)];
    if (entry !== entries.count + 1 || tick !== this.#tick + 1 || tick > this.#nextChecksumTick)
      this.#refuseOutOfOrder(line, `entry ${entry} of tick ${tick}`);
    entries.read(line);
  }

  #readStretch(line: Line): void {
    const entries = this.#entries;
    line.allowOnly('tick', 'ticks', 'inputs', 'lags', ...(entries ? ['away', 'entries'] : []));
    const tick = line.readWhole('tick', 1);
    if (tick !== this.#tick + 1 || tick > this.#nextChecksumTick)
      this.#refuseOutOfOrder(line, `the inputs of tick ${tick}`);
    const count = 'entries' in line.fields ? line.readWhole('entries', 1) : 0;
    if (entries && count !== entries.count)
      line.refuse(`tick ${tick} should have ${count} entries before it, and has ${entries.count}`);
    const ticks = line.readWhole('ticks', 1, count ? 1 : this.#nextChecksumTick - this.#tick);
    this.#tick += ticks;
    if (this.#tick > MAX_TICKS) line.refuse(`the replay passes the limit of ${MAX_TICKS} ticks`);
    const input = this.#inputs.read(line);
    this.stretches.push({ tick, ticks, input: entries?.joinTo(input, line) ?? input });
  }

  #readCheckpoint(line: Line): void {
    line.allowOnly('tick', 'checksum');
    const tick = line.readWhole('tick', 0);
    if (tick !== this.#tick || tick !== this.#nextChecksumTick)
      this.#refuseOutOfOrder(line, `the checksum of tick ${tick}`);
    this.checkpoints.push({ tick, checksum: line.readWhole('checksum', 0, MAX_CHECKSUM) });
  }

  #readEnd(line: Line): void {
    const tick = line.readWhole('end', 0);
    if (tick !== this.#tick || tick === this.#nextChecksumTick || this.#entries?.count)
      this.#refuseOutOfOrder(line, `the end at tick ${tick}`);
    if (tick % this.#checksumIntervalTicks) line.allowOnly('end', 'checksum');
    else line.allowOnly('end');
    if ('checksum' in line.fields) {
      this.checkpoints.push({ tick, checksum: line.readWhole('checksum', 0, MAX_CHECKSUM) });
    }
    this.hasEnded = true;
  }

  #refuseOutOfOrder(line: Line, found: string): never {
    const tick = this.#tick;
    const next =
      tick === this.#nextChecksumTick
        ? `the checksum of tick ${tick}`
        : `the inputs of tick ${tick + 1}${this.#entries ? `, or its entry ${this.#entries.count + 1}` : ''}`;
    return line.refuse(
      `expected ${next}, found ${found}. A line is missing, doubled or out of order`,
    );
  }
}

/** Reads the `inputs`, `lags` and `away` of a file's stretches. */
class InputReader {
  readonly #layout: PackedInputLayout;
  readonly #seats: number;
  readonly #format: number;
  /** Players repeat their inputs, so each distinct input is checked and stored only once. */
  readonly #bytesByHex = new Map<unknown, Uint8Array>();

  constructor(layout: PackedInputLayout, seats: number, format: number) {
    this.#format = format;
    this.#layout = layout;
    this.#seats = seats;
  }

  read(line: Line): TickInput {
    const lags = 'lags' in line.fields ? line.readBySeat('lags', this.#seats) : [];
    const seats = line.readBySeat('inputs', this.#seats).map((hex, seat) => {
      const lag = readLag(line, seat, lags[seat] ?? null, this.#format);
      if (hex === null) return lag && line.refuse(`seat ${seat} has a lag but no input`);
      const bytes = this.#bytesByHex.get(hex) ?? this.#readBytes(line, seat, hex);
      return lag ? { bytes, lag } : { bytes };
    });
    return 'away' in line.fields ? markAway(line, seats) : seats;
  }

  #readBytes(line: Line, seat: number, hex: unknown): Uint8Array {
    const bytes = new Uint8Array(this.#layout.bytes);
    const digits = 2 * bytes.length;
    if (typeof hex !== 'string' || hex.length !== digits || /[^\da-f]/i.test(hex)) {
      return line.refuseValue(`inputs[${seat}]`, `${digits} hex digits in a string, or null`, hex);
    }
    for (let i = 0; i < bytes.length; i++) bytes[i] = parseInt(hex.slice(2 * i, 2 * i + 2), 16);
    const fault = this.#layout.findFault(bytes);
    if (fault) line.refuse(`the input of seat ${seat} ${fault}`);
    this.#bytesByHex.set(hex, bytes);
    return bytes;
  }
}

function markAway(line: Line, seats: TickInput): TickInput {
  const { away } = line.fields;
  if (!Array.isArray(away)) return line.refuseValue('away', 'an array of seats', away);
  for (const seat of away as number[]) {
    if (!Number.isInteger(seat) || !seats[seat])
      line.refuseValue('each of away', 'a seat that has an input', seat);
  }
  return seats.map((input, seat) => (away.includes(seat) ? { ...input!, isAway: true } : input));
}

function readLag(line: Line, seat: number, value: unknown, format: number): Lag | undefined {
  if (value === null) return undefined;
  const name = `lags[${seat}]`;
  if (!Array.isArray(value)) return line.refuseValue(name, '[from, to, alpha] or null', value);
  const hasPredicted = format > 1 && value.length === 4;
  if (value.length !== 3 && !hasPredicted)
    line.refuseValue(`${name}.length`, format > 1 ? '3 or 4' : '3', value.length);
  const [from, to, alpha, predicted] = value as [number, number, number, number];
  if (!Number.isInteger(from)) line.refuseValue(`${name}[0]`, 'a whole number', from);
  if (!Number.isInteger(to)) line.refuseValue(`${name}[1]`, 'a whole number', to);
  if (!Number.isFinite(alpha)) line.refuseValue(`${name}[2]`, 'a finite number', alpha);
  if (!hasPredicted) return { from, to, alpha };
  if (!Number.isFinite(predicted)) line.refuseValue(`${name}[3]`, 'a finite number', predicted);
  return { from, to, alpha, predicted };
}
