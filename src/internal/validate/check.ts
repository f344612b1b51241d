import { isObservable } from 'rxjs';

/** Makes the compiler say which keys of `T` a list lacks, where it can see what the list holds. */
type Complete<T, Name> = string extends Name
  ? unknown
  : [keyof T] extends [Name]
    ? unknown
    : { readonly lacks: Exclude<keyof T, Name> };

/** Refuses an option that a call does not take: ignored, a misspelling would go unnoticed. */
export function requireKnownOptions<T extends object, Name extends string = string>(
  call: string,
  options: T,
  names: readonly (Name & keyof T)[] & Complete<T, Name>,
): void {
  requireObject(call, 'options', options);
  const stray = Object.keys(options).find((key) => !(names as readonly string[]).includes(key));
  if (stray === undefined) return;
  throw new TypeError(`${call}: unknown option ${describe(stray)}; it takes ${names.join(', ')}`);
}

/** A whole file that is passed in the wrong place must not bury the message. */
const MAX_QUOTED_CHARACTERS = 200;

/** A value as an error message shows it. */
export function describe(value: unknown): string {
  if (typeof value === 'string') {
    const quoted = JSON.stringify(value.slice(0, MAX_QUOTED_CHARACTERS));
    return value.length > MAX_QUOTED_CHARACTERS ? `${quoted}…` : quoted;
  }
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || !value) return String(value);
  return Array.isArray(value) ? 'an array' : 'an object';
}

/** Throws an error such as `fixedStep: hz must be a positive number, got 0`. */
export function fail(call: string, name: string, expected: string, value: unknown): never {
  const Kind = typeof value === 'number' ? RangeError : TypeError;
  throw new Kind(`${call}: ${name} must be ${expected}, got ${describe(value)}`);
}

export function requireFinite(call: string, name: string, value: number): void {
  if (!Number.isFinite(value)) fail(call, name, 'a finite number', value);
}

export function requirePositive(call: string, name: string, value: number): void {
  if (!(Number.isFinite(value) && value > 0)) fail(call, name, 'a positive number', value);
}

export function requireNonNegative(call: string, name: string, value: number): void {
  if (!(Number.isFinite(value) && value >= 0)) fail(call, name, 'a finite number from 0 up', value);
}

export function requireWhole(call: string, name: string, value: number, least: number): void {
  if (!(Number.isSafeInteger(value) && value >= least)) {
    fail(call, name, `a whole number from ${least} up`, value);
  }
}

export function requireString(call: string, name: string, value: unknown): void {
  if (typeof value !== 'string' || !value) fail(call, name, 'a non-empty string', value);
}

export function requireFunction(call: string, name: string, value: unknown): void {
  if (typeof value !== 'function') fail(call, name, 'a function', value);
}

export function requireObject(call: string, name: string, value: unknown): void {
  if (typeof value !== 'object' || !value || Array.isArray(value)) {
    fail(call, name, 'an object', value);
  }
}

export function requireObservable(call: string, name: string, value: unknown): void {
  if (!isObservable(value)) fail(call, name, 'an Observable', value);
}

export function requireOneOf<T>(call: string, name: string, value: T, choices: readonly T[]): void {
  if (!choices.includes(value)) {
    fail(call, name, `one of ${choices.map(describe).join(', ')}`, value);
  }
}
