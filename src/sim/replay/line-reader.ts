import { isPlainObject } from '../../internal/data';
import { escapeCharacter } from '../../internal/util';
import { MAX_LINE_CHARACTERS } from './format';
import { quote } from './replay';

/** The error with which `parseReplay` refuses a file. The message gives the line and the cause. */
export class ReplayError extends Error {
  override readonly name = 'ReplayError';

  constructor(
    /** The line number as an editor counts it: from 1, with blank lines included. */
    readonly line: number,
    cause: string,
  ) {
    super(`parseReplay: line ${line}: ${escapeControls(cause)}`);
  }
}

/** A cause may quote the file, whose control characters must not reach a page or a terminal. */
export function escapeControls(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, escapeCharacter);
}

/**
 * Throws a `ReplayError` for the line at `index` in the text. Lines are counted only on failure.
 */
export function refuseAt(text: string, index: number, cause: string): never {
  let line = 1;
  for (let i = 0; i < index; i++) {
    if (text[i] === '\n' || (text[i] === '\r' && text[i + 1] !== '\n')) line++;
  }
  throw new ReplayError(line, cause);
}

/** Yields the lines that are not blank. A byte-order mark counts as a space. */
export function* linesOf(text: string): Generator<Line, undefined> {
  for (const { 0: found, index } of text.matchAll(/\S[^\r\n]*/g)) {
    const content = found.trimEnd();
    if (content.length > MAX_LINE_CHARACTERS) {
      refuseAt(
        text,
        index,
        `the line has ${content.length} characters, and the limit is ${MAX_LINE_CHARACTERS}`,
      );
    }
    yield new Line(text, index, content);
  }
}

/** One parsed line of a replay file. Each check throws a `ReplayError` that names this line. */
export class Line {
  /** The line's fields. Empty if the line is not a JSON object. */
  readonly fields: Readonly<Record<string, unknown>>;
  /** Why the line is not a JSON object, or `undefined` if it is one. */
  readonly fault: string | undefined;
  readonly #text: string;
  readonly #index: number;
  readonly #content: string;

  constructor(text: string, index: number, content: string) {
    [this.fields, this.fault] = parseObject(content);
    this.#text = text;
    this.#index = index;
    this.#content = content;
  }

  /** Whether this may be the incomplete last line of a file that was cut off. */
  get isCutOff(): boolean {
    const content = this.#content;
    if (!content.startsWith('{')) return false;
    if (content.startsWith('{"entry"') ? isClosed(content) : /.\{|\}/s.test(content)) return false;
    return !this.#text.slice(this.#index + content.length).trim();
  }

  refuse(cause: string): never {
    return refuseAt(this.#text, this.#index, cause);
  }

  refuseValue(name: string, kind: string, value: unknown): never {
    return this.refuse(`${name} must be ${kind}, got ${quote(value)}`);
  }

  readWhole(name: string, min: number, max = Number.MAX_SAFE_INTEGER): number {
    const value = this.fields[name] as number;
    if (Number.isInteger(value) && value >= min && value <= max) return value + 0;
    const range = max === Number.MAX_SAFE_INTEGER ? 'up' : `to ${max}`;
    return this.refuseValue(name, `a whole number from ${min} ${range}`, value);
  }

  /** A field's value as JSON text, in one spelling. */
  readJson(name: string): string {
    if (!(name in this.fields)) this.refuse(`the field ${quote(name)} is missing`);
    try {
      return JSON.stringify(this.fields[name]);
    } catch {
      return this.refuse(`${name} is nested too deeply`);
    }
  }

  readBySeat(name: string, seats: number): readonly unknown[] {
    const value = this.fields[name];
    if (!Array.isArray(value)) return this.refuseValue(name, 'an array, by seat', value);
    if (value.length !== seats) this.refuseValue(`${name}.length`, `${seats}`, value.length);
    return value;
  }

  /**
   * Refuses unknown fields, so that an optional field with a damaged name does not pass as absent.
   */
  allowOnly(...names: string[]): void {
    const other = Object.keys(this.fields).find((name) => !names.includes(name));
    if (other !== undefined) this.refuse(`the field ${quote(other)} does not belong here`);
  }
}

/**
 * Whether the brace that opens an entry's line is closed. No other line after the header has a brace
 * inside it.
 */
function isClosed(content: string): boolean {
  let depth = 0;
  for (const [token] of content.matchAll(/"(?:[^"\\]|\\.?)*"?|[{}]/gs)) {
    if (token === '{') depth++;
    else if (token === '}' && !--depth) return true;
  }
  return false;
}

function parseObject(content: string): [fields: Record<string, unknown>, fault?: string] {
  try {
    const value: unknown = JSON.parse(content);
    return isPlainObject(value) ? [value] : [{}, `this is ${quote(value)}, not a JSON object`];
  } catch {
    // The parser's own message differs between engines, and quotes the line's raw bytes.
    return [{}, 'this is not valid JSON'];
  }
}
