import { describe } from '../../internal/validate';
import type { ControlEvent } from '../../input/controls';
import {
  type Entry,
  type Moment,
  MOMENTS,
  type Occasion,
  type Origin,
  type Outcome,
  type SpeedEntry,
  type TickEntry,
} from './entries';
import { FOREIGN, NONE, plainDelta, RADIX } from './grammar';
import { readTime } from './times';
import { decodeValue } from './values';

/** Most ticks leave no input waiting, and share this entry. */
const PLAIN_TICK: TickEntry = { kind: 'tick', waiting: 0 };

/** Turns the words that grammar.ts describes back into entries. A bad word throws its cause. */
export class WordReader {
  readonly #dictionary: { readonly text: string; readonly value: unknown }[] = [];
  #moment: Moment = 'between';
  #cause: number | undefined;
  #latestFrame = 0;
  #inputStamp: number | undefined;
  #inputFields: object = {};

  /** The word's entry. A word that only prepares the next one has none. */
  read(word: string): Entry | undefined {
    const [kind, rest] = [word[0], word.slice(1)];
    if (kind === 'd') return void this.#dictionary.push({ text: rest, value: decodeValue(rest) });
    const [first = '', second = '', third = '', fourth = ''] = rest.split(',', 4);
    switch (kind) {
      case 'f':
      case 'F':
        return this.#frame(first, second, kind === 'F');
      case 't':
      case 's':
        this.#moment = 'between';
        if (word === 't') return PLAIN_TICK;
        return { kind: kind === 't' ? 'tick' : 'step', waiting: first ? readWhole(first) : 0 };
      case 'h':
        return { kind: 'hold' };
      case 'o':
        return { kind: 'stop' };
      case 'O':
        return { kind: 'start' };
      case 'H':
        return { kind: 'held step' };
      case 'u':
        return { kind: 'subscription', name: this.#text(first), origin: readOrigin(second) };
      case '@':
        return void (this.#moment = readMoment(first));
      case '^':
        return void (this.#cause = this.#time(first));
      case 'i':
      case 'I': {
        const event = this.#event(first, second, third, fourth);
        if (kind === 'I') this.#cause = event.timeStamp;
        return { kind: 'input', event, ...this.#occasion() };
      }
      case 'e':
      case 'x':
      case 'c':
        return {
          kind: 'emission',
          name: this.#text(first),
          subscription: readWhole(second),
          outcome: kind === 'c' ? { kind: 'complete' } : this.#outcome(kind === 'x', third, fourth),
          ...this.#occasion(),
        };
      case 'v':
      case 'w': {
        const outcome = this.#outcome(kind === 'w', second, third);
        const origin = kind === 'w' ? fourth : third;
        const name = this.#text(first);
        return { kind: 'read', name, outcome, ...(origin && { origin: readOrigin(origin) }) };
      }
      case 'p':
      case 'r':
        return this.#speed(first, {
          kind: kind === 'p' ? 'pause' : 'resume',
          reason: this.#text(second),
        });
      case 'z':
        return this.#speed(first, { kind: 'scale', scale: this.#number(second) });
      case 'P':
      case 'R':
      case 'Z':
        return { ...(this.read(kind.toLowerCase() + rest) as SpeedEntry), isInner: true };
      case 'k': {
        const checksum = second ? readWhole(second) : undefined;
        return { kind: 'checksum', name: this.#text(first), checksum };
      }
      default:
        return refuse('a known kind of word', word);
    }
  }

  #frame(time: string, pacedDelta: string, restarts: boolean): Entry {
    const timestamp = this.#time(time);
    if (!Number.isFinite(timestamp)) refuse("a frame's time", time);
    const delta = pacedDelta
      ? Number(pacedDelta)
      : plainDelta(timestamp, this.#latestFrame, restarts);
    if (!(delta >= 0 && delta < Infinity)) refuse("a frame's delta", pacedDelta);
    this.#latestFrame = timestamp;
    this.#moment = 'between';
    return { kind: 'frame', timestamp, delta, restarts };
  }

  #event(control: string, value: string, stamp: string, fields: string): ControlEvent {
    if (stamp) this.#inputStamp = stamp === NONE ? undefined : this.#time(stamp);
    if (fields) {
      const parts = fields === NONE ? [] : fields.split('.');
      const keys = parts.filter((_, index) => index % 2 === 0);
      this.#inputFields = Object.fromEntries(
        keys.map((key, index) => [this.#text(key), this.#lookUp(parts[2 * index + 1]).value]),
      );
    }
    const timeStamp = this.#inputStamp;
    return {
      control: this.#text(control),
      value: this.#number(value),
      ...(timeStamp !== undefined && { timeStamp }),
      ...this.#inputFields,
    };
  }

  #outcome(isError: boolean, first: string, second: string): Outcome {
    return isError
      ? { kind: 'error', name: this.#text(first), message: this.#text(second) }
      : { kind: 'value', text: this.#lookUp(first).text };
  }

  #speed(index: string, change: SpeedEntry['change']): SpeedEntry {
    const path = this.#lookUp(index).value;
    if (!Array.isArray(path) || !path.every((name) => typeof name === 'string')) {
      refuse("a timeline's path", path);
    }
    return { kind: 'speed', path, change, ...this.#occasion() };
  }

  #occasion(): Occasion {
    const cause = this.#cause;
    this.#cause = undefined;
    return { moment: this.#moment, cause };
  }

  #time(word: string): number {
    const time = readTime(word, this.#latestFrame);
    return Number.isNaN(time) && word !== '=NaN' ? refuse('a time', word) : time;
  }

  #lookUp(index = ''): { readonly text: string; readonly value: unknown } {
    return this.#dictionary[readWhole(index)] ?? refuse('an index into the dictionary', index);
  }

  #text(index: string): string {
    const { value } = this.#lookUp(index);
    return typeof value === 'string' ? value : refuse('a text', value);
  }

  #number(index: string): number {
    const { value } = this.#lookUp(index);
    return typeof value === 'number' ? value : refuse('a number', value);
  }
}

function readMoment(word: string): Moment {
  return MOMENTS[readWhole(word)] ?? refuse('a moment', word);
}

function readOrigin(word: string): Origin {
  const isForeign = word.endsWith(FOREIGN);
  return { moment: readMoment(isForeign ? word.slice(0, -1) : word), isForeign };
}

function readWhole(word: string): number {
  return /^[\da-z]{1,10}$/.test(word) ? parseInt(word, RADIX) : refuse('a whole number', word);
}

function refuse(expected: string, found: unknown): never {
  throw new SyntaxError(`expected ${expected}, got ${describe(found)}`);
}
