import type { CommandOutcome, Sender } from '../../sim/commands';
import type { PackedCommand, PackedData } from '../../sim/input';
import type { NetworkProbe } from '../probe';
import type { DownloadProgress, SeatClaim } from '../session';
import type { Desync } from './desync';
import type { InputQueue } from './input-queue';
import type { SyncLayer } from './sync-layer';

/**
 * The state of a {@link PeerMatch}.
 *
 * - `waiting`: the match does not have enough players to start, or a spectator's delay has not passed.
 * - `interrupted`: stalled for over half a second, or cut off from the host.
 * - `joining`: catching up with a match that is going on without this peer, or too slow to play.
 */
export type PeerStatus = 'connecting' | 'waiting' | 'playing' | 'interrupted' | 'joining';

/** The calls that a host or a guest makes to its match. */
export interface DriverCallbacks {
  readonly probe: NetworkProbe;
  /** Starts the game, in place of any earlier game. */
  begin(seat: number, seed: number, settings: PackedData | undefined): SyncLayer;
  claim(claim: SeatClaim): void;
  download(progress: DownloadProgress): void;
  desync(desync: Desync): void;
  fail(error: unknown): void;
  /** Ends the match with the result that the host has given. */
  finish(result: unknown): void;
}

/** The part of a peer that differs between the host and a guest: messages in, messages out. */
export interface PeerRole {
  /** A stall does not make this 'interrupted', since the match detects stalls itself. */
  readonly status: PeerStatus;
  readonly connected: readonly number[];
  readonly roundTrip: number;
  readonly advantage: number;
  /** The queue for the player's inputs, while the host counts them. */
  readonly outbox: InputQueue | undefined;
  /** The tick that a peer which is behind the match should catch up to. */
  readonly catchUpTick: number;

  /** Takes in messages at the start of each frame, paused or not. */
  receive(delta: number): void;
  /** Runs in each tick, before the game is corrected. Returns whether the game may run. */
  prepare(): boolean;
  /** Sends messages at the end of each frame, paused or not. */
  send(): void;
  /** Takes a command from the match's `send`. */
  submit(sent: PackedCommand, sender: Sender, settle: (outcome: CommandOutcome) => void): void;
  close(hasFailed: boolean): void;
}
