import type { RunnerSnapshot } from '../../sim/runner';
import { readRecord } from '../events';
import { Download, type DownloadProgress } from '../session';
import { readView } from '../snapshots';
import { decode, malformed, patch } from '../wire';
import type { Checkpoint } from './checkpoints';
import { compareSnapshots, NO_FINDINGS } from './desync';
import type { Chunk, ChunkRequest, DesyncMessage, Report, Update } from './peer-protocol';
import type { SyncLayer } from './sync-layer';

interface SnapshotNeed {
  /** The guest's checkpoint that differs from the host's, if any. */
  readonly mismatch: Checkpoint | undefined;
  /** Whether the guest lacks inputs that the host has forgotten. */
  readonly hasGap: boolean;
  readonly trail: Report['trail'];
  readonly request: number;
  download?: Download | undefined;
  origin?: Update['origin'];
}

/**
 * Detects that a guest needs the host's snapshot, because its checksum differs or it lacks inputs
 * that the host has forgotten. Then fetches the snapshot and installs it.
 */
export class Resync {
  /** The latest desync that was repaired. */
  desync: DesyncMessage | undefined;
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

  get trail(): Report['trail'] {
    return this.#need?.download ? undefined : this.#need?.trail;
  }

  /** Requests the snapshot again, since the host's offer went with the old connection. */
  reconnect(): void {
    if (this.#need) this.#requestSnapshot(this.#need.mismatch, this.#need.hasGap);
  }

  read({ checksums, offer, origin }: Update): void {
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
    need.origin = origin;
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
    if (isDue) this.#install(need.download!, need);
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
    const trail =
      mismatch && !hasGap ? this.syncLayer.checkpoints.checksumsBefore(mismatch) : undefined;
    this.#need = { mismatch, hasGap, trail, request: ++this.#requestCount };
    this.syncLayer.keptFrom = mismatch?.tick ?? Infinity;
  }

  #install({ tick, bytes, snapshotBytes }: Download, need: SnapshotNeed): void {
    const { runner, queues } = this.syncLayer;
    // Without the inputs that follow the snapshot, any number of ticks would have to be guessed.
    if (queues.some(({ first }) => first > tick + 1)) {
      throw malformed(`a snapshot of tick ${tick} is older than the inputs that are kept`);
    }
    const deltaAt = Math.max(snapshotBytes - (need.origin?.deltaBytes ?? 0), 0);
    const data = decode(bytes.subarray(0, deltaAt));
    const snapshot = readView(runner, tick, data);
    const record = readRecord(bytes.subarray(snapshotBytes));
    if (need.mismatch) {
      const delta = bytes.subarray(deltaAt, snapshotBytes);
      this.desync =
        (need.origin && this.#compareOrigin(need.mismatch, need.origin.tick, data, delta)) ??
        this.#compareCheckpoint(need.mismatch, snapshot);
    }
    for (const queue of queues) if (queue.last < tick) queue.restart(tick + 1);
    this.#need = undefined;
    this.#comparedTick = tick;
    this.syncLayer.install(snapshot, record);
    this.syncLayer.keptFrom = Infinity;
  }

  /** Compares the first tick that differed, whose snapshot is a delta from the host's `data`. */
  #compareOrigin(
    mismatch: Checkpoint,
    tick: number,
    data: unknown,
    delta: Uint8Array,
  ): DesyncMessage | undefined {
    const { runner, checkpoints } = this.syncLayer;
    const local = checkpoints.dataBefore(mismatch, tick);
    if (local === undefined) return undefined;
    const remote = readView(runner, tick, patch(data, decode(delta)));
    const findings = compareSnapshots(runner, readView(runner, tick, local), remote);
    return { type: 'desync', checkedTick: mismatch.tick, tick, isFirstTick: true, ...findings };
  }

  /** Compares the checkpoint that the host has sent, which may be later than the mismatch. */
  #compareCheckpoint(mismatch: Checkpoint, remote: RunnerSnapshot): DesyncMessage {
    const { runner, checkpoints } = this.syncLayer;
    const { tick } = mismatch;
    const local = tick === remote.tick ? mismatch : checkpoints.at(remote.tick);
    const findings = local
      ? compareSnapshots(runner, readView(runner, local.tick, local.data), remote)
      : NO_FINDINGS;
    const isFirstTick = tick === 0 && local === mismatch;
    return { type: 'desync', checkedTick: tick, tick, isFirstTick, ...findings };
  }
}
