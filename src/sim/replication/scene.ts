import { isTable } from '../../columns/table';
import { PointGrid } from '../../internal/spatial';
import { describe } from '../../internal/validate';
import type { Point } from './item';
import { ListSource } from './list-source';
import type { CheckedRules } from './rules';
import type { Source } from './source';
import { TableSource } from './table-source';

const NONE: readonly number[] = [];

let lastSerial = 0;

/** Whether the value of an owner's field can be a seat. */
export function isSeat(owner: unknown): owner is number {
  return typeof owner === 'number' && owner >= 0;
}

/**
 * One collection in one tick, indexed by owner and by position when a viewer first needs that. A
 * viewer's items are gathered with the `choose` methods, and then taken in order.
 */
export class Scene {
  /** Differs for each `show`, and only rises. */
  serial = 0;
  source: Source;
  count = 0;
  /** The indexes that `takeChosen` has listed. */
  chosen = new Int32Array(0);
  readonly #list: ListSource;
  #table: TableSource | undefined;
  readonly #grid = new PointGrid();
  #isGridBuilt = false;
  #indexesByOwner: Map<unknown, number[]> | undefined;
  /** A bit for each chosen item. */
  #bits = new Int32Array(0);

  /** @param where - Names the collection's rules in an error. */
  constructor(
    private readonly where: string,
    private readonly rules: CheckedRules,
  ) {
    this.source = this.#list = new ListSource(where, rules);
  }

  get isTable(): boolean {
    return this.source === this.#table;
  }

  /** Starts afresh on a list or a table, which must not change until the next call. */
  show(collection: unknown): this {
    const { where, rules } = this;
    if (Array.isArray(collection)) {
      this.#list.list = collection;
      this.source = this.#list;
    } else if (isTable(collection)) {
      if (this.#table?.table !== collection)
        this.#table = new TableSource(where, rules, collection);
      this.source = this.#table;
    } else {
      const found = describe(collection);
      throw new TypeError(`${where}: state.${rules.name} must be a list or a table, got ${found}`);
    }
    this.serial = ++lastSerial;
    this.count = this.source.count;
    this.#isGridBuilt = false;
    this.#indexesByOwner = undefined;
    if (this.chosen.length < this.count) {
      this.chosen = new Int32Array(2 * this.count);
      this.#bits = new Int32Array(Math.ceil(this.chosen.length / 32));
    } else this.#bits.fill(0);
    return this;
  }

  /** The positions of the items that a seat owns. */
  positionsOwnedBy(seat: number): Point[] {
    return this.#ownedBy(seat).map((index) => {
      const point: Point = [0, 0, 0];
      this.source.locate(index, point);
      return point;
    });
  }

  chooseAll(): void {
    for (let index = 0; index < this.count; index++) this.#choose(index);
  }

  chooseOwned(seat: number): void {
    for (const index of this.#ownedBy(seat)) this.#choose(index);
  }

  /** Chooses the items within `enter` of a point, and those within `leave` that were seen before. */
  chooseNear(
    [x, y, z]: Point,
    { enter, leave }: { readonly enter: number; readonly leave: number },
    wasSeen: (index: number) => boolean,
  ): void {
    if (!this.#isGridBuilt) this.#buildGrid(leave);
    const count = this.#grid.search(x, y, z, leave);
    const { found, squaredDistances } = this.#grid;
    const bits = this.#bits;
    // The items in the margin gather at the start of `found`, so that this loop has no branch.
    let inMargin = 0;
    for (let each = 0; each < count; each++) {
      const index = (found[inMargin] = found[each]!);
      const isInside = +(squaredDistances[each]! <= enter * enter);
      bits[index >> 5]! |= isInside << index;
      inMargin += 1 - isInside;
    }
    for (let each = 0; each < inMargin; each++)
      if (wasSeen(found[each]!)) this.#choose(found[each]!);
  }

  /** Lists the chosen items in `chosen`, in order, and returns how many they are. */
  takeChosen(): number {
    const { chosen } = this;
    const bits = this.#bits;
    let count = 0;
    for (let word = 0; word * 32 < this.count; word++) {
      for (let rest = bits[word]!; rest; rest &= rest - 1)
        chosen[count++] = word * 32 + 31 - Math.clz32(rest & -rest);
      bits[word] = 0;
    }
    return count;
  }

  #choose(index: number): void {
    this.#bits[index >> 5]! |= 1 << index;
  }

  #ownedBy(seat: number): readonly number[] {
    if (this.rules.owner === undefined) return NONE;
    return (this.#indexesByOwner ??= this.#indexOwners()).get(seat) ?? NONE;
  }

  #indexOwners(): Map<unknown, number[]> {
    const byOwner = new Map<unknown, number[]>();
    for (let index = 0; index < this.count; index++) {
      const owner = this.source.ownerAt(index);
      if (!isSeat(owner)) continue;
      const indexes = byOwner.get(owner);
      if (indexes) indexes.push(index);
      else byOwner.set(owner, [index]);
    }
    return byOwner;
  }

  #buildGrid(radius: number): void {
    const { source, count } = this;
    const grid = this.#grid;
    const point: Point = [0, 0, 0];
    grid.clear();
    for (let index = 0; index < count; index++) {
      source.locate(index, point);
      grid.add(point[0], point[1], point[2]);
    }
    grid.build(radius);
    this.#isGridBuilt = true;
  }
}
