import { createToken, type FinalEvents, type LimitedTransport, type Session } from '../session';
import type { ClientSnapshot } from '../snapshots';
import { Downlink } from './downlink';
import { EventOutbox } from './event-outbox';
import { fromServer, type InputMessage } from './room-protocol';

/** How many snapshots are kept for a client to acknowledge. */
export const MAX_BASELINES = 64;
/** The most bytes by which new events may make a snapshot outgrow its link. */
const MAX_FRESH_EVENT_BYTES = 2 ** 16;

/** The part of the room's simulation that a `RemoteViewer` reads. */
export interface RoomClock {
  readonly tick: number;
  readonly game: { readonly hz: number };
}

/** An input message's stamp, and the room's tick when it came. */
interface Trip {
  readonly stamp: number;
  readonly arrival: number;
}

/** A room's state for one connection. It is created by that connection's first input message. */
interface ConnectionState {
  readonly downlink: Downlink;
  /** The latest view that the client has or is sure to get, and those sent since, oldest first. */
  base: ClientSnapshot | undefined;
  readonly sent: ClientSnapshot[];
  /** The tick of the newest snapshot that the client has acknowledged. */
  acknowledged: number;
  /** How many events need not be sent again. */
  eventsSent: number;
  /** The outbox's `totalBytes` at the last snapshot. */
  eventBytes: number;
  /** The slowest trip since the last snapshot, from which the client learns how far to lead. */
  echo: Trip;
  isEchoSent: boolean;
}

/** What a snapshot tells a player about their own inputs and commands. */
export interface Receipts {
  readonly input: number;
  readonly commands?: number | undefined;
}

/** A room's state for anyone who is sent snapshots and events: a player or a spectator. */
export abstract class RemoteViewer implements Session<InputMessage> {
  readonly token = createToken();
  readonly events = new EventOutbox();
  #connection: ConnectionState | undefined;

  constructor(private readonly clock: RoomClock) {}

  /** The tick of the newest snapshot that the present connection has acknowledged, or 0. */
  protected get acknowledgedTick(): number {
    return this.#connection?.acknowledged ?? 0;
  }

  /** Whether the link has room, and the client may lack that tick's snapshot or an event. */
  wantsSnapshot(tick: number): boolean {
    const connection = this.#connection;
    if (!connection?.downlink.isReady) return false;
    const delivered = Math.max(connection.eventsSent, this.events.acknowledged);
    return connection.base?.tick !== tick || delivered < this.events.count;
  }

  /** Starts the snapshots afresh, for a new connection. Inputs and events carry over. */
  reconnect(hasToken: boolean, cursor: number): void {
    this.#connection = undefined;
    this.events.rejoin(hasToken ? cursor : 0);
    if (!hasToken) this.events.markSentAsDoubtful();
  }

  /** Takes a message's acknowledgements. */
  receive(message: InputMessage, transport: LimitedTransport): void {
    const now = this.clock.tick;
    const { stamp, snapshot } = message;
    const connection = (this.#connection ??= {
      downlink: new Downlink(transport),
      base: undefined,
      sent: [],
      acknowledged: 0,
      eventsSent: 0,
      eventBytes: this.events.totalBytes,
      echo: { stamp, arrival: now },
      isEchoSent: false,
    });
    connection.downlink.acknowledge(message);
    this.events.acknowledge(message.events);
    this.#noteTrip(connection, stamp);

    if (snapshot <= connection.acknowledged || snapshot > now) return;
    connection.acknowledged = snapshot;
    const index = connection.sent.findIndex(({ tick }) => tick === snapshot);
    connection.base = connection.sent.splice(0, index + 1).at(-1) ?? connection.base;
  }

  /** Sends a snapshot with the events that fit. Call it only while `wantsSnapshot` is true. */
  sendSnapshot(view: ClientSnapshot, receipts: Receipts): void {
    const connection = this.#connection!;
    const { downlink, base, echo } = connection;
    // A backlog gets only a share of the link in each snapshot, so that it does not hold the state
    // up.
    const freshBytes = this.events.totalBytes - connection.eventBytes;
    const maxBytes = downlink.capacity / 4 + Math.min(freshBytes, MAX_FRESH_EVENT_BYTES);
    const { nextTick, ...batch } = this.events.takeBatch(connection.eventsSent, maxBytes);
    connection.eventBytes = this.events.totalBytes;
    connection.isEchoSent = true;
    if (downlink.transport.reliable) {
      connection.base = view;
      connection.eventsSent = batch.eventsBefore + batch.events.length;
    } else if (connection.sent.push(view) > MAX_BASELINES) connection.sent.shift();

    downlink.send((serial) =>
      fromServer.write({
        type: 'snapshot',
        serial,
        tick: view.tick,
        base: base?.tick ?? null,
        data: base ? view.deltaFrom(base) : view.data,
        ...receipts,
        stamp: echo.stamp,
        arrival: echo.arrival,
        ...batch,
        settled: nextTick === undefined ? view.tick : nextTick - 1,
      }),
    );
  }

  /** Goes on with a snapshot that is being sent in chunks, and keeps the connection alive. */
  flush(): void {
    this.#connection?.downlink.flush();
  }

  finalEvents(): FinalEvents {
    return this.events.lastWords(this.#connection?.eventsSent ?? 0);
  }

  /** Keeps the slowest trip since the last snapshot, for the next snapshot to echo. */
  #noteTrip(connection: ConnectionState, stamp: number): void {
    const { game, tick: arrival } = this.clock;
    const { echo } = connection;
    if (stamp <= echo.stamp) return;
    const isSlower = arrival - echo.arrival >= ((stamp - echo.stamp) * game.hz) / 1000;
    if (!isSlower && !connection.isEchoSent) return;
    connection.echo = { stamp, arrival };
    connection.isEchoSent = false;
  }
}
