import type { GameEvent } from '../../sim/definition';
import { type EventReport, stillStates, type TickStates } from '../../sim/drivers';
import type { SimulationRunner, RunnerSnapshot } from '../../sim/runner';
import { EventReconciler, LATE_EVENT_SECONDS } from '../events';
import {
  type Events,
  fromServer,
  lastBatch,
  type LastMessage,
  type RoomMessage,
  type SnapshotMessage,
  WaitingPresses,
} from '../room';
import { type DownloadProgress, type LimitedTransport, FinalEventsReader } from '../session';
import { readView } from '../snapshots';
import { malformed } from '../wire';
import { ChunkReader } from './chunk-reader';
import { ClientPicture, type Viewer } from './client-picture';
import { Pacer } from './input-time-sync';
import type { PredictSettings } from './predict-options';
import type { ClientStats, Misprediction } from './predict-types';
import { Prediction } from './prediction';
import { SnapshotReader } from './snapshot-reader';
import { Uplink } from './uplink';

/** The client that a session plays for: its seat, and where its reports go. */
export interface SessionOwner<State, Event extends GameEvent> extends Viewer {
  readonly switches: Viewer['switches'] & { readonly lagCompensation: boolean };
  /** How many of the seat's events an earlier page has been told. */
  readonly eventsRead: number;
  /** The loop's real time, and the round trip to the room. */
  now(): number;
  roundTrip(): number;
  event(report: EventReport<Event>): void;
  snapshot(snapshot: { tick: number; state: State }): void;
  misprediction(misprediction: Misprediction): void;
  download(progress: DownloadProgress): void;
}

/**
 * A client's play in one seat, over any number of connections. A client whose seat has lapsed starts
 * another session, since its new seat may be in another match, with other ticks.
 */
export class ClientSession<State, Input, Event extends GameEvent> {
  readonly picture: ClientPicture<State, Input, Event>;
  readonly pacer: Pacer;
  readonly uplink: Uplink<Input>;
  readonly #reader: SnapshotReader<Event>;
  readonly #ledger: EventReconciler<Event>;
  readonly #predicted: Prediction<State, Input, Event>;
  /** The presses that were made while the client stalled. */
  readonly #heldPresses: WaitingPresses<Input>;
  /** How many ticks the loop has run, stalled ones included. A held press ages by this count. */
  #loopTicks = 0;
  #chunks: ChunkReader;
  /** The batch of last events that has come in part. It outlives a connection. */
  #last: { readonly eventsBefore: number; readonly reader: FinalEventsReader } | undefined;
  /** The newest snapshot, until a tick starts again from it. */
  #news: RunnerSnapshot | undefined;
  /** Whether the rules have cast one of the player's rays since the latest input was sent on. */
  #hasCastRay = false;

  constructor(
    private readonly runner: SimulationRunner<State, Input, Event>,
    settings: PredictSettings,
    private readonly owner: SessionOwner<State, Event>,
  ) {
    const { game } = runner;
    this.picture = new ClientPicture(runner, settings, owner);
    this.pacer = new Pacer(1000 / game.hz, settings.spareTicks, owner.maxDelay);
    this.uplink = new Uplink(game.input, game.hz);
    this.#heldPresses = new WaitingPresses(game.input, game.hz);
    this.#reader = new SnapshotReader(owner.eventsRead);
    this.#ledger = new EventReconciler(game.hz, (report) => owner.event(report));
    this.#chunks = new ChunkReader((progress) => owner.download(progress));
    this.#predicted = new Prediction(runner, owner.seat, {
      event: (tick, event) => this.#ledger.predict(tick, event),
      input: (tick, input) => {
        this.uplink.add(tick, input, this.#hasCastRay);
        this.#hasCastRay = false;
      },
    });
    runner.sight = (lag) => {
      this.#hasCastRay ||= runner.tick + 1 === this.#predicted.tick && !this.#news;
      return this.picture.seen(lag);
    };
  }

  get eventsRead(): number {
    return this.#reader.events;
  }

  get stats(): ClientStats {
    const { factor } = this.pacer;
    return { tick: this.#predicted.tick, snapshotTick: this.#reader.tick, factor };
  }

  /** Starts on a new connection to the same seat. */
  reconnect(): void {
    this.uplink.reconnect();
    this.#chunks = new ChunkReader((progress) => this.owner.download(progress));
  }

  receive(message: RoomMessage): void {
    if (message.type === 'snapshot') this.#readSnapshot(message);
    else if (message.type === 'last') this.#readLast(message);
    else if (message.type === 'chunk') {
      for (const bytes of this.#chunks.read(message)) {
        const whole = fromServer.read(bytes);
        if (whole.type !== 'snapshot') throw malformed('chunks do not make a snapshot');
        this.#readSnapshot(whole);
      }
    }
  }

  /** Runs one of the loop's ticks. It gives nothing before the first snapshot. */
  step(takeInput: () => Uint8Array): TickStates<State> | undefined {
    const [predicted, { pacer, picture, owner }] = [this.#predicted, this];
    if (!this.#reader.tick) return undefined;
    predicted.isOn = owner.switches.prediction;
    const news = this.#news;
    if (news) {
      for (const each of picture.correct(() => predicted.reconcile(news)))
        owner.misprediction(each);
    }
    this.#news = undefined;

    predicted.jumpTo(Math.min(pacer.floor, predicted.limit - 1));
    const lag = owner.switches.lagCompensation ? picture.lag : undefined;
    const presses = this.#heldPresses;
    const now = ++this.#loopTicks;
    const isStalled = pacer.isHolding || predicted.tick >= predicted.limit;
    if (!isStalled) return predicted.step(presses.apply(now, { bytes: takeInput(), lag }));
    // Presses that are not taken stay in the latch, where those of one button count as one.
    if (!presses.isFull) presses.add(now, { bytes: takeInput(), lag });
    return stillStates(this.runner);
  }

  /** Ends a frame of that much real time, and sends what is due. */
  endFrame(delta: number, alpha: number, transport: LimitedTransport | undefined): void {
    const time = this.owner.now();
    this.pacer.steer(time, delta, this.#predicted.tick + alpha, this.uplink.batchDelay);
    this.picture.advance(delta);
    if (!transport) return;
    const { tick: snapshot, events } = this.#reader;
    const { count: chunks, laterChunks } = this.#chunks;
    this.uplink.flush(transport, time, { snapshot, events, chunks, laterChunks });
  }

  /** Cancels the events that were predicted, and that the room will now never confirm. */
  end(): void {
    this.#ledger.cancelPending();
  }

  #readSnapshot(message: SnapshotMessage): void {
    const view = this.#reader.read(message);
    const { tick } = message;
    if (view === undefined) {
      // A paused room repeats its tick until the events that did not fit have followed.
      if (tick === this.#reader.tick) this.#readEvents(message, tick);
      return;
    }
    this.#news = readView(this.runner, tick, view);
    const state = this.runner.read(this.#news);
    this.uplink.acknowledge(message.input);
    this.uplink.measure(message.stamp, message.arrival);
    this.pacer.measure(message.stamp, message.arrival);
    this.picture.add(tick, state, view);

    this.#readEvents(message, tick);
    this.#ledger.settle(message.settled);
    this.owner.snapshot({ tick, state });
  }

  #readLast(part: LastMessage): void {
    const { eventsBefore, firstKept } = part;
    // A batch that follows a lost one must wait. The room sends it again when the client comes back.
    if (eventsBefore > Math.max(this.eventsRead, firstKept)) return;
    if (this.#last?.eventsBefore !== eventsBefore) {
      this.#last = { eventsBefore, reader: new FinalEventsReader() };
    }
    const bytes = this.#last.reader.read(part);
    if (!bytes) return;
    this.#last = undefined;
    this.#readEvents(lastBatch.read(bytes), 0);
  }

  /** @param sentAt - The room's tick when it sent them, if that is known. */
  #readEvents(message: Events, sentAt: number): void {
    if (!message.events.length) return void this.#reader.readEvents(message);
    const { owner } = this;
    // The message itself may be old, after a stall or in a tab that got no frames.
    const present = Math.max(sentAt, this.pacer.arrivalTick(owner.now() - owner.roundTrip()));
    const oldest = present - LATE_EVENT_SECONDS * this.runner.game.hz;
    const unread = this.#reader.readEvents(message);
    const doubtful = (message.doubtful ?? 0) - (message.events.length - unread.length);
    for (const [index, [tick, event]] of unread.entries()) {
      this.#ledger.confirm(tick, event, !present || tick < oldest, index < doubtful);
    }
  }
}
