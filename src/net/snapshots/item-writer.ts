import { type ItemVersion, markItems } from '../../sim/replication';
import { encode } from '../wire';
import { ByteWriter, toZigzag } from './item-bytes';
import { ADD, CHANGE, END, KEEP, RUN_KINDS, SEEK, WAIT } from './item-runs';
import { writeChange, writeValue } from './item-values';

/** The items that a snapshot gives a client. */
export interface SentItems {
  readonly items: readonly (readonly ItemVersion[])[];
  /** The items that are older than the snapshot's tick. */
  readonly waiting?: ReadonlySet<ItemVersion>;
}

/** The store of encoded changes starts afresh once it is this full. */
const MAX_CHANGE_BYTES = 2 ** 16;

/** Encodes the items of a room's snapshots. Clients that have the same base share an item's change. */
export class ItemWriter {
  readonly #message = new ByteWriter();
  readonly #changes = new ByteWriter();
  /** How many bytes of changes have been dropped. A version's place counts from the very first. */
  #droppedBytes = 0;
  /** For each item of the list being written: the kind of its run, and its place in the base. */
  readonly #kinds: number[] = [];
  readonly #sources: number[] = [];

  /** Returns the delta from `base`, or all the items without one. The next call overwrites it. */
  write(base: SentItems | undefined, next: SentItems): Uint8Array {
    const message = this.#message;
    message.length = 0;
    next.items.forEach((items, index) =>
      this.#writeCollection(base?.items[index] ?? [], items, next.waiting),
    );
    return message.bytes.subarray(0, message.length);
  }

  /** Encodes an item's change unless that has been done, and returns how many bytes it takes. */
  prepareChange(base: ItemVersion, next: ItemVersion): number {
    if (next.changeBase === base.serial && next.changeStart >= this.#droppedBytes)
      return next.changeLength;
    const changes = this.#changes;
    if (changes.length > MAX_CHANGE_BYTES) {
      this.#droppedBytes += changes.length;
      changes.length = 0;
    }
    const start = changes.length;
    writeChange(changes, base.values, next.values);
    next.changeBase = base.serial;
    next.changeStart = this.#droppedBytes + start;
    return (next.changeLength = changes.length - start);
  }

  #writeCollection(
    base: readonly ItemVersion[],
    next: readonly ItemVersion[],
    waiting: SentItems['waiting'],
  ): void {
    const message = this.#message;
    const kinds = this.#kinds;
    const sources = this.#sources;
    this.#match(base, next, waiting);

    const shapes = new KnownShapes(base, next);
    let cursor = 0;
    for (let start = 0, end = 0; start < next.length; start = end) {
      const kind = kinds[start]!;
      const source = sources[start]!;
      const advance = kind === ADD ? 0 : 1;
      do end++;
      while (
        end < next.length &&
        kinds[end] === kind &&
        sources[end] === sources[end - 1]! + advance
      );

      if (advance) {
        if (source !== cursor) message.whole(toZigzag(source - cursor) * RUN_KINDS + SEEK);
        cursor = source + end - start;
      }
      message.whole((end - start) * RUN_KINDS + kind);
      if (kind === CHANGE)
        for (let at = start; at < end; at++) this.#writeChange(base[sources[at]!]!, next[at]!);
      else if (kind === ADD)
        for (let at = start; at < end; at++) this.#writeNew(next[at]!, shapes.find(at));
    }
    message.whole(END);
  }

  #match(
    base: readonly ItemVersion[],
    next: readonly ItemVersion[],
    waiting: SentItems['waiting'],
  ): void {
    const mark = markItems(base);
    for (let at = 0; at < next.length; at++) {
      const item = next[at]!;
      const old = counterpartOf(item, base, mark);
      this.#sources[at] = old ? item.record.place : -1;
      if (old !== item) this.#kinds[at] = old ? CHANGE : ADD;
      else this.#kinds[at] = waiting?.has(item) ? WAIT : KEEP;
    }
  }

  #writeChange(base: ItemVersion, next: ItemVersion): void {
    const length = this.prepareChange(base, next);
    const start = next.changeStart - this.#droppedBytes;
    this.#message.copy(this.#changes, start, length);
  }

  #writeNew({ shape, values }: ItemVersion, sameShapeAt: number): void {
    const message = this.#message;
    message.whole(sameShapeAt + 1);
    if (sameShapeAt < 0) message.block(encode(shape.outline));
    for (const value of values) writeValue(message, undefined, value);
  }
}

/** The version of an item among those that have that mark, if a change can be made from it. */
export function counterpartOf(
  { record, shape }: ItemVersion,
  marked: readonly ItemVersion[],
  mark: number,
): ItemVersion | undefined {
  if (record.mark !== mark) return undefined;
  const old = marked[record.place]!;
  return old.shape === shape || old.shape.signature === shape.signature ? old : undefined;
}

/** Finds an item that the client already has with the same shape, so that keys are sent once. */
class KnownShapes {
  #places: Map<string, number> | undefined;
  #searched = 0;

  constructor(
    private readonly base: readonly ItemVersion[],
    private readonly next: readonly ItemVersion[],
  ) {}

  /** Returns a place in the base, or after it among the items before `next[at]`, or else -1. */
  find(at: number): number {
    const { base, next } = this;
    const { signature } = next[at]!.shape;
    if (base[0]?.shape.signature === signature) return 0;
    const places = (this.#places ??= new Map<string, number>());
    while (!places.has(signature) && this.#searched < base.length + at) {
      const place = this.#searched++;
      const { shape } = place < base.length ? base[place]! : next[place - base.length]!;
      if (!places.has(shape.signature)) places.set(shape.signature, place);
    }
    return places.get(signature) ?? -1;
  }
}
