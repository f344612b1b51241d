import { describe } from '../../internal/validate';
import type { Entity } from '../entities';
import type { Item, Point } from './item';
import { type CheckedRules, type Detail, EXACT, OWNED, ROUNDED } from './rules';
import { isSameValue } from './same-value';
import { isSeat, type Scene } from './scene';

/**
 * An item as a room has read it. Until the item changes, all viewers get this very object.
 *
 * This is a class because V8 may decide that the objects of a literal live long, and allocate them
 * in the old generation. Most versions live for three ticks, so that would double a room's cost.
 */
export class ItemVersion implements Item {
  /** For the encoder: the serial of the base that it last made a change from, and where that lies. */
  changeBase = 0;
  changeStart = 0;
  changeLength = 0;

  /**
   * @param isRounded - Whether the item is rounded, and so is not one that its viewer predicts.
   * @param serial - Tells the versions of one item apart, without keeping an earlier one in memory.
   */
  constructor(
    readonly shape: Item['shape'],
    readonly values: readonly unknown[],
    readonly record: ItemRecord,
    readonly isRounded: boolean,
    readonly serial: number,
  ) {}
}

/** What a room keeps of an item from tick to tick. */
export class ItemRecord {
  /** The serial of the scene that the next three fields are from. */
  foundIn = 0;
  index = 0;
  owner: unknown;
  predictor: Predictor | undefined;
  /** The latest rounded version, which most viewers get, and the serial of the last scene it was true of. */
  rounded: ItemVersion | undefined;
  roundedIn = 0;
  /** The `fingerprintOf` the rounded version. */
  fingerprint = 0;
  /** The latest versions in the other details. */
  unrounded: Partial<Record<Detail, { version: ItemVersion; trueIn: number }>> | undefined;
  /** Lets a pass over one viewer's items find this one again with no map: see `markItems`. */
  mark = 0;
  place = 0;

  constructor(readonly id: Entity['id']) {}
}

/** Who predicts an entity: the player in a seat, or all players. */
export type Predictor = number | 'everyone';

let lastMark = 0;

/** Notes each item's place in its record. A record is among these while it has the returned mark. */
export function markItems(items: readonly ItemVersion[]): number {
  const mark = ++lastMark;
  for (let place = 0; place < items.length; place++) {
    const { record } = items[place]!;
    record.mark = mark;
    record.place = place;
  }
  return mark;
}

/** Reads each item of one collection once in a tick, however many viewers see it. */
export class Collection {
  readonly #records = new Map<Entity['id'], ItemRecord>();
  /** The record that was last found at each index. Most items keep their index from tick to tick. */
  #recordsByIndex: (ItemRecord | undefined)[] = [];
  /** For each index, the version that every viewer gets, unless a seat owns or predicts the item. */
  #commonVersions: (ItemVersion | undefined)[] = [];
  /** For each index, the serial of the scene that its common version is from. */
  #commonIn = new Float64Array(0);
  #unread = new Int32Array(0);
  readonly #values: unknown[] = [];
  #versionCount = 0;

  /** @param where - Names the collection's rules in an error. */
  constructor(
    private readonly where: string,
    readonly rules: CheckedRules,
    private readonly predictors: ReadonlyMap<Entity['id'], Predictor>,
  ) {}

  /**
   * Returns the items of a scene that a viewer sees, in the collection's order.
   *
   * @param before - What the viewer saw last. Those items stay in sight within the margin.
   */
  select(
    scene: Scene,
    { seat, isPlayer, eyes }: Outlook,
    before: readonly ItemVersion[],
  ): ItemVersion[] {
    const { visibleTo } = this.rules;
    if (this.#recordsByIndex.length < scene.count) this.#growIndex(scene.count);
    if (visibleTo === 'owner') {
      if (isPlayer) scene.chooseOwned(seat!);
    } else if (visibleTo === 'everyone' || seat === undefined) scene.chooseAll();
    else {
      const mark = markItems(before);
      const wasSeen = (index: number): boolean => this.#recordAt(scene, index).mark === mark;
      scene.chooseOwned(seat);
      for (const eye of eyes) scene.chooseNear(eye, visibleTo, wasSeen);
    }

    const count = scene.takeChosen();
    this.#readCommonVersions(scene, count);
    // oxlint-disable-next-line unicorn/no-new-array -- This runs for each viewer, and `from` is slow.
    const items = new Array<ItemVersion>(count);
    for (let each = 0; each < count; each++) {
      const index = scene.chosen[each]!;
      items[each] =
        this.#commonVersions[index] ?? this.#versionFor(scene, index, isPlayer ? seat : undefined);
    }
    // Removing a hidden row moves another, so the order of a table's rows would tell of that.
    return scene.isTable && visibleTo !== 'everyone' ? items.sort(byRowId) : items;
  }

  /** Drops the records of the items that no viewer has met since that scene. */
  forgetBefore(serial: number): void {
    for (const { id, foundIn } of this.#records.values())
      if (foundIn < serial) this.#records.delete(id);
    this.#recordsByIndex = [];
    this.#commonVersions = [];
  }

  #growIndex(count: number): void {
    while (this.#recordsByIndex.length < count) {
      this.#recordsByIndex.push(undefined);
      this.#commonVersions.push(undefined);
    }
    if (this.#unread.length >= count) return;
    this.#unread = new Int32Array(2 * count);
    this.#commonIn = new Float64Array(2 * count);
  }

  /** Reads those of the scene's chosen items that no earlier viewer has chosen. */
  #readCommonVersions(scene: Scene, chosenCount: number): void {
    const { chosen, serial } = scene;
    const unread = this.#unread;
    let count = 0;
    // About every other item has been read, so a branch on that would often be mispredicted.
    for (let each = 0; each < chosenCount; each++) {
      const index = (unread[count] = chosen[each]!);
      count += +(this.#commonIn[index] !== serial);
    }
    for (let each = 0; each < count; each++) {
      const index = unread[each]!;
      const record = this.#recordAt(scene, index);
      const isCommon = record.predictor === undefined && !isSeat(record.owner);
      this.#commonVersions[index] = isCommon ? this.#rounded(scene, record) : undefined;
      this.#commonIn[index] = serial;
    }
  }

  /** @param seat - The viewer's seat, or undefined for a spectator. */
  #versionFor(scene: Scene, index: number, seat: number | undefined): ItemVersion {
    const record = this.#recordAt(scene, index);
    const detail = seat === undefined ? ROUNDED : detailFor(seat, record);
    return detail === ROUNDED
      ? this.#rounded(scene, record)
      : this.#unrounded(scene, record, detail);
  }

  #recordAt(scene: Scene, index: number): ItemRecord {
    const known = this.#recordsByIndex[index];
    if (known?.foundIn === scene.serial && known.index === index) return known;

    const id = scene.source.idAt(index);
    let record = known?.id === id ? known : this.#records.get(id);
    if (!record) this.#records.set(id, (record = new ItemRecord(id)));
    if (record.foundIn === scene.serial && record.index !== index)
      throw new TypeError(`${this.where}: two items have the id ${describe(id)}`);
    record.foundIn = scene.serial;
    record.index = index;
    record.owner = scene.source.ownerAt(index);
    record.predictor = this.predictors.size ? this.predictors.get(id) : undefined;
    return (this.#recordsByIndex[index] = record);
  }

  #rounded(scene: Scene, record: ItemRecord): ItemVersion {
    if (record.roundedIn === scene.serial) return record.rounded!;
    record.rounded = this.#read(scene, record, ROUNDED, record.rounded);
    record.roundedIn = scene.serial;
    return record.rounded;
  }

  #unrounded(scene: Scene, record: ItemRecord, detail: Detail): ItemVersion {
    const known = (record.unrounded ??= {})[detail];
    if (known?.trueIn === scene.serial) return known.version;
    const version = this.#read(scene, record, detail, known?.version);
    record.unrounded[detail] = { version, trueIn: scene.serial };
    return version;
  }

  /** Returns `latest` itself if the item has not changed. */
  #read(
    scene: Scene,
    record: ItemRecord,
    detail: Detail,
    latest: ItemVersion | undefined,
  ): ItemVersion {
    const values = this.#values;
    const shape = scene.source.read(record.index, detail, values);
    const { length } = shape.precisions;
    if (detail === ROUNDED) {
      // The fingerprint shows most changes without a look at `latest`, which has left the cache.
      const before = record.fingerprint;
      record.fingerprint = fingerprintOf(values, length);
      if (record.fingerprint !== before) latest = undefined;
    }
    if (latest?.shape.signature === shape.signature && hasValues(latest, values)) return latest;
    const serial = ++this.#versionCount;
    return new ItemVersion(shape, values.slice(0, length), record, detail === ROUNDED, serial);
  }
}

/** From where a viewer looks in one tick. */
export interface Outlook {
  /** The player's seat, or the seat that a spectator follows, if any. */
  readonly seat: number | undefined;
  /** False for a spectator, who gets nothing that is only for an owner. */
  readonly isPlayer: boolean;
  readonly eyes: readonly Point[];
}

function hasValues({ values: own }: Item, values: readonly unknown[]): boolean {
  for (let place = 0; place < own.length; place++)
    if (!isSameValue(own[place], values[place])) return false;
  return true;
}

/** A small integer that is equal for equal values, and mostly differs if a number does. */
function fingerprintOf(values: readonly unknown[], count: number): number {
  let hash = 0;
  for (let place = 0; place < count; place++) {
    const value = values[place];
    if (typeof value === 'number') hash = (Math.imul(hash, 1021) + (value | 0)) | 0;
  }
  return hash & 0x3fffffff;
}

function byRowId(a: ItemVersion, b: ItemVersion): number {
  return (a.record.id as number) - (b.record.id as number);
}

function detailFor(seat: number, { owner, predictor }: ItemRecord): Detail {
  if (owner === seat) return OWNED;
  return predictor === seat || predictor === 'everyone' ? EXACT : ROUNDED;
}
