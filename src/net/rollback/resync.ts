import type { GameEvent } from '../../sim/definition';
import { findSnapshotDifference } from '../../sim/runner';
import { readRecord } from '../events';
import { Download, type DownloadProgress } from '../session';
import { readView } from '../snapshots';
import { decode, malformed, MAX_TEXT_LENGTH, readForeign } from '../wire';
import type { Checkpoint } from './checkpoints';
import type { Piece, Pull, Report, Update } from './peer-protocol';
import type { History } from './rollback-buffer';

interface Need {
  /** Our checkpoint that differs from the host's, if one does. */
  readonly wrong: Checkpoint | undefined;
  /** Whether we lack inputs that the host has forgotten. */
  readonly hasGap: boolean;
  readonly request: number;
  download?: Download | undefined;
}

/** A guest's watch on its own history: it finds that it needs the host's snapshot, and fetches it. */
export class Repair<State, Input, Event extends GameEvent> {
  /** The latest desync that was repaired. */
  desync: Report['desync'] = null;
  #need: Need | undefined;
  #requests = 0;
  /** The host's checksums that we have not compared yet, by tick. */
  readonly #theirs = new Map<number, number>();
  #compared = -1;

  constructor(
    private readonly history: History<State, Input, Event>,
    private readonly onProgress: (progress: DownloadProgress) => void,
  ) {}

  /** Whether the game has to wait for the snapshot. With a desync, it plays on meanwhile. */
  get isBlocking(): boolean {
    return this.#need?.hasGap ?? false;
  }

  get need(): Report['need'] {
    const need = this.#need;
    return need ? [need.request, need.hasGap ? null : need.wrong!.tick] : null;
  }

  /** The host has forgotten its offer, with the old connection. */
  reconnect(): void {
    if (this.#need) this.#ask(this.#need.wrong, this.#need.hasGap);
  }

  read({ checksums, offer }: Update): void {
    const { tick: now, span, logs } = this.history;
    for (const [tick, checksum] of checksums.slice(-2)) {
      if (tick > this.#compared && tick <= now + span) this.#theirs.set(tick, checksum);
    }
    const need = this.#need;
    if (!need || need.download || offer?.[0] !== need.request) return;
    const [, tick, length, snapshotBytes] = offer;
    need.download = new Download(tick, length, snapshotBytes);
    // The inputs that follow the snapshot gather while it comes.
    if (need.hasGap) for (const log of logs) if (log.last < tick) log.restart(tick + 1);
  }

  receive(piece: Piece, now: number): void {
    const download = piece.request === this.#need?.request ? this.#need.download : undefined;
    if (!download?.receive(piece, now)) return;
    this.onProgress({ received: download.received, total: download.bytes.length });
  }

  /** @param roundTrip - Undefined over a reliable transport. */
  pull(now: number, roundTrip: number | undefined): Pull | undefined {
    const need = this.#need;
    const pieces = need?.download?.nextRequests(now, roundTrip);
    return pieces?.length ? { type: 'pull', request: need!.request, pieces } : undefined;
  }

  /**
   * Looks for a reason to ask, and installs a snapshot that has come.
   *
   * @param hasGap - Whether the host no longer has the inputs that we lack.
   */
  check(hasGap: boolean): void {
    const need = this.#need;
    // A guest that can reach the snapshot's tick by itself does so first, and skips no tick.
    const isDue =
      need?.download?.isDone && (need.hasGap || need.download.tick <= this.history.confirmed);
    if (isDue) this.#install(need.download!, need.wrong);
    else if (hasGap && !need?.hasGap) this.#ask(need?.wrong, true);
    else if (!need) this.#compare();
  }

  #compare(): void {
    for (const ours of this.history.checkpoints.list) {
      const theirs = this.#theirs.get(ours.tick);
      if (theirs === undefined || ours.tick <= this.#compared) continue;
      if (theirs !== ours.checksum) return this.#ask(ours, false);
      this.#compared = ours.tick;
      this.history.events.verify(ours.tick);
    }
    for (const tick of this.#theirs.keys()) if (tick <= this.#compared) this.#theirs.delete(tick);
  }

  #ask(wrong: Checkpoint | undefined, hasGap: boolean): void {
    this.#need = { wrong, hasGap, request: ++this.#requests };
    this.history.keptFrom = wrong?.tick ?? Infinity;
  }

  #install({ tick, bytes, snapshotBytes }: Download, wrong: Checkpoint | undefined): void {
    const { runner, checkpoints, logs } = this.history;
    // The way back to the present would be guesswork, and of any length.
    if (logs.some(({ first }) => first > tick + 1)) {
      throw malformed(`a snapshot of tick ${tick} is older than the inputs that are kept`);
    }
    const snapshot = readView(runner, tick, decode(bytes.subarray(0, snapshotBytes)));
    const record = readRecord<Event>(bytes.subarray(snapshotBytes));
    if (wrong) {
      const ours = wrong.tick === tick ? wrong : checkpoints.at(tick);
      const own = ours && readView(runner, tick, ours.data);
      const difference =
        own && readForeign('a snapshot', () => findSnapshotDifference(runner, own, snapshot));
      this.desync = [wrong.tick, difference?.path.slice(0, MAX_TEXT_LENGTH) ?? null];
    }
    for (const log of logs) if (log.last < tick) log.restart(tick + 1);
    this.#need = undefined;
    this.#compared = tick;
    this.history.install(snapshot, record);
    this.history.keptFrom = Infinity;
  }
}
