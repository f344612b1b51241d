import { type CheckedRules, type ItemVersion, markItems, type Point } from '../../sim/replication';
import { Course, distanceBetween, MAX_WAIT_SECONDS } from './course';
import { counterpartOf, type ItemWriter, type SentItems } from './item-writer';

/** An item does not wait if its reckoned position is off by this share of its distance. */
const MAX_ERROR_SHARE = 0.02;
/** However narrow the link, this share of the changes that could wait is sent in each snapshot. */
const MIN_SENT_SHARE = 1 / 8;

/** A change that may wait for a later snapshot. */
interface Candidate {
  readonly list: ItemVersion[];
  readonly index: number;
  /** The version that the client keeps if the change waits. */
  readonly old: ItemVersion;
  readonly course: Course;
  readonly position: Point;
  readonly bytes: number;
  readonly urgency: number;
}

/**
 * Decides which changes a narrow link carries in each snapshot. A change is the more urgent the
 * nearer its item is, and the longer it has waited.
 *
 * Some things never wait: an item that comes or goes, one that the viewer predicts, one without a
 * position, one that the client would draw visibly out of place, and one that has waited a second.
 */
export class ItemScheduler {
  /** For each item in sight, the course that the client reckons if it has missed no snapshot. */
  #courses = new Map<ItemVersion['record'], Course>();

  constructor(
    private readonly rules: readonly CheckedRules[],
    private readonly hz: number,
    private readonly writer: ItemWriter,
  ) {}

  /** Forgets what was sent. Call it for a snapshot that goes without `schedule`. */
  reset(): void {
    if (this.#courses.size) this.#courses.clear();
  }

  /** Returns the items to send, so that their changes from `base` take about `budget` bytes. */
  schedule(
    tick: number,
    { items, eyes }: SentItems & { readonly eyes: readonly Point[] },
    base: SentItems,
    budget: number,
  ): SentItems {
    const before = this.#courses;
    const courses = (this.#courses = new Map());
    const candidates: Candidate[] = [];
    let room = budget;

    const lists = items.map((fresh, collection) => {
      const list = [...fresh];
      const baseItems = base.items[collection]!;
      const mark = markItems(baseItems);
      list.forEach((item, index) => {
        const old = counterpartOf(item, baseItems, mark);
        const bytes = old && old !== item ? this.writer.prepareChange(old, item) : 0;
        if (!item.isRounded || !item.shape.positionAt.length) return void (room -= bytes);

        const position = item.shape.positionOf(item.values);
        const course = before.get(item.record);
        courses.set(item.record, course ?? new Course(tick, position));
        const urgency = course && bytes ? this.#urgency(tick, course, position, eyes) : Infinity;
        if (urgency < Infinity) {
          const weighed = urgency * this.rules[collection]!.priority;
          candidates.push({
            list,
            index,
            old: old!,
            course: course!,
            position,
            bytes,
            urgency: weighed,
          });
        } else {
          course?.update(tick, position);
          room -= bytes;
        }
      });
      return list;
    });

    const wanted = candidates.reduce((sum, { bytes }) => sum + bytes, 0);
    room = Math.max(room, wanted * MIN_SENT_SHARE);
    const waiting = new Set<ItemVersion>();
    for (const each of candidates.sort((a, b) => b.urgency - a.urgency)) {
      if (room > 0) each.course.update(tick, each.position);
      else waiting.add((each.list[each.index] = each.old));
      room -= each.bytes;
    }
    return { items: lists, waiting };
  }

  /** Returns Infinity for a change that may not wait. */
  #urgency(tick: number, course: Course, position: Point, eyes: readonly Point[]): number {
    const waitedTicks = tick - course.tick;
    if (waitedTicks >= MAX_WAIT_SECONDS * this.hz) return Infinity;
    if (!eyes.length) return waitedTicks;
    let distance = Infinity;
    for (const eye of eyes) distance = Math.min(distance, distanceBetween(eye, position));
    const error = distanceBetween(course.positionAt(tick, this.hz), position);
    return error < MAX_ERROR_SHARE * distance ? waitedTicks / (distance * distance) : Infinity;
  }
}
