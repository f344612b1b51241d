import type { Selection } from '../../sim/replication';
import { ItemScheduler } from './item-scheduler';
import type { SentItems } from './item-writer';
import type { RoomItems } from './room-items';

/** The budget falls to this share of what was sent, and then waits for that to take effect. */
const CUT_FACTOR = 0.7;
const CUT_PAUSE_SECONDS = 0.3;
/** By how much the budget grows in a second in which the link keeps up. */
const GROWTH_PER_SECOND = 1.1;
const MIN_BUDGET_BYTES = 32;
/** A budget that is this many times what is sent limits nothing, and is lifted. */
const SLACK_FACTOR = 2;

/**
 * Sends one viewer's items. While the link keeps up, every change goes in every snapshot. When it
 * does not, snapshots get a budget of bytes, which shrinks fast and grows slowly.
 */
export class ItemSender {
  readonly #scheduler: ItemScheduler;
  #budget = Infinity;
  #cutTick = -Infinity;
  /** The size of the latest delta. A whole snapshot says nothing of what the next ones need. */
  #sentBytes = Infinity;
  #latest: { readonly tick: number; readonly items: SentItems } | undefined;

  constructor(
    private readonly roomItems: RoomItems,
    private readonly hz: number,
  ) {
    this.#scheduler = new ItemScheduler(roomItems.rules, hz, roomItems.writer);
  }

  /** Notes that the link has more to carry than it can. */
  noteCongestion(tick: number): void {
    if (tick - this.#cutTick < CUT_PAUSE_SECONDS * this.hz) return;
    this.#cutTick = tick;
    this.#budget = Math.max(CUT_FACTOR * Math.min(this.#budget, this.#sentBytes), MIN_BUDGET_BYTES);
  }

  /**
   * Returns what the client will have of a selection, and the bytes that make it from `base`. The
   * bytes are valid until the room's next snapshot.
   *
   * @param isLast - Whether no tick may follow. The changes that wait then go too, as `overdue`.
   */
  send(
    tick: number,
    selection: Selection,
    base: SentItems | undefined,
    isLast: boolean,
  ): {
    readonly items: SentItems;
    readonly bytes: Uint8Array;
    readonly overdue: Uint8Array | undefined;
  } {
    // A client names a delta's base by its tick, so it must never get two versions of one tick.
    if (this.#latest?.tick !== tick)
      this.#latest = { tick, items: this.#choose(tick, selection, base) };
    const { items } = this.#latest;
    const { writer } = this.roomItems;
    const overdue = isLast ? writer.write(items, selection).slice() : undefined;
    const bytes = writer.write(base, items);
    if (base && !isLast) this.#sentBytes = bytes.length;
    return { items, bytes, overdue };
  }

  #choose(tick: number, selection: Selection, base: SentItems | undefined): SentItems {
    const latest = this.#latest;
    const hasSlack = !latest?.items.waiting?.size && this.#budget > SLACK_FACTOR * this.#sentBytes;
    if (hasSlack) this.#budget = Infinity;
    if (!base || !latest || this.#budget === Infinity) {
      this.#scheduler.reset();
      return selection;
    }
    this.#budget *= GROWTH_PER_SECOND ** ((tick - latest.tick) / this.hz);
    return this.#scheduler.schedule(tick, selection, base, this.#budget);
  }
}
