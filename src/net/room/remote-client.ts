import { createToken, type FinalEvents, type LimitedTransport, type Session } from '../session';
import type { ClientSnapshot } from '../snapshots';
import { Downlink } from './downlink';
import { EventOutbox } from './event-outbox';
import { type ByteLayout, readBatch } from './input-batch';
import { InputBuffer } from './input-buffer';
import { LagLimit } from './lag-limit';
import { fromServer, type InputMessage } from './room-protocol';

/** How many snapshots are kept for a client to acknowledge. */
export const MAX_BASELINES = 64;
/** The most bytes by which new events may make a snapshot outgrow its link. */
const MAX_FRESH_EVENT_BYTES = 2 ** 16;

/** The part of the room's simulation that a `RemoteClient` reads. */
interface RunningGame {
  readonly tick: number;
  readonly game: { readonly hz: number; readonly input: ByteLayout };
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

/**
 * A room's state for the player in one seat. It turns messages into inputs, and ticks into
 * snapshots.
 */
export class RemoteClient implements Session<InputMessage> {
  readonly token = createToken();
  readonly lagLimit: LagLimit;
  readonly inputs: InputBuffer;
  readonly events = new EventOutbox();
  /**
   * Whether the game has seen this player join. Until then the seat's events and its view are still
   * those of the player before, and must not reach this one.
   */
  isInGame = false;
  #connection: ConnectionState | undefined;

  constructor(
    private readonly runner: RunningGame,
    readonly seat: number,
    readonly user: string | undefined,
    maxDelayTicks: number,
  ) {
    const { game } = runner;
    this.inputs = new InputBuffer(game.input, game.hz);
    this.lagLimit = new LagLimit(game.hz, maxDelayTicks);
  }

  /** Whether the client can be sent a snapshot now. */
  get canTakeSnapshot(): boolean {
    return this.isInGame && !!this.#connection?.downlink.isReady;
  }

  /** Whether the client may lack the present tick's snapshot, or an event. */
  get isBehind(): boolean {
    const connection = this.#connection;
    const delivered = Math.max(connection?.eventsSent ?? 0, this.events.acknowledged);
    return connection?.base?.tick !== this.runner.tick || delivered < this.events.count;
  }

  /** Starts the snapshots afresh, for a new connection. Inputs and events carry over. */
  reconnect(hasToken: boolean): void {
    this.#connection = undefined;
    if (!hasToken) this.events.markSentAsDoubtful();
  }

  receive(message: InputMessage, transport: LimitedTransport): void {
    const { game, tick: now } = this.runner;
    const { stamp, snapshot, held = 0 } = message;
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

    if (snapshot > connection.acknowledged && snapshot <= now) {
      connection.acknowledged = snapshot;
      this.lagLimit.measure(
        snapshot,
        Math.max(now - Math.floor((held * game.hz) / 1000), snapshot),
      );
      const index = connection.sent.findIndex(({ tick }) => tick === snapshot);
      connection.base = connection.sent.splice(0, index + 1).at(-1) ?? connection.base;
    }

    readBatch(game.input, message, this.inputs.newest, (tick, { bytes, lag }) => {
      const made = now - Math.min(message.tick - tick, this.lagLimit.roundTrip);
      const allowed = lag && this.lagLimit.clamp(lag, made, connection.acknowledged);
      this.inputs.add(tick, { bytes, lag: allowed }, now);
    });
  }

  /** Sends a snapshot with the events that fit. Call it only while `canTakeSnapshot` is true. */
  sendSnapshot(view: ClientSnapshot): void {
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
        input: this.inputs.newest,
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
    const { game, tick: arrival } = this.runner;
    const { echo } = connection;
    if (stamp <= echo.stamp) return;
    const isSlower = arrival - echo.arrival >= ((stamp - echo.stamp) * game.hz) / 1000;
    if (!isSlower && !connection.isEchoSent) return;
    connection.echo = { stamp, arrival };
    connection.isEchoSent = false;
  }
}
