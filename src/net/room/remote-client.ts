import type { GameEvent } from '../../sim/definition';
import type { SimulationRunner } from '../../sim/runner';
import { createToken, type LimitedTransport, type FinalEvents, type Session } from '../session';
import type { ClientSnapshot } from '../snapshots';
import { Downlink } from './downlink';
import { EventOutbox } from './event-outbox';
import { readBatch } from './input-batch';
import { InputBuffer } from './input-buffer';
import { LagLimit } from './lag-limit';
import { fromServer, type InputMessage } from './room-protocol';

/** How many snapshots are kept for a client to acknowledge. */
export const MAX_BASELINES = 64;
/** The most bytes by which new events may make a snapshot outgrow its link. */
const MAX_FRESH_EVENT_BYTES = 2 ** 16;

/** An input message's stamp, and the room's tick when it came. */
interface Trip {
  readonly stamp: number;
  readonly arrival: number;
}

/** What a room knows of one connection. It starts with that connection's first input message. */
interface Stream {
  readonly downlink: Downlink;
  /** The latest view that the client has or is sure to get, and those sent since, oldest first. */
  base: ClientSnapshot | undefined;
  readonly sent: ClientSnapshot[];
  /** The tick of the newest snapshot that it has acknowledged. */
  acknowledged: number;
  /** How many events need not be sent again. */
  eventsSent: number;
  /** The outbox's `totalBytes` at the last snapshot. */
  eventBytes: number;
  /** The slowest trip since the last snapshot, from which the client learns how far to lead. */
  echo: Trip;
  isEchoSent: boolean;
}

/** What a room knows of the player in one seat: messages and ticks in, inputs and snapshots out. */
export class Member<State, Input, Event extends GameEvent> implements Session<InputMessage> {
  readonly token = createToken();
  readonly lag: LagLimit;
  readonly inputs: InputBuffer<Input>;
  readonly events = new EventOutbox();
  /**
   * Whether the game has seen this player join. Until then the seat's events and its view are still
   * those of the player before, and must not reach this one.
   */
  isInGame = false;
  #stream: Stream | undefined;

  constructor(
    private readonly runner: SimulationRunner<State, Input, Event>,
    readonly seat: number,
    readonly user: string | undefined,
    allowance: number,
  ) {
    const { game } = runner;
    this.inputs = new InputBuffer(game.input, game.hz);
    this.lag = new LagLimit(game.hz, allowance);
  }

  /** Whether it can be sent a snapshot now. */
  get isListening(): boolean {
    return this.isInGame && !!this.#stream?.downlink.isReady;
  }

  /** Whether its client may lack the present tick's snapshot, or an event. */
  get isBehind(): boolean {
    const stream = this.#stream;
    const told = Math.max(stream?.eventsSent ?? 0, this.events.acknowledged);
    return stream?.base?.tick !== this.runner.tick || told < this.events.count;
  }

  /** Starts the snapshots afresh, for a new connection. Inputs and events carry over. */
  reconnect(hasToken: boolean): void {
    this.#stream = undefined;
    if (!hasToken) this.events.doubtSent();
  }

  receive(message: InputMessage, transport: LimitedTransport): void {
    const { game, tick: now } = this.runner;
    const { stamp, snapshot, held = 0 } = message;
    const stream = (this.#stream ??= {
      downlink: new Downlink(transport),
      base: undefined,
      sent: [],
      acknowledged: 0,
      eventsSent: 0,
      eventBytes: this.events.totalBytes,
      echo: { stamp, arrival: now },
      isEchoSent: false,
    });
    stream.downlink.acknowledge(message);
    this.events.acknowledge(message.events);
    this.#noteTrip(stream, stamp);

    if (snapshot > stream.acknowledged && snapshot <= now) {
      stream.acknowledged = snapshot;
      this.lag.measure(snapshot, Math.max(now - Math.floor((held * game.hz) / 1000), snapshot));
      const index = stream.sent.findIndex(({ tick }) => tick === snapshot);
      stream.base = stream.sent.splice(0, index + 1).at(-1) ?? stream.base;
    }

    readBatch(game.input, message, this.inputs.newest, (tick, { bytes, lag }) => {
      const made = now - Math.min(message.tick - tick, this.lag.roundTrip);
      const allowed = lag && this.lag.clamp(lag, made, stream.acknowledged);
      this.inputs.add(tick, { bytes, lag: allowed }, now);
    });
  }

  /** Call it only while `isListening`. */
  sendSnapshot(view: ClientSnapshot): void {
    const stream = this.#stream!;
    const { downlink, base, echo } = stream;
    // A backlog gets only a share of the link in each snapshot, so that it does not hold the state up.
    const freshBytes = this.events.totalBytes - stream.eventBytes;
    const maxBytes = downlink.capacity / 4 + Math.min(freshBytes, MAX_FRESH_EVENT_BYTES);
    const { nextTick, ...batch } = this.events.send(stream.eventsSent, maxBytes);
    stream.eventBytes = this.events.totalBytes;
    stream.isEchoSent = true;
    if (downlink.transport.reliable) {
      stream.base = view;
      stream.eventsSent = batch.eventsBefore + batch.events.length;
    } else if (stream.sent.push(view) > MAX_BASELINES) stream.sent.shift();

    downlink.send((serial) =>
      fromServer.write({
        type: 'snapshot',
        serial,
        tick: view.tick,
        base: base?.tick ?? null,
        data: base ? view.since(base) : view.data,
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
    this.#stream?.downlink.flush();
  }

  lastWords(): FinalEvents {
    return this.events.lastWords(this.#stream?.eventsSent ?? 0);
  }

  #noteTrip(stream: Stream, stamp: number): void {
    const { game, tick: arrival } = this.runner;
    const { echo } = stream;
    if (stamp <= echo.stamp) return;
    const isSlower = arrival - echo.arrival >= ((stamp - echo.stamp) * game.hz) / 1000;
    if (!isSlower && !stream.isEchoSent) return;
    stream.echo = { stamp, arrival };
    stream.isEchoSent = false;
  }
}
