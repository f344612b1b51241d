import { pathStep } from '../../internal/data';

/** What an object held at one moment. */
export class Copy {
  /** Its class's name. */
  readonly kind: string;
  /** The elements of an array, a set or binary data; a map's keys. */
  items: ArrayLike<Snapshot> = [];
  /** Everything else, under the step that a path takes to it, such as `.x`. */
  readonly fields = new Map<string, Snapshot>();

  constructor(kind: string) {
    this.kind = kind;
  }
}

export type Snapshot = Copy | string | number | bigint | boolean | symbol | null | undefined;

/** Copies a value in depth, cycles included, so that changing it later changes nothing here. */
export function snapshot(value: unknown): Snapshot {
  const copies = new Map<object, Copy>();
  const take = (part: unknown): Snapshot => {
    if (Object(part) !== part) return part as Snapshot;
    const object = part as object;
    if (!copies.has(object)) copies.set(object, new Copy(kindOf(object)));
    return copies.get(object);
  };
  const root = take(value);
  // A map's iterator reaches what is added on the way, so depth costs no stack.
  for (const [object, copy] of copies) fill(copy, object, take);
  return root;
}

function kindOf(object: object): string {
  const prototype = Object.getPrototypeOf(object) as { constructor?: { name?: string } } | null;
  return prototype?.constructor?.name || 'Object';
}

function fill(copy: Copy, object: object, take: (part: unknown) => Snapshot): void {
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
