import type { SchedulerLike } from 'rxjs';
import type { Connector, Transport } from '../../net/transport';
import type { Clock } from '../../time/frames';

export interface NetworkOptions {
  /** Chooses which messages are delayed, lost, doubled or overtaken; 1 by default. */
  seed?: number;
  /** Keeps the time in place of `run`: `asyncScheduler` makes a real connection worse. */
  scheduler?: SchedulerLike;
}

/** What happens to each message, in either direction. By default nothing does. */
export interface Conditions {
  /**
   * Whether the connections that open from now on are like TCP, and so like a WebSocket. Nothing is
   * lost, doubled or overtaken. A message that `loss` or a partition hits is sent again, and holds up
   * all those behind it.
   */
  reliable?: boolean;
  /** How many milliseconds a reliable connection takes to send a lost message again; 200 by default. */
  resendDelay?: number;
  /** The bytes a second that each connection carries each way. The rest waits, and shows in `buffered`. */
  bandwidth?: number;
  /** One way, in milliseconds: half of a round trip. */
  latency?: number;
  /** Up to this much is added to the latency, or taken from it. Messages still keep their order. */
  jitter?: number;
  /**
   * The shares of messages, from 0 to 1, that are lost, that come twice, and that are held back for
   * up to 50 ms while later ones pass.
   */
  loss?: number;
  duplication?: number;
  reordering?: number;
  /**
   * What is sent while this is true is lost, a close too, and no connection opens. A reliable link
   * delivers it all once the partition has healed.
   */
  partitioned?: boolean;
  /** How far the near end's `now()` is ahead of the network's time, and what it gains in a million. */
  clockOffset?: number;
  clockDrift?: number;
}

/** The way between two machines. Any number of connections can take it. */
export interface Route {
  /** Changes some conditions, for the messages sent from now on. */
  set(conditions: Conditions): void;
  /** An open connection: its near end and its far end. */
  pair(): [near: Transport, far: Transport];
  /** Connections that take a round trip to open. `accept` gets the far end of each. */
  to(accept: (transport: Transport) => void): Connector;
  /** Sends another transport's messages, both ways, along this route too. A failure shows at once. */
  degrade(transport: Transport): Transport;
  /** Breaks its open connections at once, at both ends, as a failing router does. */
  cut(): void;
}

/** Machines and the routes between them, in virtual time. */
export interface Network {
  /** In milliseconds. */
  readonly now: number;
  route(conditions?: Conditions): Route;
  /** A clock for a machine's loop, at 60 frames a second by default. */
  clock(fps?: number): Clock;
  /** Lets that many milliseconds pass, with their frames and messages in order. */
  run(duration: number): void;
}
