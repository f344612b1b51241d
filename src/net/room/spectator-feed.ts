// What a room shows its spectators, and when. The delay is kept here, on the server, so no byte of a
// tick leaves before its time.
//
//     the room's tick     … 97  98  99 100 101 102
//     held                   ▲───────── delay ───┘
//     shown to spectators ───┘
import { RunnerSnapshot, SimulationRunner, type TickMeta } from '../../sim/runner';
import { type ClientSnapshot, RoomItems, Viewpoint } from '../snapshots';
import type { QueuedEvent } from './event-outbox';

/**
 * A tick that waits for its time. A `spectatorView` depends on whom a spectator follows by then, so
 * such a game's whole state is held, and is cut later.
 */
type HeldTick =
  | { readonly tick: number; readonly snapshot: ClientSnapshot }
  | { readonly tick: number; readonly meta: TickMeta; readonly state: unknown };

/** Gives the snapshots and the public events of the tick that spectators may see. */
export class SpectatorFeed {
  /** The shared work on the ticks that are shown. Undefined for a game without `replicate`. */
  readonly roomItems: RoomItems | undefined;
  readonly #runner: SimulationRunner;
  /** A second runner, into which held states are loaded. It runs no rules. */
  readonly #mirror: SimulationRunner | undefined;
  readonly #viewpoints = new Map<number | null, Viewpoint>();
  readonly #heldTicks: HeldTick[] = [];
  readonly #heldEvents: QueuedEvent[] = [];
  #shown: HeldTick | undefined;

  constructor(
    runner: SimulationRunner,
    roomItems: RoomItems | undefined,
    readonly delayTicks: number,
  ) {
    const { call, game, seed, settings } = runner;
    this.#runner = runner;
    if (delayTicks && game.spectatorView) {
      this.#mirror = new SimulationRunner(call, game, seed, false, settings);
    }
    this.roomItems = this.#mirror ? RoomItems.of(this.#mirror) : roomItems;
  }

  /** The tick that spectators may see, or 0 until there is one. */
  get tick(): number {
    return this.delayTicks ? (this.#shown?.tick ?? 0) : this.#runner.tick;
  }

  /** Takes an event that has no `audience`. */
  addEvent(event: QueuedEvent): void {
    this.#heldEvents.push(event);
  }

  /**
   * Follows the room by one tick, and returns the events that spectators may now be told.
   *
   * @param followed - Whom each spectator follows.
   */
  advance(isSnapshotTick: boolean, followed: readonly (number | null)[]): QueuedEvent[] {
    if (this.#runner.game.spectatorView) {
      for (const seat of this.#viewpoints.keys())
        if (!followed.includes(seat)) this.#viewpoints.delete(seat);
    } else this.#viewpoints.get(null)?.observeTick();
    if (this.delayTicks && isSnapshotTick) this.#hold();
    return this.#release(this.#runner.tick - this.delayTicks);
  }

  /** Notes which entities a `spectatorView` shows in this tick, for a spectator who follows that seat. */
  observe(followed: number | null): void {
    if (!this.#mirror) this.#viewpoints.get(followed)?.observeTick();
  }

  /** Gives up the delay, for a match that is over. Returns the events that were held. */
  catchUp(): QueuedEvent[] {
    if (this.delayTicks) this.#hold();
    return this.#release(Infinity);
  }

  /** Returns the snapshot of `tick`, for a spectator who follows that seat. */
  snapshot(followed: number | null): ClientSnapshot {
    const [shown, mirror] = [this.#shown, this.#mirror!];
    if (shown && 'snapshot' in shown) return shown.snapshot;
    if (shown && mirror.tick !== shown.tick) {
      mirror.load(new RunnerSnapshot(mirror, shown.meta, mirror.store.fromData(shown.state)));
    }
    return this.#viewpointOf(followed).snapshot();
  }

  dispose(): void {
    this.#heldTicks.length = this.#heldEvents.length = 0;
    this.#mirror?.dispose();
  }

  #hold(): void {
    const { store, meta } = this.#runner;
    const { tick, random, seated } = meta;
    this.#heldTicks.push(
      this.#mirror
        ? { tick, meta: { tick, random, seated }, state: store.toData(store.save()) }
        : { tick, snapshot: this.#viewpointOf(null).snapshot() },
    );
  }

  #release(lastTick: number): QueuedEvent[] {
    const [ticks, events] = [this.#heldTicks, this.#heldEvents];
    while (ticks[0] && ticks[0].tick <= lastTick) this.#shown = ticks.shift();
    const firstHeld = events.findIndex(({ tick }) => tick > this.tick);
    return events.splice(0, firstHeld < 0 ? events.length : firstHeld);
  }

  #viewpointOf(seat: number | null): Viewpoint {
    const followed = this.#runner.game.spectatorView ? seat : null;
    let viewpoint = this.#viewpoints.get(followed);
    if (!viewpoint) {
      viewpoint = new Viewpoint(this.#mirror ?? this.#runner, { followed }, false, this.roomItems);
      this.#viewpoints.set(followed, viewpoint);
    }
    return viewpoint;
  }
}
