/** The longest preview, in characters. */
const MAX_CHARACTERS = 120;
const MAX_ITEMS = 5;
const MAX_DEPTH = 2;

/** What a preview shows of an object: some text, and perhaps its first few parts. */
class Sketch {
  constructor(
    readonly form: 'text' | 'error' | 'named' | 'array' | 'object',
    readonly label: string,
    readonly parts: readonly unknown[] = [],
    readonly keys: readonly string[] = [],
    readonly hasMore = false,
  ) {}
}

export function clip(text: string, length = MAX_CHARACTERS): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** Formats any value as a short line. Calls no getter, `toString` or `toJSON`, and never throws. */
export function preview(value: unknown): string {
  return clip(format(sketch(value)));
}

/**
 * Copies as much of a value as its preview shows, which costs far less than formatting it. The
 * copy has the same preview, whatever becomes of the value, and does not keep the value alive.
 */
export function sketch(value: unknown): unknown {
  try {
    return copy(value, 0);
  } catch {
    return new Sketch('text', '(unreadable)');
  }
}

function copy(value: unknown, depth: number): unknown {
  if (typeof value === 'function') return new Sketch('text', 'function');
  if (typeof value !== 'object' || !value || value instanceof Sketch) return value;
  if (Array.isArray(value)) {
    if (depth >= MAX_DEPTH) return new Sketch('text', '[…]');
    const items: unknown[] = [];
    for (let i = 0; i < value.length && i < MAX_ITEMS; i++) items.push(copyField(value, i, depth));
    return new Sketch('array', '', items, undefined, value.length > MAX_ITEMS);
  }

  const kind = kindOf(value);
  if (kind) {
    if (value instanceof Map) return new Sketch('text', `Map(${value.size})`);
    if (value instanceof Set) return new Sketch('text', `Set(${value.size})`);
    if (ArrayBuffer.isView(value)) return new Sketch('text', `${kind}(${value.byteLength} bytes)`);
    if (value instanceof Error) return new Sketch('error', kind, [copy(value.message, depth + 1)]);
  }
  if (depth >= MAX_DEPTH) return new Sketch('text', kind || '{…}');
  // A mesh and its like have hundreds of fields, and are known by their name.
  if (kind && Object.hasOwn(value, 'name')) {
    return new Sketch('named', kind, [copyField(value, 'name', depth)]);
  }
  const keys = keysOf(value);
  const hasMore = keys.length > MAX_ITEMS;
  const shown = hasMore ? keys.slice(0, MAX_ITEMS) : keys;
  const fields = shown.map((key) => copyField(value, key, depth));
  return new Sketch('object', kind, fields, shown, hasMore);
}

function copyField(owner: object, key: string | number, depth: number): unknown {
  const found = Object.getOwnPropertyDescriptor(owner, key);
  return found?.get ? new Sketch('text', '(getter)') : copy(found?.value, depth + 1);
}

function format(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(clip(value));
  if (typeof value === 'number') {
    // Rounding never reaches the digits before the point.
    return `${+(Math.abs(value) < 1000 ? value.toPrecision(4) : value.toFixed(1))}`;
  }
  if (typeof value === 'bigint')
    return BigInt.asIntN(256, value) === value ? `${value}n` : 'BigInt';
  if (!(value instanceof Sketch)) return clip(String(value));

  const { form, label, parts, keys, hasMore } = value;
  const items = parts.map((part, i) => (i in keys ? `${clip(keys[i]!)}: ` : '') + format(part));
  const list = [...items, ...(hasMore ? ['…'] : [])].join(', ');
  switch (form) {
    case 'text':
      return label;
    case 'error':
      return `${label}: ${list}`;
    case 'named':
      return `${label} ${list}`;
    case 'array':
      return `[${list}]`;
    case 'object':
      return `${label} {${list}}`.trimStart();
  }
}

/** Listing keys takes time in proportion to their number, so huge objects are listed only once. */
const firstKeys = /* @__PURE__ */ new WeakMap<object, string[]>();

function keysOf(value: object): string[] {
  const keys = firstKeys.get(value) ?? Object.keys(value);
  if (keys.length > 1000) firstKeys.set(value, keys.slice(0, MAX_ITEMS + 1));
  return keys;
}

/** The name of a value's class, or nothing for a plain object. */
function kindOf(value: object): string {
  const prototype = Object.getPrototypeOf(value) as { constructor?: { name?: unknown } } | null;
  if (prototype === Object.prototype) return '';
  const name = prototype?.constructor?.name;
  return typeof name === 'string' && name !== 'Object' ? clip(name) : '';
}
