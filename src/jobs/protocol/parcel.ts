import { isHeapBuffer } from '../../columns/memory';

/** A value that is ready for `postMessage`, and the parts of it to move rather than copy. */
export interface Parcel<T = unknown> {
  readonly value: T;
  readonly transfer: readonly object[];
}

/**
 * Packs a job's arguments or its result. A column is a view of a heap, so posting it as it is would
 * copy a whole unshared heap. Such a column is replaced by a copy of itself alone.
 *
 * @param onShared - Called with each shared heap. Columns of a shared heap are not copied.
 */
export function packParcel(
  value: unknown,
  transfer: readonly object[],
  onShared?: (heap: ArrayBufferLike) => void,
): Parcel {
  const copies: object[] = [];
  const packed = replaceColumns(value, (column) => {
    if (!(column.buffer instanceof ArrayBuffer)) {
      onShared?.(column.buffer);
      return column;
    }
    const copy = copyColumn(column);
    copies.push(copy.buffer);
    return copy;
  });
  // Moving a column's buffer would empty every table of its heap. The copy is moved instead.
  return {
    value: packed,
    transfer: [...transfer.filter((part) => !isHeapBuffer(part)), ...copies],
  };
}

/** Returns the copy that another thread would receive. Throws if the parcel cannot be posted. */
export function cloneParcel({ value, transfer }: Parcel): Parcel {
  return structuredClone({ value, transfer }, { transfer: transfer as Transferable[] });
}

/** A view of the same type, on a buffer that holds only the column's own bytes. */
function copyColumn(column: ArrayBufferView): ArrayBufferView {
  const { buffer } = new Uint8Array(column.buffer, column.byteOffset, column.byteLength).slice();
  const View = column.constructor as new (buffer: ArrayBuffer) => ArrayBufferView;
  return new View(buffer);
}

/**
 * Returns `root` with every view of a heap replaced, however deeply it is nested. `root` is left
 * unchanged: the containers that lead to a replaced view are rebuilt, with their cycles.
 */
function replaceColumns(
  root: unknown,
  replace: (column: ArrayBufferView) => ArrayBufferView,
): unknown {
  if (!isObject(root)) return root;

  // A Map's iterator also visits the entries that are added on the way, so neither loop recurses.
  const holders = new Map<object, object[]>([[root, []]]);
  const replacements = new Map<unknown, object>();
  for (const value of holders.keys()) {
    if (ArrayBuffer.isView(value)) {
      const replacement = isHeapBuffer(value.buffer) ? replace(value) : value;
      if (replacement !== value) replacements.set(value, replacement);
      continue;
    }
    for (const part of partsOf(value)) {
      if (!isObject(part)) continue;
      if (holders.has(part)) holders.get(part)!.push(value);
      else holders.set(part, [value]);
    }
  }
  for (const value of replacements.keys()) {
    for (const holder of holders.get(value as object)!) {
      if (!replacements.has(holder)) replacements.set(holder, emptyLike(holder));
    }
  }

  const swap = (part: unknown): unknown => replacements.get(part) ?? part;
  for (const [value, replacement] of replacements) {
    if (!ArrayBuffer.isView(value)) fill(replacement, value as object, swap);
  }
  return swap(root);
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

/** The values that a structured clone of `container` would visit. */
function partsOf(container: object): Iterable<unknown> {
  if (container instanceof Map) return [...container.keys(), ...container.values()];
  if (container instanceof Set) return container;
  return container instanceof Error ? [container.cause] : Object.values(container);
}

function emptyLike(container: object): object {
  if (container instanceof Map) return new Map();
  if (container instanceof Set) return new Set();
  if (container instanceof Error) {
    const { name, message, stack } = container;
    return Object.assign(new Error(message), { name, stack });
  }
  if (Array.isArray(container)) return Object.assign([], { length: container.length });
  // Without a prototype, a key named __proto__ is a key like any other.
  return Object.create(null) as object;
}

function fill(target: object, source: object, swap: (part: unknown) => unknown): void {
  if (source instanceof Map) {
    for (const [key, part] of source) (target as typeof source).set(swap(key), swap(part));
  } else if (source instanceof Set) {
    for (const part of source) (target as typeof source).add(swap(part));
  } else if (source instanceof Error) {
    (target as Error).cause = swap(source.cause);
  } else {
    for (const [key, part] of Object.entries(source)) Reflect.set(target, key, swap(part));
  }
}
