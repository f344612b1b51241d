import type { Item, Point } from '../../sim/replication';
import { Course, distanceBetween, pointOf } from './course';
import type { ReceivedItems } from './item-reader';

/** How fast the error of a reckoning is eased out, once the true position has come. */
const ERROR_HALF_LIFE_SECONDS = 0.12;
/** The rest of an error is dropped after this many half-lives. */
const ERROR_HALF_LIVES = 8;

type Items = readonly (readonly Item[])[];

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

  /**
   * Takes each snapshot's items, in order. Returns their newest known versions, for the game's
   * state. If any of those is out of date, `drawn` has the items where they should be drawn.
   */
  add(tick: number, { items, waiting }: ReceivedItems): { known: Items; drawn: Items | undefined } {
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
