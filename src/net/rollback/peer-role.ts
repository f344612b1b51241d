import type { GameEvent } from '../../sim/definition';
import type { DownloadProgress, SeatClaim } from '../session';
import type { InputLog } from './input-queue';
import type { History } from './rollback-buffer';
import type { Desync, PeerStatus } from './rollback-types';

/** What the driver does for its side of the match. */
export interface Driving<State, Input, Event extends GameEvent> {
  /** Starts the game, in place of any earlier one. */
  begin(seat: number, seed: number): History<State, Input, Event>;
  claim(claim: SeatClaim): void;
  download(progress: DownloadProgress): void;
  desync(desync: Desync): void;
  fail(error: unknown): void;
}

/** The part of a peer that differs between the host and a guest: messages in, messages out. */
export interface Side<Input> {
  /** Not 'interrupted' for a stall, which the driver sees for itself. */
  readonly status: PeerStatus;
  readonly connected: readonly number[];
  readonly roundTrip: number;
  readonly advantage: number;
  /** Where the player's inputs go, while they count. */
  readonly outbox: InputLog<Input> | undefined;
  /** The tick to hurry on to, for a peer that is behind the match. */
  readonly goal: number;

  /** At the start of each frame, paused or not. */
  receive(delta: number): void;
  /** In each tick, before the game is corrected. It tells whether the game may run. */
  prepare(): boolean;
  /** At the end of each frame, paused or not. */
  send(): void;
  close(hasFailed: boolean): void;
}
