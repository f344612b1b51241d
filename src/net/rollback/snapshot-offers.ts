import type { EventArchive, Recipient } from '../events';
import { MAX_SNAPSHOT_BYTES } from '../session';
import { encode, joinBytes } from '../wire';
import type { Checkpoint, Checkpoints } from './checkpoints';
import { findOrigin, type Origin } from './desync';
import type { Report } from './peer-protocol';
import type { Offer } from './remote-peer-channel';

/** Makes the snapshots that one guest or spectator asks the host for. */
export class SnapshotOffers {
  /** The latest search for a desync's origin, which may be costly, and so is not repeated. */
  #traced: { readonly checkedTick: number; readonly origin: Origin | undefined } | undefined;

  constructor(
    private readonly checkpoints: Checkpoints,
    private readonly archive: EventArchive,
  ) {}

  /** Whether `trace` should come before the offer for this report. */
  isTraceDue(report: Report | undefined): boolean {
    const tick = report?.trail?.length ? report.need?.tick : null;
    if (tick == null || tick <= (this.#traced?.checkedTick ?? 0)) return false;
    return !!this.checkpoints.at(tick);
  }

  /** Looks for the first tick of the desync that a report tells of. Call it in a tick. */
  trace({ need, trail }: Report): void {
    const checkpoint = this.checkpoints.at(need!.tick)!;
    const origin = findOrigin(this.checkpoints, checkpoint, trail!);
    this.#traced = { checkedTick: checkpoint.tick, origin };
  }

  /** Joins a snapshot, the delta to its desync's origin, and the recipient's events up to it. */
  make(request: number, checkpoint: Checkpoint, recipient: Recipient, verifiedTick: number): Offer {
    const { tick } = checkpoint;
    const snapshot = (checkpoint.bytes ??= encode(checkpoint.data));
    const found = tick === this.#traced?.checkedTick ? this.#traced.origin : undefined;
    const origin =
      found && snapshot.length + found.delta.length <= MAX_SNAPSHOT_BYTES ? found : undefined;
    const delta = origin?.delta ?? new Uint8Array();
    return {
      request,
      tick,
      bytes: joinBytes([snapshot, delta, this.archive.write(recipient, verifiedTick, tick)]),
      snapshotBytes: snapshot.length + delta.length,
      origin: origin && { tick: origin.tick, deltaBytes: delta.length },
    };
  }
}
