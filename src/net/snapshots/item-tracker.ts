import type { Item, Point } from '../../sim/replication';
import { Course, distanceBetween, pointOf } from './course';
import type { ReceivedItems } from './item-reader';

/** How fast the error of a reckoning is eased out, once the true position has come. */
const ERROR_HALF_LIFE_SECONDS = 0.12;
/** The rest of an error is dropped after this many half-lives. */
const ERROR_HALF_LIVES = 8;

type Items = readonly (readonly Item[])[];

export interface TrackedItems {
  /** The newest known versions, for the game's state. */
  readonly known: Items;
  /** If any of those is out of date, the items where they should be drawn. */
  readonly drawn?: Items | undefined;
}

interface Track {
  /** The newest version that has come. On an unreliable link, a snapshot's base may hold an older one. */
  item: Item;
  readonly course: Course;
  /** From the course to where the item was drawn, in the tick in which the course last changed. */
  error: { readonly tick: number; readonly offset: Point } | undefined;
}

/** A client's memory of the items that have a position, for the snapshots in which they wait. */
export class ItemTracker {
  /** For each collection, the tracks by id. */
  readonly #tracks: Map<unknown, Track>[] = [];
  #tick = 0;

  constructor(private readonly hz: number) {}

  /** Takes each snapshot's items, in order. */
  add(tick: number, { items, waiting }: ReceivedItems): TrackedItems {
    const drawn: Item[][] = [];
    let isAnyMoved = false;
    const known = items.map((list, collection) => {
      const before = this.#tracks[collection];
      const tracks = (this.#tracks[collection] = new Map());
      const drawnList: Item[] = (drawn[collection] = [...list]);
      return list.map((item, index) => {
        if (!item.shape.positionAt.length) return item;
        const id = item.values[item.shape.idAt];
        const isWaiting = waiting.has(item);
        const old = before?.get(id);
        const track = isWaiting ? old : this.#update(old, tick, item);
        if (!track) return item;
        tracks.set(id, track);
        if (isWaiting || track.error) {
          const { shape, values } = track.item;
          drawnList[index] = { shape, values: shape.movedTo(values, this.#drawnAt(track, tick)) };
          isAnyMoved = true;
        }
        return track.item;
      });
    });
    this.#tick = tick;
    return { known, drawn: isAnyMoved ? drawn : undefined };
  }

  /**
   * Takes the true items of the latest snapshot, from a room that has stopped. Returns false if they
   * are known and drawn so already.
   */
  complete({ items }: ReceivedItems): boolean {
    let isAnyChanged = false;
    items.forEach((list, collection) => {
      for (const item of list) {
        const track = this.#tracks[collection]?.get(item.values[item.shape.idAt]);
        if (!track) continue;
        const hasWaited = track.course.tick < this.#tick;
        if (hasWaited) track.course.update(this.#tick, item.shape.positionOf(item.values));
        if (hasWaited || track.error || track.item !== item) isAnyChanged = true;
        track.item = item;
        track.error = undefined;
      }
    });
    return isAnyChanged;
  }

  #update(track: Track | undefined, tick: number, item: Item): Track {
    const position = item.shape.positionOf(item.values);
    if (!track) return { item, course: new Course(tick, position), error: undefined };
    const hasWaited = track.course.tick < this.#tick;
    const reckoned = hasWaited ? this.#drawnAt(track, tick) : undefined;
    const isSteady = track.course.update(tick, position);
    track.item = item;
    if (!isSteady || this.#halfLivesOf(track, tick) > ERROR_HALF_LIVES) track.error = undefined;
    if (isSteady && reckoned && distanceBetween(reckoned, position) < Infinity)
      track.error = { tick, offset: pointOf((axis) => reckoned[axis] - position[axis]) };
    return track;
  }

  #drawnAt(track: Track, tick: number): Point {
    const position = track.course.positionAt(tick, this.hz);
    const { error } = track;
    const kept = 0.5 ** this.#halfLivesOf(track, tick);
    return error ? pointOf((axis) => position[axis] + error.offset[axis] * kept) : position;
  }

  #halfLivesOf({ error }: Track, tick: number): number {
    return error ? (tick - error.tick) / (ERROR_HALF_LIFE_SECONDS * this.hz) : 0;
  }
}
