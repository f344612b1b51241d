import { isPlainObject, objectOf, typedArrayKind } from '../../internal/data';
import { describe } from '../../internal/validate';
import type { FieldRule } from '../definition';
import type { Entity } from '../entities';
import { mapState } from '../state';
import {
  fromCount,
  isTooLargeToRound,
  ItemShape,
  MAX_OUTLINE_DEPTH,
  type Outline,
  type Point,
  toCount,
} from './item';
import { type CheckedRules, type Detail, isHidden, precisionOf, ruleFor } from './rules';
import type { Source } from './source';

type Fields = Record<string, unknown>;

/** What to do with one field of an object. */
interface FieldPlan {
  readonly key: string;
  readonly rule: FieldRule | undefined;
  readonly isHidden: boolean;
  /** The rule's precision, or 0 for none. */
  readonly precision: number;
  /** False if there is no precision, or if the field holds a number that is too large for it. */
  readonly isRounded: boolean;
  /** The plans for the object that the field holds, if it holds one. */
  readonly fields: readonly FieldPlan[] | undefined;
  /** Whether an object in this field would be too deep for an outline. */
  readonly isDeepest: boolean;
}

/** How to read the items that have the same keys in the same order. */
interface ItemPlan {
  readonly fields: readonly FieldPlan[];
  readonly shape: ItemShape;
}

/** How many kinds of item a list may mix before plans have to be made again. */
const MAX_PLANS = 16;
const MISMATCH = -1;

/** Reads the objects of a list. */
export class ListSource implements Source {
  list: readonly unknown[] = [];
  /** For each detail, the latest plans. */
  readonly #plans: ItemPlan[][] = [[], [], []];
  readonly #idKey: string;

  /** @param where - Names the collection's rules in an error. */
  constructor(
    private readonly where: string,
    private readonly rules: CheckedRules,
  ) {
    this.#idKey = rules.id ?? 'id';
  }

  get count(): number {
    return this.list.length;
  }

  idAt(index: number): Entity['id'] {
    const id = this.#itemAt(index)[this.#idKey];
    if (typeof id === 'string' || typeof id === 'number') return id;
    const advice = 'Give each item a string or a number there, or name another field as id';
    return this.#refuse(index, `has ${describe(id)} in ${describe(this.#idKey)}. ${advice}`);
  }

  ownerAt(index: number): unknown {
    const { owner } = this.rules;
    return owner === undefined ? undefined : this.#itemAt(index)[owner];
  }

  locate(index: number, point: Point): void {
    const { path, axes } = this.rules.position!;
    let vector = this.#itemAt(index) as Fields | undefined;
    for (let level = 0; level < path.length; level++) vector = vector?.[path[level]!] as Fields;
    const x = vector?.[axes[0]];
    let y = vector?.[axes[1]];
    let z = axes[2] === undefined ? 0 : vector?.[axes[2]];
    // A vector in a plane lacks y or z.
    if (path.length && z === undefined) z = 0;
    else if (path.length && y === undefined) y = 0;
    if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number') {
      const names = path.length ? path.join('.') : axes.join(', ');
      this.#refuse(index, `has no position: ${names} must hold its coordinates, as numbers`);
    }
    point[0] = x;
    point[1] = y;
    point[2] = z;
  }

  read(index: number, detail: Detail, values: unknown[]): ItemShape {
    const item = this.#itemAt(index);
    const plans = this.#plans[detail]!;
    for (let each = 0; each < plans.length; each++) {
      const { fields, shape } = plans[each]!;
      if (this.#readFields(item, fields, detail, values, 0) !== MISMATCH) return shape;
    }

    if (!isPlainObject(item)) this.#refuse(index, 'is not a plain object');
    const fields = planFields(item, this.rules.fields, detail, 1);
    const shape = new ItemShape(outlineOf(fields), this.rules);
    if (plans.unshift({ fields, shape }) > MAX_PLANS) plans.pop();
    this.#readFields(item, fields, detail, values, 0);
    return shape;
  }

  /** Writes an object's values from `start` on, and returns the next place or `MISMATCH`. */
  #readFields(
    object: Fields,
    plans: readonly FieldPlan[],
    detail: Detail,
    values: unknown[],
    start: number,
  ): number {
    let place = start;
    let count = 0;
    for (const key in object) {
      if (count === plans.length) return MISMATCH;
      const plan = plans[count++]!;
      if (plan.key !== key) return MISMATCH;
      if (plan.isHidden) continue;
      const value = object[key];
      if (plan.fields) {
        if (!isPlainObject(value)) return MISMATCH;
        place = this.#readFields(value, plan.fields, detail, values, place);
        if (place === MISMATCH) return MISMATCH;
      } else if (typeof value === 'number' && !Number.isNaN(value)) {
        const { precision, isRounded } = plan;
        if (precision && isRounded === isTooLargeToRound(value, precision)) return MISMATCH;
        values[place++] = isRounded ? toCount(value, precision) : value + 0;
      } else if (typeof value === 'string' || typeof value === 'boolean' || value == null) {
        values[place++] = value;
      } else if (!plan.isDeepest && isPlainObject(value)) return MISMATCH;
      else values[place++] = this.#readWhole(value, plan, detail);
    }
    if (count < plans.length) return MISMATCH;
    if (place === start) values[place++] = undefined;
    return place;
  }

  #readWhole(value: unknown, { key, rule }: FieldPlan, detail: Detail): unknown {
    const where = `${this.where}: an item's ${key}`;
    const copy = mapState(where, value, () => {
      throw new TypeError(`${this.where}: an item holds a table in ${describe(key)}`);
    });
    return applyRule(where, copy, rule, detail);
  }

  #itemAt(index: number): Fields {
    const item = this.list[index];
    if (typeof item === 'object' && item) return item as Fields;
    return this.#refuse(index, `is ${describe(item)}, and not an object`);
  }

  #refuse(index: number, problem: string): never {
    throw new TypeError(`${this.where}: ${this.rules.name}[${index}] ${problem}`);
  }
}

function planFields(
  object: Fields,
  rules: FieldRule | undefined,
  detail: Detail,
  depth: number,
): FieldPlan[] {
  return Object.entries(object).map(([key, value]) => {
    const rule = ruleFor(rules, key);
    const isDeepest = depth === MAX_OUTLINE_DEPTH;
    const isBranch = !isDeepest && isPlainObject(value);
    const precision = precisionOf(rule, detail);
    const isTooLarge = typeof value === 'number' && isTooLargeToRound(value, precision);
    return {
      key,
      rule,
      isHidden: isHidden(rule, detail),
      precision,
      isRounded: precision > 0 && !isTooLarge,
      fields: isBranch ? planFields(value, rule, detail, depth + 1) : undefined,
      isDeepest,
    };
  });
}

function outlineOf(plans: readonly FieldPlan[]): Outline {
  return plans
    .filter((plan) => !plan.isHidden)
    .map(({ key, fields, precision, isRounded }) => {
      if (fields) return [key, outlineOf(fields)];
      return [key, isRounded ? precision : 0];
    });
}

/** Rounds and hides within a value that travels whole, such as a list inside an item. */
function applyRule(
  where: string,
  value: unknown,
  rule: FieldRule | undefined,
  detail: Detail,
): unknown {
  if (rule === undefined) return value;
  if (Array.isArray(value)) return value.map((element) => applyRule(where, element, rule, detail));
  if (isPlainObject(value)) {
    const keys = Object.keys(value).filter((key) => !isHidden(ruleFor(rule, key), detail));
    return objectOf(
      keys,
      keys.map((key) => applyRule(where, value[key], ruleFor(rule, key), detail)),
    );
  }
  const precision = precisionOf(rule, detail);
  if (!precision) return value;
  if (typedArrayKind(value)?.startsWith('Big'))
    throw new TypeError(
      `${where} has a precision, but a ${typedArrayKind(value)} cannot be rounded`,
    );
  if (typedArrayKind(value)) return roundArray(value as Float64Array, precision);
  if (typeof value !== 'number' || isTooLargeToRound(value, precision)) return value;
  return fromCount(toCount(value, precision), precision);
}

/** Rounds a copy's elements in place. */
function roundArray(array: Float64Array, precision: number): Float64Array {
  array.forEach((value, index) => {
    if (isTooLargeToRound(value, precision)) return;
    const count = toCount(value, precision);
    array[index] = fromCount(count, precision);
    // An integer that was rounded past the end of its range has wrapped around.
    if (Math.abs(array[index] - value) > Math.max(precision, 1))
      array[index] = fromCount(count - Math.sign(count), precision);
  });
  return array;
}
