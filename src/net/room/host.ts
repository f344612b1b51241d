import { type CloseReason, COMPLETED } from '../../internal/emitter';
import { describe, requireKnownOptions, requireString } from '../../internal/validate';
import { hashTree } from '../../math/hash';
import {
  type GameEvent,
  requireSimulation,
  type Simulation,
  type ValidatedSimulation,
} from '../../sim/definition';
import { BaseMatch, requireMatchLoop } from '../../sim/drivers';
import type { SeatInput, TickInput } from '../../sim/input';
import { Recorder, type Replay } from '../../sim/replay';
import type { SimulationRunner } from '../../sim/runner';
import { copyState } from '../../sim/state';
import { beforeFrameTicks, type Departures, keepAwake, SessionManager } from '../session';
import { LatestStates, Viewpoint } from '../snapshots';
import { limitError, NetError, requireTransport, type Transport } from '../transport';
import { Encoded } from '../wire';
import { MAX_WAITING_EVENT_BYTES } from './event-outbox';
import { isolateRoomErrors } from './isolate-errors';
import { RemoteClient } from './remote-client';
import {
  HOST_OPTIONS,
  type HostOptions,
  readRoomSettings,
  type Room,
  type RoomStats,
  type RoomStatus,
} from './room';
import { fromClient, type InputMessage } from './room-protocol';

const CALL = 'host';

/** The hooks that a server adds to each of its rooms. */
export interface RoomHooks {
  /**
   * Shared by the server's rooms, so that a player who comes back after a room's end learns of it.
   */
  readonly departures?: Departures;
  /**
   * Wraps each of the room's ticks. If the hook does not call `step`, the room falls a tick behind.
   */
  readonly runTick?: (step: () => void) => void;
}

/** Steps the game with its clients' inputs, and sends each client its snapshots and events. */
class AuthoritativeRoom<State, Input, Event extends GameEvent>
  extends BaseMatch<State, Input, Event, RoomStatus, RoomStats>
  implements Room<State, Event>
{
  readonly #runner: SimulationRunner<State, Input, Event>;
  readonly #ring: LatestStates<State>;
  readonly #sessions: SessionManager<RemoteClient, InputMessage>;
  /** The seats given up since the last tick. The game must see each empty, if only once. */
  readonly #vacated = new Set<number>();
  readonly #recorder: Recorder | undefined;
  readonly #revealRandom: boolean;
  /**
   * Keyed by client, so that a seat's next holder starts afresh. Without a `view`, all clients
   * share one.
   */
  readonly #viewpoints = new WeakMap<object, Viewpoint>();
  readonly #snapshotIntervalTicks: number;
  /** The tick at the start of the latest frame, and for how many milliseconds none has followed. */
  readonly #pause = { tick: 0, durationMs: 0 };

  constructor(
    game: ValidatedSimulation<State, Input, Event>,
    options: HostOptions,
    private readonly hooks: RoomHooks,
  ) {
    super(CALL, game, requireMatchLoop(CALL, game, options), 'empty');
    requireKnownOptions(CALL, options, HOST_OPTIONS);
    const settings = readRoomSettings(CALL, game, options);
    [this.#runner, this.#ring, this.#recorder] = this.start(settings.seed, (runner) => [
      runner,
      new LatestStates(runner),
      settings.record ? new Recorder(game, runner.seed, runner.checksum()) : undefined,
    ]);
    this.#runner.keepsPastHitboxes = true;
    this.#sessions = new SessionManager({
      ...settings,
      identity: { id: game.id, version: game.version, driver: 'predict' },
      seats: Array.from({ length: game.seats }, (_, seat) => seat),
      seed: null,
      departures: hooks.departures,
      read: (bytes) => fromClient.read(bytes),
      seat: (seat, user) =>
        new RemoteClient(this.#runner, seat, user, settings.maxDelay / this.loop.step),
      unseat: ({ seat }) => this.#vacated.add(seat),
    });
    this.#revealRandom = settings.revealRandom;
    this.#snapshotIntervalTicks = Math.max(Math.round(game.hz / settings.snapshotRate), 1);
    this.teardown.add(
      beforeFrameTicks(this.loop, (delta) => this.runOrFail(() => this.#startFrame(delta))),
    );
    this.teardown.add(keepAwake(this.loop));
    this.attach('always');
  }

  accept(transport: Transport, user?: string): void {
    requireTransport('accept', transport);
    if (user !== undefined) requireString('accept', 'user', user);
    this.#sessions.accept(transport, user);
  }

  replay(): Replay {
    return this.replayOf(this.#recorder, () => this.#runner.checksum());
  }

  override dispose(reason?: string): void {
    if (typeof reason === 'string') this.#sessions.closeAll(new NetError('closed', reason));
    super.dispose();
  }

  protected override stop(reason: CloseReason): void {
    // The game's error stays on the server.
    this.#sessions.closeAll(
      reason === COMPLETED
        ? new NetError('closed', 'the room has closed')
        : new NetError('failed', 'the game has failed on the server'),
    );
    super.stop(reason);
  }

  /** Logs the game's error. Left uncaught, it would end the process and every other room. */
  protected override reportUnheard(error: unknown): void {
    console.error('%s: the game failed:', CALL, error);
  }

  protected onTick(): void {
    if (this.hooks.runTick) this.hooks.runTick(() => this.#step());
    else this.#step();
  }

  #step(): void {
    const runner = this.#runner;
    const input = this.#takeInput();
    const events = runner.advance(input);
    this.#ring.save();
    this.#recorder?.add(runner.withoutUnusedLags(input), () => runner.checksum());
    for (const event of events) this.#queueEvent(event);
    for (const client of this.#sessions.sessions)
      if (client.isInGame) this.#viewpointOf(client).observeTick();
    if (runner.tick % this.#snapshotIntervalTicks === 0) this.#sendSnapshots();
    this.emitConfirmedEvents(runner.tick, events);
    this.emitStates(this.#ring.states());
  }

  protected collectStats(): RoomStats {
    const players = Array.from(this.#sessions.sessions, (client) => ({
      seat: client.seat,
      user: client.user,
      connected: this.#sessions.transportOf(client) !== undefined,
      roundTrip: client.lagLimit.roundTrip * this.loop.step,
      bufferedInputs: client.inputs.spareTicks,
    }));
    return { tick: this.#runner.tick, players: players.sort((a, b) => a.seat - b.seat) };
  }

  #startFrame(delta: number): void {
    this.#sessions.update(delta);
    this.#sendWhilePaused(delta);
    for (const client of this.#sessions.sessions)
      if (this.#sessions.transportOf(client)) client.flush();
    this.status = this.#sessions.isEmpty ? 'empty' : 'occupied';
  }

  /**
   * Sends snapshots while no tick runs. A game may pause between two snapshots, as at its end, and
   * clients must still get its last ticks.
   */
  #sendWhilePaused(delta: number): void {
    const pause = this.#pause;
    const { tick } = this.#runner;
    pause.durationMs = tick === pause.tick ? pause.durationMs + delta : 0;
    pause.tick = tick;
    if (pause.durationMs < 2 * this.#snapshotIntervalTicks * this.loop.step) return;
    pause.durationMs = 0;
    this.#sendSnapshots();
  }

  #takeInput(): TickInput {
    const input = this.#runner.meta.seated.map((): SeatInput | undefined => undefined);
    for (const client of this.#sessions.sessions) {
      const taken = client.inputs.take(this.#runner.tick + 1);
      client.isInGame ||= this.#sessions.hasAnswered(client) && !this.#vacated.has(client.seat);
      if (!client.isInGame) continue;
      const lag = taken.lag && this.#viewpointOf(client).narrowLag(taken.lag);
      input[client.seat] = lag === taken.lag ? taken : { ...taken, lag };
    }
    this.#vacated.clear();
    return input;
  }

  #queueEvent(event: Event): void {
    const { tick } = this.#runner;
    const queued = { tick, encoded: encodeEvent(tick, event) };
    for (const client of this.#sessions.sessions) {
      if (!client.isInGame || (event.audience && !event.audience.includes(client.seat))) continue;
      client.events.add(queued);
      if (client.events.bytes <= MAX_WAITING_EVENT_BYTES) continue;
      const what = 'too many events wait for this client';
      this.#sessions.expel(client, limitError(what, 'on their bytes', MAX_WAITING_EVENT_BYTES));
    }
  }

  #sendSnapshots(): void {
    for (const client of this.#sessions.sessions) {
      if (!this.#sessions.transportOf(client) || !client.canTakeSnapshot || !client.isBehind)
        continue;
      client.sendSnapshot(this.#viewpointOf(client).snapshot());
    }
  }

  #viewpointOf(client: RemoteClient): Viewpoint {
    const key = this.game.view ? client : this;
    let viewpoint = this.#viewpoints.get(key);
    if (!viewpoint) {
      viewpoint = new Viewpoint(this.#runner, client.seat, this.#revealRandom);
      this.#viewpoints.set(key, viewpoint);
    }
    return viewpoint;
  }
}

function encodeEvent(tick: number, event: GameEvent): Encoded {
  try {
    return new Encoded([tick, copyState(event)]);
  } catch (error) {
    // Hashing meets the same bad value, and throws an error that names the event.
    hashTree(`emit (${describe(event.type)}, in tick ${tick})`, 'event', event);
    throw error;
  }
}

/**
 * Runs a game as the authority for clients that `predict` it. `serveRooms`, from
 * `tickstream/server`, does this for you over WebSockets. A game that throws ends its own room, and
 * never the process: an error that no subscriber handles goes to `console.error`.
 *
 * @example
 * const room = host(arena, { loop });
 * connection$.subscribe((transport) => room.accept(transport));
 */
export function host<State, Input, Event extends GameEvent, Data = unknown>(
  game: Simulation<State, Input, Event, Data>,
  options: HostOptions,
): Room<State, Event, Data> {
  return isolateRoomErrors(CALL, createRoom(game, options, {}));
}

/**
 * Creates a room as `host` does, but with a server's hooks and without isolating subscribers'
 * errors.
 */
export function createRoom<State, Input, Event extends GameEvent, Data = unknown>(
  game: Simulation<State, Input, Event, Data>,
  options: HostOptions,
  hooks: RoomHooks,
): Room<State, Event, Data> {
  return new AuthoritativeRoom(requireSimulation(CALL, game), options, hooks) as Room<
    State,
    Event,
    Data
  >;
}
