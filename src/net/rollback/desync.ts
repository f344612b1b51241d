import {
  describeSide,
  listSnapshotDifferences,
  type RunnerSnapshot,
  type SimulationRunner,
} from '../../sim/runner';
import { decode, diff, encode, malformed, MAX_TEXT_LENGTH, readUntrusted } from '../wire';
import type { Checkpoint, Checkpoints } from './checkpoints';
import type { DesyncMessage } from './peer-protocol';

/** One place where a guest's state differed from the host's. */
export interface DesyncDifference {
  /** Such as `state.players[2].x`, or `scan in "tally" of rules`. */
  readonly path: string;
  /**
   * The guest's value, or `undefined` if it had nothing there. A table, or a value of over 256
   * bytes, is described in words.
   */
  readonly guest: unknown;
  /** The host's value, in the same form. */
  readonly host: unknown;
}

/** A guest's state differed from the host's at a confirmed tick, and has been replaced by it. */
export interface Desync {
  /** The first tick that differed, if `isFirstTick`. Otherwise, that of the failed checksum. */
  readonly tick: number;
  /** False if the ticks before the failed checksum could not be compared. */
  readonly isFirstTick: boolean;
  /** The seat of the guest that differed. A spectator's own report has -1. */
  readonly seat: number;
  /** The first field that differed, such as `state.players[2].x`, if both snapshots were still kept. */
  readonly path: string | undefined;
  /** Every field that differed, up to 100 of them and 8,000 bytes in all. */
  readonly differences: readonly DesyncDifference[];
  /** Whether more fields differed than `differences` has room for. */
  readonly hasMore: boolean;
}

/** The part of a desync that a guest sends to the host. */
export type DesyncFindings = Pick<DesyncMessage, 'differences' | 'hasMore'>;

const MAX_DIFFERENCES = 100;
/** The differences fit in one message under the default `messageBytes`. */
const MAX_DIFFERENCES_BYTES = 8000;
const MAX_VALUE_BYTES = 256;
/** The most bytes that a difference takes in a message, besides its own. */
const FRAMING_BYTES = 3;

export const NO_FINDINGS: DesyncFindings = { differences: [], hasMore: false };

/** The first tick of a desync, and the host's snapshot of it as a delta from the checkpoint's. */
export interface Origin {
  readonly tick: number;
  readonly delta: Uint8Array;
}

/** Finds the first tick before a checkpoint at which a guest's checksum is not the host's. */
export function findOrigin(
  checkpoints: Checkpoints,
  checkpoint: Checkpoint,
  trail: readonly number[],
): Origin | undefined {
  const own = checkpoints.checksumsBefore(checkpoint);
  const index = own.length === trail.length ? own.findIndex((sum, i) => sum !== trail[i]) : -1;
  // If the previous checkpoint differs too, the desync is older than the trail.
  if (index < 1) return undefined;
  const tick = checkpoint.tick - (own.length - 1) + index;
  const data = checkpoints.dataBefore(checkpoint, tick);
  return data === undefined ? undefined : { tick, delta: encode(diff(checkpoint.data, data)) };
}

/** Lists and encodes the differences between two snapshots of one tick. */
export function compareSnapshots(
  runner: SimulationRunner,
  guest: RunnerSnapshot,
  host: RunnerSnapshot,
): DesyncFindings {
  const found = readUntrusted('a snapshot', () =>
    listSnapshotDifferences(runner, guest, host, MAX_DIFFERENCES + 1),
  );
  const differences: Uint8Array[] = [];
  let bytesLeft = MAX_DIFFERENCES_BYTES;
  for (const { path, left, right } of found.slice(0, MAX_DIFFERENCES)) {
    const bytes = encode([path.slice(0, MAX_TEXT_LENGTH), writeSide(left), writeSide(right)]);
    if ((bytesLeft -= bytes.length + FRAMING_BYTES) < 0) break;
    differences.push(bytes);
  }
  return { differences, hasMore: differences.length < found.length };
}

/** Makes the report that both the guest and the host give. Throws a `NetError` for bad bytes. */
export function readDesync(message: DesyncMessage, seat: number): Desync {
  const { tick, isFirstTick, hasMore } = message;
  if (message.differences.length > MAX_DIFFERENCES) {
    throw malformed(`a desync has over ${MAX_DIFFERENCES} differences`);
  }
  const differences = message.differences.map((bytes): DesyncDifference => {
    const parts = decode(bytes);
    const [path, guest, host]: unknown[] = Array.isArray(parts) ? parts : [];
    if (typeof path !== 'string' || !Array.isArray(guest) || !Array.isArray(host)) {
      throw malformed('a difference is not a path and two values');
    }
    return { path, guest: guest[0], host: host[0] };
  });
  return { tick, isFirstTick, seat, path: differences[0]?.path, differences, hasMore };
}

/** Puts a value in a list, which is empty for an absent value. */
function writeSide(value: unknown): unknown[] {
  if (value === undefined) return [];
  try {
    if (encode([[value]]).length <= MAX_VALUE_BYTES) return [value];
  } catch {
    // A table, or a value that holds one, is not plain data.
  }
  return [describeSide(value).slice(0, MAX_VALUE_BYTES)];
}
