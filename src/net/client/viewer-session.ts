import type { GameEvent } from '../../sim/definition';
import type { EventReport, TickStates } from '../../sim/drivers';
import { rulesOf } from '../../sim/replication';
import type { RunnerSnapshot, SimulationRunner } from '../../sim/runner';
import { EventReconciler, LATE_EVENT_SECONDS } from '../events';
import {
  type EventFields,
  fromServer,
  lastBatch,
  type LastMessage,
  type RoomMessage,
  type SnapshotMessage,
} from '../room';
import { type DownloadProgress, FinalEventsReader, type LimitedTransport } from '../session';
import { ItemTracker, readView, type TrackedItems } from '../snapshots';
import { malformed, readUntrusted } from '../wire';
import type { ClientStats, PredictSettings } from './client';
import { ClientPicture, type PictureConfig } from './client-picture';
import { InputTimeSync } from './input-time-sync';
import { ChunkReader, SnapshotReader } from './snapshot-reader';
import { Uplink } from './uplink';

/** A session's seat and clocks, and the callbacks that it reports to. */
export interface ViewerSessionConfig<State, Event extends GameEvent> extends PictureConfig {
  /** How many of the session's events an earlier page has reported. */
  readonly eventsRead: number;
  /** By how many ticks the room holds this session's snapshots and events back. */
  readonly delayTicks: number;
  /** The loop's real time, and the round trip to the room. */
  now(): number;
  roundTrip(): number;
  onEvent(report: EventReport<Event>): void;
  onSnapshot(snapshot: { tick: number; state: State }): void;
  onDownload(progress: DownloadProgress): void;
}

/**
 * What a player and a spectator have in common: reading one room's snapshots and events, over any
 * number of connections. A client starts another session when its seat has lapsed or its room has
 * been restored, since the ticks may then be other ones.
 */
export abstract class ViewerSession<State, Event extends GameEvent> {
  readonly picture: ClientPicture<State>;
  readonly timeSync: InputTimeSync;
  readonly uplink: Uplink;
  protected readonly reconciler: EventReconciler<Event>;
  readonly #config: ViewerSessionConfig<State, Event>;
  readonly #reader: SnapshotReader<Event>;
  readonly #itemTracker: ItemTracker;
  #chunks: ChunkReader;
  /** The batch of last events that has come in part. It outlives a connection. */
  #lastBatch: { readonly eventsBefore: number; readonly reader: FinalEventsReader } | undefined;
  #newest: TickStates<State> | undefined;

  constructor(
    protected readonly runner: SimulationRunner<State, unknown, Event>,
    settings: PredictSettings,
    config: ViewerSessionConfig<State, Event>,
  ) {
    const { game } = runner;
    this.#config = config;
    // The runner may hold the world of an earlier match, on another map.
    runner.store.forgetSent();
    this.picture = new ClientPicture(runner, settings, config);
    this.timeSync = new InputTimeSync(1000 / game.hz, settings.spareTicks, config.maxDelay);
    this.uplink = new Uplink(game.input, game.hz);
    this.reconciler = new EventReconciler(game.hz, (report) => config.onEvent(report));
    this.#reader = new SnapshotReader(config.eventsRead, game.replicate && rulesOf(game.replicate));
    this.#itemTracker = new ItemTracker(game.hz);
    this.#chunks = new ChunkReader((progress) => config.onDownload(progress));
  }

  abstract get stats(): ClientStats;

  /** Runs one of the loop's ticks. Returns undefined before the first snapshot. */
  abstract step(takeInput: () => Uint8Array): TickStates<State> | undefined;

  /** Ends a frame of that much real time, and sends what is due. */
  abstract endFrame(delta: number, alpha: number, transport: LimitedTransport | undefined): void;

  /** Hears of each new snapshot, before its events are reported. */
  protected onSnapshot?(message: SnapshotMessage, snapshot: RunnerSnapshot, view: unknown): void;

  get eventsRead(): number {
    return this.#reader.events;
  }

  /** The newest snapshot's state, paired with itself. */
  get newest(): TickStates<State> | undefined {
    return this.#newest;
  }

  /** Starts on a new connection to the same room. */
  reconnect(): void {
    this.uplink.reconnect();
    this.#chunks = new ChunkReader((progress) => this.#config.onDownload(progress));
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

  /** Cancels the events that were predicted, and that the room will now never confirm. */
  end(): void {
    this.reconciler.cancelPending();
  }

  /** A predicted event from this tick on may still come true, however far the snapshots are past it. */
  protected get firstOpenTick(): number {
    return Infinity;
  }

  /** Sends the inputs and the acknowledgements, if a message is due. */
  protected flush(transport: LimitedTransport, follow?: number): void {
    const { tick: snapshot, events } = this.#reader;
    const { count: chunks, laterChunks } = this.#chunks;
    const completed = (this.#reader.completed === snapshot && snapshot) || undefined;
    const acknowledgements = { snapshot, events, chunks, laterChunks, follow, completed };
    this.uplink.flush(transport, this.#config.now(), acknowledgements);
  }

  #readSnapshot(message: SnapshotMessage): void {
    const received = this.#reader.read(message);
    const completed = this.#reader.readOverdue(message);
    const { tick } = message;
    const items = received?.items && this.#itemTracker.add(tick, received.items);
    if (received) this.#load(message, received.data, items);
    // A paused room repeats its tick until the events that did not fit have followed.
    else if (tick === this.#reader.tick) this.#readEvents(message, tick);
    if (completed && this.#itemTracker.complete(completed.items))
      this.#load(message, completed.data, { known: completed.items.items });
  }

  #load(message: SnapshotMessage, view: unknown, items: TrackedItems | undefined): void {
    const { runner } = this;
    const { tick } = message;
    const snapshot = readView(runner, tick, view, this.#config.seat ?? 'spectator', items?.known);
    const state = readUntrusted('a snapshot', () => runner.read(snapshot));
    // The rules see only values that the server has had. A reckoned position is for drawing.
    const drawn = items?.drawn && readView(runner, tick, view, 'spectator', items.drawn);
    this.#newest = { tick, previous: state, current: state };
    this.onSnapshot?.(message, snapshot, view);
    this.timeSync.measure(message.stamp, message.arrival);
    this.picture.add(tick, drawn ? runner.read(drawn) : state, view);

    this.#readEvents(message, tick);
    this.reconciler.settle(Math.min(message.settled, this.firstOpenTick));
    this.#config.onSnapshot({ tick, state });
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
    const config = this.#config;
    // The message itself may be old, after a stall or in a tab that got no frames.
    const roomTick = this.timeSync.arrivalTick(config.now() - config.roundTrip());
    const present = Math.max(sentAt, roomTick - config.delayTicks);
    const oldest = present - LATE_EVENT_SECONDS * this.runner.game.hz;
    const unread = this.#reader.readEvents(message);
    const doubtful = (message.doubtful ?? 0) - (message.events.length - unread.length);
    for (const [index, [tick, event]] of unread.entries()) {
      this.reconciler.confirm(tick, event, !present || tick < oldest, index < doubtful);
    }
  }
}
