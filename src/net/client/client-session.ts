import type { GameEvent } from '../../sim/definition';
import { type EventReport, type TickStates, unblendedStates } from '../../sim/drivers';
import type { RunnerSnapshot, SimulationRunner } from '../../sim/runner';
import { EventReconciler, LATE_EVENT_SECONDS } from '../events';
import type { NetworkProbe } from '../probe';
import {
  type EventFields,
  fromServer,
  lastBatch,
  type LastMessage,
  type RoomMessage,
  type SnapshotMessage,
  WaitingPresses,
} from '../room';
import { type DownloadProgress, FinalEventsReader, type LimitedTransport } from '../session';
import { inputsIn, type KnownInput, readView } from '../snapshots';
import { malformed, readUntrusted } from '../wire';
import type { ClientStats, Misprediction, PredictSettings } from './client';
import { ClientPicture, type PictureConfig } from './client-picture';
import { InputTimeSync } from './input-time-sync';
import { Prediction } from './prediction';
import { ChunkReader, SnapshotReader } from './snapshot-reader';
import { Uplink } from './uplink';

/** A session's seat, clocks and switches, and the callbacks that it reports to. */
export interface ClientSessionConfig<State, Event extends GameEvent> extends PictureConfig {
  readonly seat: number;
  readonly switches: PictureConfig['switches'] & { readonly lagCompensation: boolean };
  /** How many of the seat's events an earlier page has reported. */
  readonly eventsRead: number;
  readonly probe: NetworkProbe;
  /** The loop's real time, and the round trip to the room. */
  now(): number;
  roundTrip(): number;
  onEvent(report: EventReport<Event>): void;
  onSnapshot(snapshot: { tick: number; state: State }): void;
  onMisprediction(misprediction: Misprediction): void;
  onDownload(progress: DownloadProgress): void;
}

/**
 * A client's play in one seat, over any number of connections. A client whose seat has lapsed
 * starts another session, since its new seat may be in another match, with other ticks.
 */
export class ClientSession<State, Event extends GameEvent> {
  readonly picture: ClientPicture<State>;
  readonly timeSync: InputTimeSync;
  readonly uplink: Uplink;
  readonly #reader: SnapshotReader<Event>;
  readonly #reconciler: EventReconciler<Event>;
  readonly #prediction: Prediction<State, Event>;
  /** The presses that were made while the client stalled. */
  readonly #heldPresses: WaitingPresses;
  /** How many ticks the loop has run, stalled ones included. A held press ages by this count. */
  #loopTicks = 0;
  #chunks: ChunkReader;
  /** The batch of last events that has come in part. It outlives a connection. */
  #lastBatch: { readonly eventsBefore: number; readonly reader: FinalEventsReader } | undefined;
  /** The newest snapshot, until a tick starts again from it. */
  #pendingSnapshot: RunnerSnapshot | undefined;
  #knownInputs: readonly KnownInput[] = [];
  /** Whether the rules have cast one of the player's rays since the latest input was sent on. */
  #hasCastRay = false;

  constructor(
    private readonly runner: SimulationRunner<State, unknown, Event>,
    settings: PredictSettings,
    private readonly config: ClientSessionConfig<State, Event>,
  ) {
    const { game } = runner;
    this.picture = new ClientPicture(runner, settings, config);
    this.timeSync = new InputTimeSync(1000 / game.hz, settings.spareTicks, config.maxDelay);
    this.uplink = new Uplink(game.input, game.hz);
    this.#heldPresses = new WaitingPresses(game.input, game.hz);
    this.#reader = new SnapshotReader(config.eventsRead);
    this.#reconciler = new EventReconciler(game.hz, (report) => config.onEvent(report));
    this.#chunks = new ChunkReader((progress) => config.onDownload(progress));
    this.#prediction = new Prediction(runner, config.seat, {
      event: (tick, event) => this.#reconciler.predict(tick, event),
      input: (tick, input) => {
        this.uplink.add(tick, input, this.#hasCastRay);
        this.#hasCastRay = false;
      },
    });
    runner.lagCompensatedEntities = (lag) => {
      this.#hasCastRay ||= runner.tick + 1 === this.#prediction.tick && !this.#pendingSnapshot;
      return this.picture.seen(lag);
    };
  }

  get eventsRead(): number {
    return this.#reader.events;
  }

  get stats(): ClientStats {
    const { factor } = this.timeSync;
    return { tick: this.#prediction.tick, snapshotTick: this.#reader.tick, factor };
  }

  /** Starts on a new connection to the same seat. */
  reconnect(): void {
    this.uplink.reconnect();
    this.#chunks = new ChunkReader((progress) => this.config.onDownload(progress));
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

  /** Runs one of the loop's ticks. Returns undefined before the first snapshot. */
  step(takeInput: () => Uint8Array): TickStates<State> | undefined {
    const prediction = this.#prediction;
    const { timeSync, picture, config } = this;
    if (!this.#reader.tick) return undefined;
    prediction.isEnabled = config.switches.prediction;
    const snapshot = this.#pendingSnapshot;
    if (snapshot) {
      const mispredictions = picture.correct(() =>
        prediction.reconcile(snapshot, this.#knownInputs),
      );
      config.probe.noteRollback(this.runner.tick - snapshot.tick);
      if (mispredictions.length) config.probe.corrections++;
      for (const each of mispredictions) config.onMisprediction(each);
    }
    this.#pendingSnapshot = undefined;

    prediction.jumpTo(Math.min(timeSync.jumpTick, prediction.maxTick - 1));
    const lag = config.switches.lagCompensation ? picture.lag : undefined;
    const presses = this.#heldPresses;
    const now = ++this.#loopTicks;
    const isStalled = timeSync.isHolding || prediction.tick >= prediction.maxTick;
    if (!isStalled) return prediction.step(presses.apply(now, { bytes: takeInput(), lag }));
    // Presses that are not taken stay in the latch, where those of one button count as one.
    if (!presses.isFull) presses.add(now, { bytes: takeInput(), lag });
    return unblendedStates(this.runner);
  }

  /** Ends a frame of that much real time, and sends what is due. */
  endFrame(delta: number, alpha: number, transport: LimitedTransport | undefined): void {
    const time = this.config.now();
    this.timeSync.steer(time, delta, this.#prediction.tick + alpha, this.uplink.batchDelay);
    this.picture.advance(delta, alpha);
    if (!transport) return;
    const { tick: snapshot, events } = this.#reader;
    const { count: chunks, laterChunks } = this.#chunks;
    this.uplink.flush(transport, time, { snapshot, events, chunks, laterChunks });
  }

  /** Cancels the events that were predicted, and that the room will now never confirm. */
  end(): void {
    this.#reconciler.cancelPending();
  }

  #readSnapshot(message: SnapshotMessage): void {
    const view = this.#reader.read(message);
    const { tick } = message;
    if (view === undefined) {
      // A paused room repeats its tick until the events that did not fit have followed.
      if (tick === this.#reader.tick) this.#readEvents(message, tick);
      return;
    }
    const snapshot = readView(this.runner, tick, view, this.config.seat);
    this.#pendingSnapshot = snapshot;
    this.#knownInputs = inputsIn(this.runner.game, view);
    const state = readUntrusted('a snapshot', () => this.runner.read(snapshot));
    this.uplink.acknowledge(message.input);
    this.uplink.measure(message.stamp, message.arrival);
    this.timeSync.measure(message.stamp, message.arrival);
    this.picture.add(tick, state, view);

    this.#readEvents(message, tick);
    this.#reconciler.settle(message.settled);
    this.config.onSnapshot({ tick, state });
  }

  #readLast(part: LastMessage): void {
    const { eventsBefore, firstKept } = part;
    // A batch that follows a lost one must wait. The room sends it again when the client comes
    // back.
    if (eventsBefore > Math.max(this.eventsRead, firstKept)) return;
    if (this.#lastBatch?.eventsBefore !== eventsBefore) {
      this.#lastBatch = { eventsBefore, reader: new FinalEventsReader() };
    }
    const bytes = this.#lastBatch.reader.read(part);
    if (!bytes) return;
    this.#lastBatch = undefined;
    this.#readEvents(lastBatch.read(bytes), 0);
  }

  /**
   * Confirms a message's new events, and marks those that are late or may be repeats.
   *
   * @param sentAt - The room's tick when it sent them, or 0 if that is not known.
   */
  #readEvents(message: EventFields, sentAt: number): void {
    if (!message.events.length) return void this.#reader.readEvents(message);
    const { config } = this;
    // The message itself may be old, after a stall or in a tab that got no frames.
    const present = Math.max(sentAt, this.timeSync.arrivalTick(config.now() - config.roundTrip()));
    const oldest = present - LATE_EVENT_SECONDS * this.runner.game.hz;
    const unread = this.#reader.readEvents(message);
    const doubtful = (message.doubtful ?? 0) - (message.events.length - unread.length);
    for (const [index, [tick, event]] of unread.entries()) {
      this.#reconciler.confirm(tick, event, !present || tick < oldest, index < doubtful);
    }
  }
}
