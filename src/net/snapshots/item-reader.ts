import {
  type CheckedRules,
  type Item,
  ItemShape,
  MAX_OUTLINE_DEPTH,
  type Outline,
} from '../../sim/replication';
import { decode } from '../wire';
import { badItems, ByteReader, fromZigzag } from './item-bytes';
import { ADD, CHANGE, END, RUN_KINDS, SEEK, WAIT } from './item-runs';
import { readChange, readValue } from './item-values';

/** The items that a client has of one snapshot. */
export interface ReceivedItems {
  readonly items: readonly (readonly Item[])[];
  /** The items that are older than the snapshot's tick. */
  readonly waiting: ReadonlySet<Item>;
}

/**
 * Reverses `ItemWriter.write`, or throws a `NetError`. The result is never more than the base and
 * one value for each byte.
 */
export function readItems(
  rules: readonly CheckedRules[],
  base: ReceivedItems | undefined,
  bytes: Uint8Array,
): ReceivedItems {
  const reader = new ByteReader(bytes);
  const waiting = new Set<Item>();
  const items = rules.map((each, index) =>
    readCollection(reader, each, base?.items[index] ?? [], waiting),
  );
  if (!reader.isAtEnd) throw badItems('they have more collections than the game');
  return { items, waiting };
}

function readCollection(
  reader: ByteReader,
  rules: CheckedRules,
  base: readonly Item[],
  waiting: Set<Item>,
): Item[] {
  const items: Item[] = [];
  const isUsed = new Uint8Array(base.length);
  let cursor = 0;

  const takeFromBase = (kind: number): Item => {
    if (isUsed[cursor] !== 0) throw badItems('an item is outside the base, or is used twice');
    isUsed[cursor] = 1;
    const old = base[cursor++]!;
    if (kind === WAIT) waiting.add(old);
    return kind === CHANGE ? { shape: old.shape, values: readChange(reader, old.values) } : old;
  };
  const readNew = (): Item => {
    const place = reader.whole() - 1;
    const shape =
      place < 0 ? readShape(reader, rules) : (base[place] ?? items[place - base.length])?.shape;
    if (!shape) throw badItems('an item has the shape of one that is not there');
    return { shape, values: shape.precisions.map(() => readValue(reader, undefined)) };
  };

  for (let run = reader.whole(); run !== END; run = reader.whole()) {
    const kind = run % RUN_KINDS;
    const count = (run - kind) / RUN_KINDS;
    if (kind === END) throw badItems('a run is of no known kind');
    if (kind === SEEK) cursor += fromZigzag(count);
    else for (let n = 0; n < count; n++) items.push(kind === ADD ? readNew() : takeFromBase(kind));
  }
  return items;
}

function readShape(reader: ByteReader, rules: CheckedRules): ItemShape {
  const outline = decode(reader.block());
  if (!isOutline(outline, 1)) throw badItems('a shape is not a list of fields');
  const shape = new ItemShape(outline, rules);
  if (shape.idAt < 0) throw badItems('a shape has no id');
  return shape;
}

function isOutline(value: unknown, depth: number): value is Outline {
  const isField = (field: unknown): boolean => {
    if (!Array.isArray(field) || field.length !== 2 || typeof field[0] !== 'string') return false;
    const part: unknown = field[1];
    return typeof part === 'number' ? part >= 0 && part < Infinity : isOutline(part, depth + 1);
  };
  return depth <= MAX_OUTLINE_DEPTH && Array.isArray(value) && value.every(isField);
}
