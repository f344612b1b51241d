// Plain data as TypeScript source. Whatever a value or a name holds, it stays text.
import { typedArrayKind } from '../../internal/data';
import { escapeCharacter } from '../../internal/util';

export const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

const LINE_CHARACTERS = 100;
const INDENT = '  ';
/** Control characters, lone surrogates and line separators, which an editor would hide or change. */
const INVISIBLE = /[\p{C}\p{Zl}\p{Zp}]/gu;

/** Writes each UTF-16 unit of a text as an escape that both JSON and JavaScript read. */
export function escapeUnits(text: string): string {
  return text.replace(/[^]/g, escapeCharacter);
}

export function doubleQuoted(text: string): string {
  return JSON.stringify(text).replace(INVISIBLE, escapeUnits);
}

export function stringLiteral(text: string): string {
  const body = doubleQuoted(text).slice(1, -1);
  return `'${body.replace(/\\.|'/g, (part) => (part === "'" ? "\\'" : part === '\\"' ? '"' : part))}'`;
}

/** A template literal for lines of printable ASCII. */
export function templateLiteral(text: string): string {
  return `\`${text.replace(/[\\`]|\$(?=\{)/g, '\\$&')}\``;
}

/**
 * An expression that makes the value. A value that is too long for its line is broken over several.
 *
 * @param indent - The indentation of the line in which the expression starts.
 * @param used - How many further characters that line has.
 */
export function literal(value: unknown, indent = '', used = 0): string {
  const flat = flatLiteral(value);
  if (typeof value !== 'object' || !value || indent.length + used + flat.length < LINE_CHARACTERS) {
    return flat;
  }
  const { open, parts, close } = partsOf(value);
  const inner = indent + INDENT;
  const items = parts.map(([key, part]) => `${key}${literal(part, inner, key.length)},`);
  const isNumbers = parts.every(([key, part]) => !key && typeof part === 'number');
  const lines = isNumbers ? fill(items, LINE_CHARACTERS - inner.length) : items;
  return [open, ...lines.map((line) => inner + line), indent + close].join('\n');
}

function flatLiteral(value: unknown): string {
  if (typeof value === 'string') return stringLiteral(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'object' || !value)
    return Object.is(value, -0) ? '-0' : `${value as number}`;
  const { open, parts, close } = partsOf(value);
  const body = parts.map(([key, part]) => key + flatLiteral(part)).join(', ');
  return open === '{' && body ? `{ ${body} }` : open + body + close;
}

function partsOf(value: object): {
  open: string;
  parts: [key: string, part: unknown][];
  close: string;
} {
  const kind = typedArrayKind(value);
  if (!kind && !Array.isArray(value)) {
    const parts = Object.entries(value).map(([key, part]): [string, unknown] => [
      `${keyOf(key)}: `,
      part,
    ]);
    return { open: '{', parts, close: '}' };
  }
  const parts = Array.from(value as unknown[], (part): [string, unknown] => ['', part]);
  return kind ? { open: `new ${kind}([`, parts, close: '])' } : { open: '[', parts, close: ']' };
}

function keyOf(key: string): string {
  // Unless it is computed, this key sets the prototype.
  if (key === '__proto__') return `[${stringLiteral(key)}]`;
  return /^[a-z$_][\w$]*$/i.test(key) ? key : stringLiteral(key);
}

/** Puts as many items on each line as fit. */
function fill(items: readonly string[], width: number): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.at(-1);
    if (last && last.length + item.length < width) lines[lines.length - 1] = `${last} ${item}`;
    else lines.push(item);
  }
  return lines;
}
