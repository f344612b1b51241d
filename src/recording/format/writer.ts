import { escapeCharacter } from '../../internal/util';
import type { ControlEvent } from '../../input/controls';
import type { StepSettings } from '../../time/frames';
import {
  type EmissionEntry,
  type Entry,
  type FrameEntry,
  type InputEntry,
  type Moment,
  MOMENTS,
  type Occasion,
  type Origin,
  type Outcome,
  type Recording,
  type SpeedEntry,
} from './entries';
import { FOREIGN, FORMAT_NAME, FORMAT_VERSION, NONE, plainDelta, RADIX } from './grammar';
import { writeTime } from './times';
import { encodeValue, hashText } from './values';

/** A line ends at the first frame after this length. A cut file loses at most its last line. */
const LINE_CHARACTERS = 400;
/** The most that ending a line adds: a space, `#`, the hash and a line break. */
const LINE_END_CHARACTERS = 10;

/** Writes entries as they happen, in the format that grammar.ts describes. */
export class RecordingWriter {
  readonly #maxLength: number;
  readonly #lines: string[] = [];
  #hash = 0;
  /** The words of the line in progress. */
  #words: string[] = [];
  #lineLength = 0;
  /** How many of the line's words come before the latest frame. */
  #frameStart = 0;
  #sealedLength = 0;
  /** Maps each encoded value to its index, as that is written. */
  readonly #dictionary = new Map<string, string>();
  /** The indexes of names and numbers, which are found here without being encoded. */
  readonly #primitives = new Map<unknown, string>();
  #moment: Moment = 'between';
  #latestFrame = 0;
  #previousInput: { timeStamp: number | undefined; fields: string } = {
    timeStamp: undefined,
    fields: NONE,
  };

  constructor({ step, maxDelta, stall }: StepSettings, maxLength = Infinity) {
    this.#maxLength = maxLength;
    this.#push([FORMAT_NAME, FORMAT_VERSION, step, maxDelta, stall].join(' '));
    this.#endLine();
  }

  /**
   * Adds an entry, and returns whether it fitted. Throws if an input event is not plain data. After
   * either failure the text is whole, but nothing more may be added. An entry that does not fit takes
   * its frame with it, so that a full recording does not end in the middle of a tick.
   */
  add(entry: Entry): boolean {
    if (entry.kind === 'frame' && this.#lineLength >= LINE_CHARACTERS) this.#endLine();
    if (entry.kind === 'frame') this.#frameStart = this.#words.length;
    this.#push(this.#wordOf(entry));
    if (this.#sealedLength + this.#lineLength + LINE_END_CHARACTERS <= this.#maxLength) return true;
    this.#words.length = this.#frameStart;
    return false;
  }

  text(): string {
    const last = this.#words.length ? seal(this.#words, this.#hash).line : '';
    return this.#lines.join('') + last;
  }

  /** Pushes the words that must come before an entry's own word, and returns that word. */
  #wordOf(entry: Entry): string {
    switch (entry.kind) {
      case 'frame':
        return this.#frame(entry);
      case 'tick':
      case 'step':
        this.#moment = 'between';
        return (entry.kind === 'tick' ? 't' : 's') + (entry.waiting ? digits(entry.waiting) : '');
      case 'hold':
        return 'h';
      case 'stop':
        return 'o';
      case 'start':
        return 'O';
      case 'held step':
        return 'H';
      case 'subscription':
        return `u${this.#refer(entry.name)}${originPart(entry.origin)}`;
      case 'input':
        return this.#input(entry);
      case 'emission':
        return this.#emission(entry);
      case 'speed':
        return this.#speed(entry);
      case 'read':
        return `${entry.outcome.kind === 'value' ? 'v' : 'w'}${this.#refer(entry.name)},${this.#outcome(entry.outcome)}${originPart(entry.origin)}`;
      case 'checksum':
        return `k${this.#refer(entry.name)}${entry.checksum === undefined ? '' : `,${digits(entry.checksum)}`}`;
    }
  }

  #frame({ timestamp, delta, restarts }: FrameEntry): string {
    const word = (restarts ? 'F' : 'f') + writeTime(timestamp, this.#latestFrame);
    const isPlain = delta === plainDelta(timestamp, this.#latestFrame, restarts);
    this.#latestFrame = timestamp;
    this.#moment = 'between';
    return isPlain ? word : `${word},${delta}`;
  }

  #input({ event, moment, cause }: InputEntry): string {
    const { control, value } = event;
    // Readers take a stamp that is no number for none. Such a stamp is kept as an ordinary field.
    const timeStamp = typeof event.timeStamp === 'number' ? event.timeStamp : undefined;
    let fields = NONE;
    for (const key of Object.keys(event)) {
      if (key === 'control' || key === 'value') continue;
      if (key === 'timeStamp' && Object.is(event.timeStamp, timeStamp)) continue;
      const field = `${this.#refer(key)}.${this.#refer(event[key as keyof ControlEvent])}`;
      fields = fields === NONE ? field : `${fields}.${field}`;
    }
    const previous = this.#previousInput;
    const parts = [
      this.#refer(control),
      this.#refer(value),
      Object.is(timeStamp, previous.timeStamp) ? '' : this.#stamp(timeStamp),
      fields === previous.fields ? '' : fields,
    ];
    while (!parts.at(-1)) parts.pop();
    this.#previousInput = { timeStamp, fields };

    const isOwnCause = cause !== undefined && cause === timeStamp;
    this.#occasion({ moment, cause: isOwnCause ? undefined : cause });
    return (isOwnCause ? 'I' : 'i') + parts.join();
  }

  #stamp(timeStamp: number | undefined): string {
    return timeStamp === undefined ? NONE : writeTime(timeStamp, this.#latestFrame);
  }

  #emission(entry: EmissionEntry): string {
    const { outcome } = entry;
    const target = `${this.#refer(entry.name)},${digits(entry.subscription)}`;
    const word =
      outcome.kind === 'complete'
        ? `c${target}`
        : `${outcome.kind === 'value' ? 'e' : 'x'}${target},${this.#outcome(outcome)}`;
    this.#occasion(entry);
    return word;
  }

  #speed(entry: SpeedEntry): string {
    const { change } = entry;
    const path = this.#refer(entry.path);
    const word =
      change.kind === 'scale'
        ? `z${path},${this.#refer(change.scale)}`
        : `${change.kind === 'pause' ? 'p' : 'r'}${path},${this.#refer(change.reason)}`;
    this.#occasion(entry);
    return entry.isInner ? word[0]!.toUpperCase() + word.slice(1) : word;
  }

  #outcome(outcome: Outcome): string {
    return outcome.kind === 'value'
      ? this.#referToText(outcome.text)
      : `${this.#refer(outcome.name)},${this.#refer(outcome.message)}`;
  }

  #occasion({ moment, cause }: Occasion): void {
    if (moment !== this.#moment) this.#push(`@${digits(MOMENTS.indexOf(moment))}`);
    this.#moment = moment;
    if (cause !== undefined) this.#push(`^${writeTime(cause, this.#latestFrame)}`);
  }

  /** A value's index in the dictionary. A new value is defined first. */
  #refer(value: unknown): string {
    let index = this.#primitives.get(value);
    if (index !== undefined) return index;
    index = this.#referToText(encodeValue('recorder.input', value));
    // A map takes -0 for 0.
    if (value && typeof value !== 'object') this.#primitives.set(value, index);
    return index;
  }

  #referToText(text: string): string {
    let index = this.#dictionary.get(text);
    if (index === undefined) {
      this.#dictionary.set(text, (index = digits(this.#dictionary.size)));
      // Pure ASCII survives any editor and any encoding.
      this.#push(`d${text.replace(/[^!-~]/g, escapeCharacter)}`);
    }
    return index;
  }

  #push(word: string): void {
    this.#words.push(word);
    this.#lineLength += word.length + 1;
  }

  #endLine(): void {
    const { line, hash } = seal(this.#words, this.#hash);
    this.#lines.push(line);
    this.#hash = hash;
    this.#sealedLength += line.length;
    this.#words = [];
    this.#lineLength = 0;
  }
}

/** The text of a whole recording. */
export function formatRecording({ settings, entries }: Omit<Recording, 'ticks'>): string {
  const writer = new RecordingWriter(settings);
  for (const entry of entries) writer.add(entry);
  return writer.text();
}

function seal(words: readonly string[], previousHash: number): { line: string; hash: number } {
  const content = words.join(' ');
  const hash = hashText(content, previousHash);
  return { line: `${content} #${digits(hash).padStart(7, '0')}\n`, hash };
}

function originPart(origin: Origin | undefined): string {
  if (!origin) return '';
  return `,${digits(MOMENTS.indexOf(origin.moment))}${origin.isForeign ? FOREIGN : ''}`;
}

function digits(value: number): string {
  return value.toString(RADIX);
}
