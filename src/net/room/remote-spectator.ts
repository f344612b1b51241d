import type { LimitedTransport } from '../session';
import type { ClientSnapshot } from '../snapshots';
import { malformed } from '../wire';
import { RemoteViewer, type RoomClock, type RoomPhase } from './remote-viewer';
import type { InputMessage } from './room-protocol';
import type { SpectatorFeed } from './spectator-feed';

/** A room's state for one spectator. */
export class RemoteSpectator extends RemoteViewer {
  /** The seat that the spectator follows, if any. */
  followed: number | null = null;
  /** The stamp of the message that `followed` is from. An unreliable link may reorder messages. */
  #followedStamp = -1;
  #shown: ClientSnapshot | undefined;

  constructor(
    clock: RoomClock,
    private readonly seats: number,
  ) {
    super(clock);
  }

  override reconnect(hasToken: boolean, cursor: number): void {
    super.reconnect(hasToken, cursor);
    this.#followedStamp = -1;
  }

  override receive(message: InputMessage, transport: LimitedTransport): void {
    const { stamp, follow = null } = message;
    if (follow !== null && follow >= this.seats)
      throw malformed('the followed seat does not exist');
    super.receive(message, transport);
    if (stamp >= this.#followedStamp) [this.followed, this.#followedStamp] = [follow, stamp];
  }

  /** Sends the feed's present tick, if the link has room and the spectator lacks anything. */
  show(feed: SpectatorFeed, phase: RoomPhase): void {
    const { tick } = feed;
    this.checkLink(tick);
    if (!tick || !this.wantsSnapshot(tick, phase)) return;
    // A client names a delta's base by its tick, so it must never get two views of one tick.
    if (this.#shown?.tick !== tick) this.#shown = feed.snapshot(this.followed);
    this.sendSnapshot(this.#shown, feed.roomItems, { input: 0 }, phase);
  }
}
