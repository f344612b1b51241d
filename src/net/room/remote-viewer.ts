import { createToken, type FinalEvents, type LimitedTransport, type Session } from '../session';
import { type ClientSnapshot, ItemSender, type RoomItems, type SentItems } from '../snapshots';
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
  readonly game: { readonly hz: number; readonly replicate?: unknown };
}

/** Why a snapshot is due. Unless the room is running, no later tick will bring what it leaves out. */
export type RoomPhase = 'running' | 'paused' | 'ended';

/** An input message's stamp, and the room's tick when it came. */
interface Trip {
  readonly stamp: number;
  readonly arrival: number;
}

/** A snapshot that has been sent, and that a later one may be a delta against. */
interface Baseline {
  readonly tick: number;
  readonly view: ClientSnapshot;
  readonly items: SentItems | undefined;
}

/** A room's state for one connection. It is created by that connection's first input message. */
interface ConnectionState {
  readonly downlink: Downlink;
  /** The latest view that the client has or is sure to get, and those sent since, oldest first. */
  base: Baseline | undefined;
  readonly sent: Baseline[];
  /** The tick of the newest snapshot that the client has acknowledged. */
  acknowledged: number;
  /** The latest tick whose overdue changes the client has or is sure to get. */
  completed: number;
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
  #itemSender: ItemSender | undefined;

  constructor(private readonly clock: RoomClock) {}

  /** The tick of the newest snapshot that the present connection has acknowledged, or 0. */
  protected get acknowledgedTick(): number {
    return this.#connection?.acknowledged ?? 0;
  }

  /** Lets the next snapshots be smaller if the link is full. Call it whenever a snapshot is due. */
  checkLink(tick: number): void {
    if (this.#itemSender && this.#connection?.downlink.isCongested)
      this.#itemSender.noteCongestion(tick);
  }

  /**
   * Whether the link has room, and the client may lack an event or any of that tick's snapshot. A
   * room that has ended cannot wait for the send window.
   */
  wantsSnapshot(tick: number, phase: RoomPhase): boolean {
    const connection = this.#connection;
    if (!connection) return false;
    const { downlink } = connection;
    if (!(phase === 'ended' ? downlink.transport.hasRoom() : downlink.isReady)) return false;
    if (phase !== 'running' && this.#itemSender && connection.completed !== tick) return true;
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
      downlink: new Downlink(transport, this.clock.game.replicate !== undefined),
      base: undefined,
      sent: [],
      acknowledged: 0,
      completed: 0,
      eventsSent: 0,
      eventBytes: this.events.totalBytes,
      echo: { stamp, arrival: now },
      isEchoSent: false,
    });
    connection.downlink.acknowledge(message);
    this.events.acknowledge(message.events);
    this.#noteTrip(connection, stamp);
    connection.completed = Math.max(connection.completed, message.completed ?? 0);

    if (snapshot <= connection.acknowledged || snapshot > now) return;
    connection.acknowledged = snapshot;
    const index = connection.sent.findIndex(({ tick }) => tick === snapshot);
    connection.base = connection.sent.splice(0, index + 1).at(-1) ?? connection.base;
  }

  /**
   * Sends a snapshot with the events that fit. Call it only while `wantsSnapshot` is true.
   *
   * @param roomItems - What the snapshot's selection is from, if it has one.
   */
  sendSnapshot(
    view: ClientSnapshot,
    roomItems: RoomItems | undefined,
    receipts: Receipts,
    phase: RoomPhase,
  ): void {
    const connection = this.#connection!;
    const { downlink, base, echo } = connection;
    // A backlog gets only a share of the link in each snapshot, so that it does not hold the state
    // up.
    const freshBytes = this.events.totalBytes - connection.eventBytes;
    const maxBytes = downlink.capacity / 4 + Math.min(freshBytes, MAX_FRESH_EVENT_BYTES);
    const batch = this.events.takeBatch(connection.eventsSent, maxBytes);
    connection.eventBytes = this.events.totalBytes;
    connection.isEchoSent = true;
    const { tick, selection } = view;
    if (roomItems) this.#itemSender ??= new ItemSender(roomItems, this.clock.game.hz);
    const sent =
      selection && this.#itemSender!.send(tick, selection, base?.items, phase !== 'running');
    const baseline = { tick, view, items: sent?.items };
    if (downlink.transport.reliable) {
      connection.base = baseline;
      if (sent?.overdue) connection.completed = tick;
      connection.eventsSent = batch.eventsBefore + batch.events.length;
    } else if (connection.sent.push(baseline) > MAX_BASELINES) connection.sent.shift();

    const write = (serial: number): Uint8Array =>
      fromServer.write({
        type: 'snapshot',
        serial,
        tick,
        base: base?.tick ?? null,
        data: base ? view.deltaFrom(base.view) : view.data,
        input: receipts.input,
        stamp: echo.stamp,
        arrival: echo.arrival,
        settled: batch.nextTick === undefined ? tick : batch.nextTick - 1,
        eventsBefore: batch.eventsBefore,
        events: batch.events,
        doubtful: batch.doubtful,
        commands: receipts.commands,
        items: sent?.bytes,
        overdue: sent?.overdue,
      });
    if (phase === 'ended') downlink.sendLast(write);
    else downlink.send(write);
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
