import { readRecord } from '../events';
import { CHUNK_REQUEST_INTERVAL_MS, FinalEventsReader, type LimitedTransport } from '../session';
import { decode, isBytes, malformed } from '../wire';
import { readDesync } from './desync';
import type { GuestCommands } from './guest-commands';
import type { InputQueue } from './input-queue';
import { InputSender, StreamEnds } from './input-sender';
import {
  type DesyncMessage,
  type FromHost,
  NO_SEAT,
  type Report,
  toGuest,
  toHost,
  type Update,
} from './peer-protocol';
import type { DriverCallbacks } from './peer-role';
import { Resync } from './resync';
import type { SyncLayer } from './sync-layer';
import { TimeSync } from './time-sync';

/**
 * While a snapshot downloads, this many times `keptTicks` of inputs may gather: ten minutes' worth.
 */
const DOWNLOAD_BACKLOG_FACTOR = 60;
/** How often a desync is sent until the host has heard of it. */
const DESYNC_INTERVAL_MS = 500;
const MAX_UNHEARD_DESYNCS = 8;

/** The state of the guest's loop and connection, which outlive a session, as a report needs it. */
export interface LocalStatus extends Pick<Report, 'ping' | 'speed'> {
  readonly now: number;
  readonly isRunning: boolean;
  nextSerial(): number;
}

/**
 * A guest's play in one seat, over any number of connections. A guest whose seat has lapsed starts
 * another session, since its new seat may be in another match.
 */
export class GuestSession {
  readonly timeSync = new TimeSync();
  /** The host's newest update. */
  update: Update;
  readonly #resync: Resync;
  readonly #finalEvents = new FinalEventsReader();
  #receivedEnds: StreamEnds;
  #sender: InputSender | undefined;
  /**
   * The last tick whose inputs the guest accepts. The host relies on this limit, so it never goes
   * down.
   */
  #acceptedTick = 0;
  #sentTick = 0;
  #chunksRequestedAt = -Infinity;
  /** The desyncs that the host has yet to hear of, oldest first. */
  #unheardDesyncs: DesyncMessage[] = [];
  #desyncSentAt = -Infinity;
  /** The host's last confirmed tick, once the host has left. */
  #finalTick = Infinity;

  constructor(
    readonly syncLayer: SyncLayer,
    private readonly driver: DriverCallbacks,
    private readonly commands: GuestCommands,
    first: Update,
  ) {
    this.#resync = new Resync(syncLayer, (progress) => driver.download(progress));
    this.#receivedEnds = new StreamEnds(this.#inputBytes);
    this.update = { ...first, serial: -1, from: null };
    this.#onUpdate(first);
  }

  /** The queue for the player's inputs, while the host counts them. */
  get outbox(): InputQueue | undefined {
    return this.update.from === null ? undefined : this.syncLayer.localQueue;
  }

  /** How many ticks the game could still run if the host sent nothing more. */
  get ticksLeft(): number {
    return this.#resync.isBlocking ? 0 : Math.max(this.syncLayer.complete - this.syncLayer.tick, 0);
  }

  get isFetchingSnapshot(): boolean {
    return this.#resync.isBlocking;
  }

  get #isSpectator(): boolean {
    return this.syncLayer.events.seat === NO_SEAT;
  }

  get #inputBytes(): number {
    return this.syncLayer.runner.game.input.bytes;
  }

  /** Starts on a new connection to the same seat. */
  reconnect(): void {
    this.#receivedEnds = new StreamEnds(this.#inputBytes);
    this.#resync.reconnect();
  }

  receive(message: FromHost, now: number): void {
    if (message.type === 'update') this.#onUpdate(message);
    else if (message.type === 'chunk') this.#resync.receive(message, now);
    else if (message.type === 'desyncHeard') {
      if (message.checkedTick !== this.#unheardDesyncs[0]?.checkedTick) return;
      this.#unheardDesyncs.shift();
      this.#desyncSentAt = -Infinity;
    } else if (message.type === 'repeat') {
      const { update } = this;
      const inputs = this.#receivedEnds.expand(message.counts);
      const tick = update.tick + message.ticks;
      this.#onUpdate({ ...update, serial: update.serial + 1, tick, inputs, extras: undefined });
    } else {
      const record = this.#finalEvents.read(message);
      if (record && this.#isSpectator) this.#readLastUpdates(record);
      else if (record) this.#readFinalEvents(record);
    }
  }

  /** Takes back the predicted events, and the recorded ticks that the host never confirmed. */
  end(): void {
    const { events, recorder, confirmed } = this.syncLayer;
    events.end();
    if (this.#finalTick < confirmed) recorder?.truncate(this.#finalTick);
  }

  /** Checks for a desync or a gap before a tick, and returns whether the game may run. */
  prepare(): boolean {
    const [{ syncLayer, update }, resync] = [this, this.#resync];
    const { desync } = resync;
    const hasGap = update.inputs.some(
      ({ first }, seat) => first > syncLayer.queues[seat]!.last + 1,
    );
    resync.check(hasGap);
    // Whatever the host says of `from`, no input is made up for a tick that is over.
    if (syncLayer.localQueue.last < syncLayer.confirmed) {
      syncLayer.localQueue.restart(syncLayer.confirmed + 1);
    }
    if (resync.desync && resync.desync !== desync) {
      if (!this.#isSpectator)
        this.#unheardDesyncs = [...this.#unheardDesyncs, resync.desync].slice(-MAX_UNHEARD_DESYNCS);
      this.driver.desync(readDesync(resync.desync, syncLayer.events.seat));
    }
    return update.started && !resync.isBlocking;
  }

  send(transport: LimitedTransport, local: LocalStatus): void {
    if (this.#sender?.transport !== transport) {
      this.#sender = new InputSender(transport, this.#inputBytes);
    }
    this.#sendReport(this.#sender, local);
    const { now, ping } = local;
    if (this.#unheardDesyncs.length && now >= this.#desyncSentAt + DESYNC_INTERVAL_MS) {
      transport.send(toHost.write(this.#unheardDesyncs[0]!));
      this.#desyncSentAt = now;
    }
    if (now < this.#chunksRequestedAt + CHUNK_REQUEST_INTERVAL_MS || !transport.hasRoom()) return;
    const chunkRequest = this.#resync.nextChunkRequest(now, transport.reliable ? undefined : ping);
    if (!chunkRequest) return;
    transport.send(toHost.write(chunkRequest));
    this.#chunksRequestedAt = now;
  }

  #sendReport(sender: InputSender, local: LocalStatus): void {
    const { localQueue, queues, tick, events } = this.syncLayer;
    const { started, from } = this.update;
    const { need, isBlocking } = this.#resync;
    const ready = !started || (local.isRunning && !isBlocking);
    const inputs = localQueue.write(
      sender.known(0, Math.max(queues[events.seat]?.last ?? 0, localQueue.first - 1)),
    );
    const decision = sender.decide(local.now, {
      streams: [inputs],
      newest: localQueue.last,
      status: [ready, from, need],
      mayRepeat: ([count]) => tick === this.#sentTick + count!,
    });
    if (!decision) return;

    const serial = local.nextSerial();
    this.#sentTick = tick;
    if (decision !== 'full') {
      return sender.transport.send(toHost.write({ type: 'repeat', count: decision[0]! }));
    }
    const report = toHost.write({
      type: 'report',
      serial,
      tick,
      lead: this.timeSync.lead,
      ping: Math.round(local.ping),
      speed: local.speed,
      have: queues.map(({ last }) => last),
      room: this.#extendAcceptedTick(),
      verified: events.verifiedTick,
      ready,
      from,
      inputs,
      need,
      trail: this.#resync.trail,
    });
    sender.transport.send(report);
  }

  /**
   * Moves the limit on accepted inputs. Past that limit, a paused guest catches up sooner from a
   * snapshot.
   */
  #extendAcceptedTick(): number {
    const { queues, tick, keptTicks } = this.syncLayer;
    const first = queues.reduce((latest, queue) => Math.max(latest, queue.first), 0);
    const wanted = this.#resync.isBlocking
      ? first + DOWNLOAD_BACKLOG_FACTOR * keptTicks
      : tick + keptTicks;
    return (this.#acceptedTick = Math.max(this.#acceptedTick, wanted));
  }

  #readFinalEvents(bytes: Uint8Array): void {
    const record = readRecord(bytes);
    this.#finalTick = record.through;
    this.syncLayer.events.conclude(record);
  }

  #readLastUpdates(record: Uint8Array): void {
    const list = decode(record);
    if (!Array.isArray(list) || !list.every(isBytes))
      throw malformed('the last updates are no list');
    this.#acceptedTick = Number.MAX_SAFE_INTEGER;
    for (const bytes of list) {
      const message = toGuest.read(bytes);
      if (message.type === 'update') this.#onUpdate(message);
    }
  }

  #onUpdate(update: Update): void {
    const { queues, localQueue, events, tick } = this.syncLayer;
    if (update.serial <= this.update.serial) return;
    if (update.inputs.length !== queues.length) throw malformed('an update has the wrong seats');
    if (this.#isSpectator && update.from !== null) throw malformed('a spectator is asked to play');
    if (update.from !== this.update.from) {
      localQueue.restart(update.from ?? 1);
      this.#sender?.restart();
      this.timeSync.reset();
    }
    this.update = update;
    this.#receivedEnds.note(update.inputs);
    events.since = update.since;
    events.formerSeats = update.formerSeats ?? [];
    events.presentTick = update.tick;

    this.#resync.read(update);
    const room = this.#extendAcceptedTick();
    queues.forEach((queue, seat) => {
      const known = queue.last;
      const extras = update.extras?.filter((extra) => extra.seat === seat);
      queue.read(update.inputs[seat]!, room, extras);
      if (!extras || seat !== events.seat) return;
      for (const { tick: at, commands } of extras) {
        if (at > known && at <= queue.last) this.commands.onFinal(at, commands);
      }
    });
    if (update.from !== null) this.timeSync.measure(tick, update);
  }
}
