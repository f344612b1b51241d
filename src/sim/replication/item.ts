// An item travels as a flat list of values, and a shape that says where each belongs. Items that are
// built alike share a shape, so comparing two of them is one loop over two lists.
//
//     { id: 7, at: { x: 1.503, y: 2 }, brain }      fields: { at: 0.01, brain: 'never' }
//     outline   [['id', 0], ['at', [['x', 0.01], ['y', 0.01]]]]
//     values    [7, 150, 200]
import { objectOf, startsWithDigit } from '../../internal/data';
import type { CheckedRules } from './rules';

/**
 * An object's fields in order, each with its own outline or else its precision, which is 0 for none.
 * An empty object takes up one unused value, so that no part of an item is free to send.
 */
export type Outline = readonly (readonly [key: string, precisionOrFields: number | Outline])[];

/** How many levels of objects an outline has. A deeper object is one value, as is any list. */
export const MAX_OUTLINE_DEPTH = 4;

/** Beyond this, a double cannot hold the half that rounding adds to a count. */
const MAX_COUNT = 2 ** 52;

/** The field in which a table's row has its id. */
export const ROW_ID = '\0id';

export type Point = [x: number, y: number, z: number];

/** An element of a list, or a row of a table, as one viewer may know it. It never changes. */
export interface Item {
  readonly shape: ItemShape;
  /** A number that has a precision is a count of that precision. */
  readonly values: readonly unknown[];
}

/** A count of `precision` is `count * precision`, but 7 / 100 prints better than 7 * 0.01. */
export function fromCount(count: number, precision: number): number {
  const inverse = 1 / precision;
  return Number.isInteger(inverse) ? count / inverse : count * precision;
}

export function toCount(value: number, precision: number): number {
  // Unlike `Math.round`, this never gives -0, and has no branch to mispredict.
  return Math.floor(value / precision + 0.5);
}

/** Whether a number has too many steps of `precision` to count. Such a number is sent as it is. */
export function isTooLargeToRound(value: number, precision: number): boolean {
  return Math.abs(value) > precision * MAX_COUNT;
}

/** One object of an item: its keys, and for each the place of its value or another object. */
interface Branch {
  readonly keys: readonly string[];
  readonly parts: readonly (number | Branch)[];
  /** Whether plain assignment is safe for all the keys. */
  readonly isOrdinary: boolean;
}

export class ItemShape {
  /** Equal for shapes with equal outlines. */
  readonly signature: string;
  /** The precision of each value. */
  readonly precisions: number[] = [];
  /** The place of the id among the values, or -1. */
  readonly idAt: number;
  /** The place of each coordinate, or -1. The list is empty if no coordinate is sent. */
  readonly positionAt: readonly number[];
  readonly #root: Branch;

  constructor(
    readonly outline: Outline,
    { id = 'id', position }: CheckedRules,
  ) {
    this.signature = JSON.stringify(outline);
    this.#root = this.#layOut(outline);
    this.idAt = this.placeOf([outline[0]?.[0] === ROW_ID ? ROW_ID : id]);
    const places = position?.axes.map((axis) => this.placeOf([...position.path, axis!])) ?? [];
    this.positionAt = places.some((place) => place >= 0) ? places : [];
  }

  /** The place among the values of the field with that path, or -1. */
  placeOf(path: readonly string[]): number {
    let part: number | Branch | undefined = this.#root;
    for (const key of path)
      part = typeof part === 'object' ? part.parts[part.keys.indexOf(key)] : undefined;
    return typeof part === 'number' ? part : -1;
  }

  valueAt(values: readonly unknown[], place: number): unknown {
    const value = values[place];
    const precision = this.precisions[place]!;
    return precision && typeof value === 'number' ? fromCount(value, precision) : value;
  }

  /** An item's position. A coordinate that is not sent is 0. */
  positionOf(values: readonly unknown[]): Point {
    const point: Point = [0, 0, 0];
    this.positionAt.forEach((place, axis) => {
      const value = place < 0 ? 0 : this.valueAt(values, place);
      if (typeof value === 'number') point[axis] = value;
    });
    return point;
  }

  /** Returns the values of the same item at another position. */
  movedTo(values: readonly unknown[], point: Point): unknown[] {
    const moved = [...values];
    this.positionAt.forEach((place, axis) => {
      if (place >= 0) moved[place] = point[axis]! / (this.precisions[place] || 1);
    });
    return moved;
  }

  /** Builds a list's item. The result shares its lists with `values`. */
  toObject(values: readonly unknown[], { keys, parts, isOrdinary } = this.#root): object {
    const read = (part: number | Branch): unknown =>
      typeof part === 'number' ? this.valueAt(values, part) : this.toObject(values, part);
    if (!isOrdinary) return objectOf(keys, parts.map(read));
    const object: Record<string, unknown> = {};
    for (let index = 0; index < keys.length; index++) object[keys[index]!] = read(parts[index]!);
    return object;
  }

  #layOut(outline: Outline): Branch {
    if (!outline.length) this.precisions.push(0);
    const keys = outline.map(([key]) => key);
    return {
      keys,
      parts: outline.map(([, part]) =>
        typeof part === 'number' ? this.precisions.push(part) - 1 : this.#layOut(part),
      ),
      isOrdinary: !keys.some((key) => key === '__proto__' || startsWithDigit(key)),
    };
  }
}
