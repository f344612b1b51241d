import type { Observable } from 'rxjs';
import type { Loop } from '../../loop/core';
import type { GameEvent } from '../../sim/definition';
import type { Driver } from '../../sim/drivers';
import type { Replay } from '../../sim/replay';
import type { DownloadProgress, SeatClaim } from '../session';
import type { PoseGap } from '../smoothing';
import type { Connector, MatchLimits, Transport } from '../transport';

/** One peer hosts, and has a connection from each of the others. `meetPeers` gives one of these. */
export type Peers =
  | {
      /** Each connection that a guest makes. */
      readonly guest$: Observable<Transport>;
    }
  | {
      /** Subscribed to again whenever the connection is lost. */
      readonly host: Connector;
    };

/** Times are milliseconds. */
export interface RollbackOptions {
  /**
   * It must tick at the game's `hz`. No guest connects, or times out, until it is started. Its pace
   * is steered, so give each peer its own.
   */
  loop: Loop;
  peers: Peers;
  /** How many ticks pass before this peer's input acts; 2 by default. 0 is pure rollback. */
  inputDelayTicks?: number;
  /** How many ticks this peer runs past the others' inputs; 8 by default. 0 is lockstep. */
  rollbackTicks?: number;
  /** How long the others wait for a silent peer before they go on without it; 2,000 by default. */
  timeout?: number;
  /** Whether to keep the inputs for `replay`; false by default, since they pile up. */
  record?: boolean;
  /**
   * From `seat$` of an earlier match object, to take a guest's seat back. By default a page stores it
   * by itself; any value, even `null`, turns that off. A host ignores it.
   */
  token?: string | null | undefined;
  /** The time in which half of a correction is eased out of the drawn pose; 60 by default. */
  halfLife?: number;
  /** A larger correction is drawn at once; 3 units or a quarter turn by default. */
  snap?: Partial<PoseGap>;
  /** What a guest may cost its host. A guest allows its host as much for each seat. */
  limits?: Partial<MatchLimits>;

  /** The host's counts: how many peers, itself included, the match waits for; 2 by default. */
  players?: number;
  /** The host's counts: for `create` and the generator; by default a random one. */
  seed?: number;
  /** The host's counts: how long a lost guest tries to come back; 15,000 by default. */
  reconnectWindow?: number;
}

/**
 * - `waiting`: for enough players to start.
 * - `interrupted`: stalled for over half a second, or cut off from the host.
 * - `joining`: catching up with a match that is going on without this peer, or too slow to play.
 */
export type PeerStatus = 'connecting' | 'waiting' | 'playing' | 'interrupted' | 'joining';

/** A {@link PeerMatch}'s figures for its connections and its rollbacks. */
export interface PeerStats {
  readonly tick: number;
  /** The latest tick that no input can change any more. */
  readonly confirmedTick: number;
  /** How many ticks were run again in this one. */
  readonly rollbackTicks: number;
  /** The seats whose inputs a stall is waiting for; none while the match moves. */
  readonly waitingFor: readonly number[];
  /** How many of the loop's ticks have been stalls so far. */
  readonly stalls: number;
  /** The seats that this peer has a connection to: the guests' for the host, and 0 for a guest. */
  readonly connected: readonly number[];
  /** The round trip to the host in milliseconds; for the host, the longest to a guest. */
  readonly roundTrip: number;
  /** How many ticks it is ahead of the host; for the host, of the guest furthest behind. */
  readonly advantageTicks: number;
}

/** A guest's state differed from the host's at a confirmed tick, and has been replaced by it. */
export interface Desync {
  readonly tick: number;
  /** The guest's. */
  readonly seat: number;
  /** The first field that differed, such as `state.players[2].x`, if both snapshots were still kept. */
  readonly path: string | undefined;
}

/** A game played between peers. `state$` starts when the match does. */
export interface PeerMatch<
  State,
  Input,
  Event extends GameEvent = GameEvent,
  Data = unknown,
> extends Driver<State, Input, Event, PeerStatus, PeerStats, Data> {
  /** The player's seat, as soon as there is one. The host has seat 0. */
  readonly seat$: Observable<SeatClaim>;
  /** The state of each tick once it is confirmed. It is an error for a state with hooks. */
  readonly confirmed$: Observable<{ readonly tick: number; readonly state: State }>;
  /** The host hears of every guest's; a guest, of its own. */
  readonly desync$: Observable<Desync>;
  /** The progress of each snapshot that a guest fetches, to catch up or to repair a desync. */
  readonly download$: Observable<DownloadProgress>;
  /**
   * The confirmed ticks so far. It needs `record: true`. The host's is always whole; a guest's ends
   * where it first needed a snapshot to catch up. A replay starts at tick 0, so it throws for a guest
   * that joined from a snapshot.
   */
  replay(): Replay;
}
