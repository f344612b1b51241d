import { pathStep } from '../../internal/data';

/** An object's contents at one moment. */
export class ObjectSnapshot {
  /** The name of the object's class. */
  readonly kind: string;
  /** The elements of an array, a set or binary data; a map's keys. */
  items: ArrayLike<Snapshot> = [];
  /** All other contents, keyed by their step in a path, such as `.x`. */
  readonly fields = new Map<string, Snapshot>();

  constructor(kind: string) {
    this.kind = kind;
  }
}

export type Snapshot =
  | ObjectSnapshot
  | string
  | number
  | bigint
  | boolean
  | symbol
  | null
  | undefined;

/**
 * Copies a value deeply, cycles included, so that later changes to the value leave the copy alone.
 */
export function snapshot(value: unknown): Snapshot {
  const copies = new Map<object, ObjectSnapshot>();
  const take = (part: unknown): Snapshot => {
    if (Object(part) !== part) return part as Snapshot;
    const object = part as object;
    if (!copies.has(object)) copies.set(object, new ObjectSnapshot(kindOf(object)));
    return copies.get(object);
  };
  const root = take(value);
  // A map's iterator visits entries that are added on the way, so depth costs no stack.
  for (const [object, copy] of copies) fill(copy, object, take);
  return root;
}

function kindOf(object: object): string {
  const prototype = Object.getPrototypeOf(object) as { constructor?: { name?: string } } | null;
  return prototype?.constructor?.name || 'Object';
}

function fill(copy: ObjectSnapshot, object: object, take: (part: unknown) => Snapshot): void {
  const { fields } = copy;
  if (Array.isArray(object) || object instanceof Set) {
    copy.items = Array.from(object as Iterable<unknown>, take);
  } else if (object instanceof DataView) {
    copy.items = new Uint8Array(object.buffer, object.byteOffset, object.byteLength).slice();
  } else if (ArrayBuffer.isView(object)) {
    // Node's Buffer has a `slice` of its own, which does not copy.
    copy.items = Uint8Array.prototype.slice.call(object);
  } else if (copy.kind === 'ArrayBuffer' || copy.kind === 'SharedArrayBuffer') {
    copy.items = new Uint8Array(object as ArrayBuffer).slice();
  } else if (object instanceof Map) {
    copy.items = Array.from(object.keys(), take);
    for (const [key, entry] of object as Map<unknown, unknown>) {
      const isPlain = typeof key === 'string' || typeof key === 'number';
      const name = typeof key === 'string' ? JSON.stringify(key) : key;
      fields.set(isPlain ? `.get(${name as string})` : `.values()[${fields.size}]`, take(entry));
    }
  } else {
    if (object instanceof Date) fields.set('.getTime()', object.getTime());
    if (object instanceof RegExp) fields.set('.toString()', object.toString());
    if (object instanceof Error) fields.set('.message', object.message);
    for (const [key, entry] of Object.entries(object)) {
      fields.set(pathStep(key), take(entry));
    }
  }
}
