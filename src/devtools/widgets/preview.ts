/** The longest preview, in characters. */
const MAX_CHARACTERS = 120;
const MAX_ITEMS = 5;
const MAX_DEPTH = 2;

export function clip(text: string, length = MAX_CHARACTERS): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** Formats any value as a short line. Calls no getter, `toString` or `toJSON`, and never throws. */
export function preview(value: unknown): string {
  try {
    return clip(show(value, 0));
  } catch {
    return '(unreadable)';
  }
}

function show(value: unknown, depth: number): string {
  if (typeof value === 'string') return JSON.stringify(clip(value));
  if (typeof value === 'number')
    return `${Number.isInteger(value) ? value : +value.toPrecision(4)}`;
  if (typeof value === 'bigint')
    return BigInt.asIntN(256, value) === value ? `${value}n` : 'BigInt';
  if (typeof value === 'function') return 'function';
  if (typeof value !== 'object' || !value) return clip(String(value));
  if (value instanceof Map) return `Map(${value.size})`;
  if (value instanceof Set) return `Set(${value.size})`;

  const kind = kindOf(value);
  if (ArrayBuffer.isView(value)) return `${kind}(${value.byteLength} bytes)`;
  if (value instanceof Error) return `${kind}: ${show(value.message, depth + 1)}`;
  if (depth >= MAX_DEPTH) return Array.isArray(value) ? '[…]' : kind || '{…}';

  const field = (key: string): string => {
    const found = Object.getOwnPropertyDescriptor(value, key);
    return found?.get ? '(getter)' : show(found?.value, depth + 1);
  };
  if (Array.isArray(value)) return `[${joinFirst(value.length, (i) => field(`${i}`))}]`;
  // A mesh and its like have hundreds of fields, and are known by their name.
  if (kind && Object.hasOwn(value, 'name')) return `${kind} ${field('name')}`;
  const keys = keysOf(value);
  const fields = joinFirst(keys.length, (i) => `${clip(keys[i]!)}: ${field(keys[i]!)}`);
  return `${kind} {${fields}}`.trimStart();
}

/** Listing keys takes time in proportion to their number, so huge objects are listed only once. */
const firstKeys = new WeakMap<object, string[]>();

function keysOf(value: object): string[] {
  const keys = firstKeys.get(value) ?? Object.keys(value);
  if (keys.length > 1000) firstKeys.set(value, keys.slice(0, MAX_ITEMS + 1));
  return keys;
}

function joinFirst(count: number, item: (index: number) => string): string {
  const items = Array.from({ length: Math.min(count, MAX_ITEMS) }, (_, i) => item(i));
  return [...items, ...(count > MAX_ITEMS ? ['…'] : [])].join(', ');
}

/** The name of a value's class, or nothing for a plain object. */
function kindOf(value: object): string {
  const prototype = Object.getPrototypeOf(value) as { constructor?: { name?: unknown } } | null;
  const name = prototype?.constructor?.name;
  return typeof name === 'string' && name !== 'Object' ? clip(name) : '';
}
