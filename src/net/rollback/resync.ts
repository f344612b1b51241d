import { findSnapshotDifference } from '../../sim/runner';
import { readRecord } from '../events';
import { Download, type DownloadProgress } from '../session';
import { readView } from '../snapshots';
import { decode, malformed, MAX_TEXT_LENGTH, readUntrusted } from '../wire';
import type { Chunk, ChunkRequest, Report, Update } from './peer-protocol';
import type { Checkpoint, SyncLayer } from './sync-layer';

interface SnapshotNeed {
  /** The guest's checkpoint that differs from the host's, if any. */
  readonly mismatch: Checkpoint | undefined;
  /** Whether the guest lacks inputs that the host has forgotten. */
  readonly hasGap: boolean;
  readonly request: number;
  download?: Download | undefined;
}

/**
 * Detects that a guest needs the host's snapshot, because its checksum differs or it lacks inputs
 * that the host has forgotten. Then fetches the snapshot and installs it.
 */
export class Resync {
  /** The latest desync that was repaired. */
  desync: Report['desync'] = null;
  #need: SnapshotNeed | undefined;
  #requestCount = 0;
  /** The host's checksums that have yet to be compared, by tick. */
  readonly #hostChecksums = new Map<number, number>();
  #comparedTick = -1;

  constructor(
    private readonly syncLayer: SyncLayer,
    private readonly onProgress: (progress: DownloadProgress) => void,
  ) {}

  /**
   * Whether the game has to wait for the snapshot. After a mere desync, the game plays on
   * meanwhile.
   */
  get isBlocking(): boolean {
    return this.#need?.hasGap ?? false;
  }

  get need(): Report['need'] {
    const need = this.#need;
    return need ? { request: need.request, tick: need.hasGap ? null : need.mismatch!.tick } : null;
  }

  /** Requests the snapshot again, since the host's offer went with the old connection. */
  reconnect(): void {
    if (this.#need) this.#requestSnapshot(this.#need.mismatch, this.#need.hasGap);
  }

  read({ checksums, offer }: Update): void {
    const { tick: now, keptTicks, queues } = this.syncLayer;
    for (const { tick, checksum } of checksums.slice(-2)) {
      if (tick > this.#comparedTick && tick <= now + keptTicks) {
        this.#hostChecksums.set(tick, checksum);
      }
    }
    const need = this.#need;
    if (!need || need.download || !offer) return;
    const { request, tick, totalBytes, snapshotBytes } = offer;
    if (request !== need.request) return;
    need.download = new Download(tick, totalBytes, snapshotBytes);
    // The inputs that follow the snapshot gather while it comes.
    if (need.hasGap) for (const queue of queues) if (queue.last < tick) queue.restart(tick + 1);
  }

  receive(chunk: Chunk, now: number): void {
    const download = chunk.request === this.#need?.request ? this.#need.download : undefined;
    if (!download?.receive(chunk, now)) return;
    this.onProgress({ received: download.received, total: download.bytes.length });
  }

  /** @param roundTrip - Undefined over a reliable transport. */
  nextChunkRequest(now: number, roundTrip: number | undefined): ChunkRequest | undefined {
    const need = this.#need;
    const indexes = need?.download?.nextRequests(now, roundTrip);
    return indexes?.length ? { type: 'chunkRequest', request: need!.request, indexes } : undefined;
  }

  /**
   * Requests a snapshot if one is needed, and installs a snapshot that has arrived.
   *
   * @param hasGap - Whether the host has forgotten inputs that the guest lacks.
   */
  check(hasGap: boolean): void {
    const need = this.#need;
    // A guest that can reach the snapshot's tick by itself does so first, and skips no tick.
    const isDue =
      need?.download?.isDone && (need.hasGap || need.download.tick <= this.syncLayer.confirmed);
    if (isDue) this.#install(need.download!, need.mismatch);
    else if (hasGap && !need?.hasGap) this.#requestSnapshot(need?.mismatch, true);
    else if (!need) this.#compare();
  }

  #compare(): void {
    for (const local of this.syncLayer.checkpoints.list) {
      const hostChecksum = this.#hostChecksums.get(local.tick);
      if (hostChecksum === undefined || local.tick <= this.#comparedTick) continue;
      if (hostChecksum !== local.checksum) return this.#requestSnapshot(local, false);
      this.#comparedTick = local.tick;
      this.syncLayer.events.verify(local.tick);
    }
    for (const tick of this.#hostChecksums.keys()) {
      if (tick <= this.#comparedTick) this.#hostChecksums.delete(tick);
    }
  }

  #requestSnapshot(mismatch: Checkpoint | undefined, hasGap: boolean): void {
    this.#need = { mismatch, hasGap, request: ++this.#requestCount };
    this.syncLayer.keptFrom = mismatch?.tick ?? Infinity;
  }

  #install({ tick, bytes, snapshotBytes }: Download, mismatch: Checkpoint | undefined): void {
    const { runner, checkpoints, queues } = this.syncLayer;
    // Without the inputs that follow the snapshot, any number of ticks would have to be guessed.
    if (queues.some(({ first }) => first > tick + 1)) {
      throw malformed(`a snapshot of tick ${tick} is older than the inputs that are kept`);
    }
    const snapshot = readView(runner, tick, decode(bytes.subarray(0, snapshotBytes)));
    const record = readRecord(bytes.subarray(snapshotBytes));
    if (mismatch) {
      const local = mismatch.tick === tick ? mismatch : checkpoints.at(tick);
      const localSnapshot = local && readView(runner, tick, local.data);
      const difference =
        localSnapshot &&
        readUntrusted('a snapshot', () => findSnapshotDifference(runner, localSnapshot, snapshot));
      const path = difference?.path.slice(0, MAX_TEXT_LENGTH) ?? null;
      this.desync = { tick: mismatch.tick, path };
    }
    for (const queue of queues) if (queue.last < tick) queue.restart(tick + 1);
    this.#need = undefined;
    this.#comparedTick = tick;
    this.syncLayer.install(snapshot, record);
    this.syncLayer.keptFrom = Infinity;
  }
}
