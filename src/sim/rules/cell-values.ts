// A cell may keep values that checksums, the wire and JSON would each lose: undefined, -0, NaN and
// the infinities. In the saved form every array starts with a tag, which leaves room to write those
// too.
import { EmptyError, TimeoutError } from 'rxjs';
import {
  bytesOf,
  isPlainArray,
  isPlainObject,
  typedArrayKind,
  typedArrayOf,
} from '../../internal/data';
import { describe } from '../../internal/validate';
import { partsOfState } from '../state';

const ARRAY = 0;
const ERROR = 1;
const BYTES = 2;
/** A special value's tag is its index here plus this. */
const FIRST_SPECIAL = 3;
const SPECIALS = [undefined, -0, NaN, Infinity, -Infinity] as const;
const SAVED_SPECIALS = SPECIALS.map((_, index) => Object.freeze([FIRST_SPECIAL + index]));

/** The errors that `catchError` can keep. A load could not find any other class. */
const ERROR_CLASSES = [Error, TypeError, RangeError, EmptyError, TimeoutError] as const;

/**
 * The most levels of arrays and objects in a kept value, which also stops a value that holds
 * itself.
 */
const MAX_VALUE_DEPTH = 32;

/** A value that a cell cannot keep. The message says what the value is, and what to do instead. */
export class UnsavableValue extends Error {}

/** Copies a value into its saved form. `isOfState` says whether an object is a part of `game.state`. */
export function saveValue(
  value: unknown,
  isOfState: (object: object) => boolean,
  depth = 0,
): unknown {
  if (isSavedAsItIs(value)) return value;
  if (typeof value !== 'object' || !value) {
    const special = SPECIALS.findIndex((each) => Object.is(each, value));
    return (
      SAVED_SPECIALS[special] ?? refuse(`a ${typeof value}`, 'Keep plain data that says what to do')
    );
  }
  if (depth > MAX_VALUE_DEPTH)
    refuse(`data that is over ${MAX_VALUE_DEPTH} levels deep`, 'It may hold itself');
  // The outermost object is the operator's own record.
  if (depth > 0 && isOfState(value))
    refuse('a part of game.state, which a load would turn into a copy', 'Keep an id');

  if (isPlainArray(value)) {
    const saved = Array<unknown>(value.length + 1);
    saved[0] = ARRAY;
    for (let i = 0; i < value.length; i++) {
      const item = value[i];
      saved[i + 1] = isSavedAsItIs(item) ? item : saveValue(item, isOfState, depth + 1);
    }
    return saved;
  }
  if (isPlainObject(value)) return saveFields(value, isOfState, depth);
  const kind = typedArrayKind(value);
  if (kind !== undefined) return [BYTES, kind, bytesOf(value as Uint8Array).slice()];
  const errorClass = ERROR_CLASSES.findIndex(
    ({ prototype }) => prototype === Object.getPrototypeOf(value),
  );
  if (errorClass >= 0) {
    const fields = saveValue(fieldsOfError(value as Error), isOfState, depth + 1);
    return [ERROR, errorClass, (value as Error).message, fields];
  }
  return refuse(`an instance of ${value.constructor?.name ?? 'a class'}`, 'Keep plain data');
}

/** `saveValue` for what is known to be a plain object. */
export function saveFields(
  object: object,
  isOfState: (object: object) => boolean,
  depth: number,
): object {
  // A spread keeps a key named __proto__ as a field, where an assignment to a new object would not.
  const saved: Record<string, unknown> = { ...object };
  for (const key in saved) {
    const field = saved[key];
    if (!isSavedAsItIs(field)) saved[key] = saveValue(field, isOfState, depth + 1);
  }
  return saved;
}

/** Makes a new value from a saved one. Throws if `saveValue` cannot have written it. */
export function loadValue(saved: unknown): unknown {
  if (typeof saved !== 'object') return saved;
  if (!Array.isArray(saved)) return isPlainObject(saved) ? loadFields(saved) : saved;
  if (saved[0] !== ARRAY) return loadTagged(saved);
  const items = saved.slice(1) as unknown[];
  for (let i = 0; i < items.length; i++)
    if (typeof items[i] === 'object') items[i] = loadValue(items[i]);
  return items;
}

/** Loads a typed array, an error or a special value. */
function loadTagged(saved: unknown[]): unknown {
  const [tag, ...rest] = saved as [number, ...unknown[]];
  if (tag === BYTES)
    return typedArrayOf(rest[0] as string, new Uint8Array(rest[1] as Uint8Array).buffer);
  const ErrorClass = tag === ERROR ? ERROR_CLASSES[rest[0] as number] : undefined;
  if (ErrorClass)
    return Object.assign(new ErrorClass(), loadValue(rest[2]), { message: String(rest[1]) });
  if (!Number.isInteger(tag) || !(tag - FIRST_SPECIAL in SPECIALS))
    throw new TypeError(`a saved value has the tag ${describe(tag)}`);
  return SPECIALS[tag - FIRST_SPECIAL];
}

/**
 * What was put on an error, such as a `cause` or a timeout's `info`. The stack differs between
 * engines.
 */
function fieldsOfError(error: Error): object {
  const keys = [...Object.keys(error), ...('cause' in error ? ['cause'] : [])];
  const kept = keys.filter((key) => key !== 'stack' && key !== 'message');
  return Object.fromEntries(kept.map((key) => [key, Reflect.get(error, key)]));
}

function isSavedAsItIs(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  return typeof value === 'string' || typeof value === 'boolean' || value === null;
}

function loadFields(saved: Record<string, unknown>): object {
  const fields = { ...saved };
  for (const key in fields)
    if (typeof fields[key] === 'object') fields[key] = loadValue(fields[key]);
  return fields;
}

function refuse(what: string, advice: string): never {
  throw new UnsavableValue(`keeps ${what}. ${advice}`);
}

/** Tells whether an object is a part of a state. The state is searched only if that is asked. */
export function partTestOf(state: unknown): (object: object) => boolean {
  let parts: Set<unknown> | undefined;
  return (object) => (parts ??= partsOfState(state)).has(object);
}
