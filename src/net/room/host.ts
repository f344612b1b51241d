import { COMPLETED, type CloseReason } from '../../internal/emitter';
import {
  describe,
  requireKnownOptions,
  requireNonNegative,
  requireOneOf,
  requirePositive,
  requireString,
  requireWhole,
} from '../../internal/validate';
import { hashTree } from '../../math/hash';
import {
  type ValidatedSimulation,
  type GameEvent,
  requireSimulation,
  type Simulation,
} from '../../sim/definition';
import { BaseMatch, requireMatchLoop, SnapshotRing } from '../../sim/drivers';
import type { SeatInput, TickInput } from '../../sim/input';
import { Recorder, type Replay } from '../../sim/replay';
import type { SimulationRunner } from '../../sim/runner';
import { copyState } from '../../sim/state';
import {
  beforeFrameTicks,
  createSeed,
  type Departures,
  keepAwake,
  SessionManager,
} from '../session';
import { requirePlainState, Viewpoint } from '../snapshots';
import {
  type MatchLimits,
  NetError,
  pastLimit,
  readLimits,
  requireTransport,
  type Transport,
  defaultLimits,
} from '../transport';
import { Encoded } from '../wire';
import { MAX_WAITING_EVENT_BYTES } from './event-outbox';
import { isolateRoomErrors } from './isolate-errors';
import { Member } from './remote-client';
import { fromClient, type InputMessage } from './room-protocol';
import type { HostOptions, Room, RoomSettings, RoomStats, RoomStatus } from './room-types';

const CALL = 'host';
/** A client's longest message is a full batch of inputs: see `input-batch.ts`. */
export const ROOM_MESSAGE_BYTES = 4096;
/** The names in `HostOptions`. */
export const HOST_OPTIONS = [
  'loop',
  'seed',
  'snapshotRate',
  'timeout',
  'reconnectWindow',
  'maxDelay',
  'revealRandom',
  'record',
  'limits',
] as const;

/** What a server adds to each of its rooms. */
export interface RoomHooks {
  /** Shared by the server's rooms, so that a player who comes back after a room's end hears of it. */
  readonly departures?: Departures;
  /** Runs each of the room's ticks by calling `step`. If it does not, the room falls a tick behind. */
  readonly runTick?: (step: () => void) => void;
}

class RoomNode<State, Input, Event extends GameEvent>
  extends BaseMatch<State, Input, Event, RoomStatus, RoomStats>
  implements Room<State, Event>
{
  readonly #runner: SimulationRunner<State, Input, Event>;
  readonly #ring: SnapshotRing<State, Input, Event>;
  readonly #seating: SessionManager<Member<State, Input, Event>, InputMessage>;
  /** The seats given up since the last tick. The game must see each empty, if only once. */
  readonly #vacated = new Set<number>();
  readonly #recorder: Recorder<State, Input, Event> | undefined;
  readonly #revealRandom: boolean;
  /** By member, so that a seat's next holder starts afresh. Without a `view` all share one. */
  readonly #viewpoints = new WeakMap<object, Viewpoint<State, Input, Event>>();
  /** The ticks between snapshots. */
  readonly #interval: number;
  /** The tick at the start of the latest frame, and for how many milliseconds none has followed. */
  readonly #standstill = { tick: 0, duration: 0 };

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
      new SnapshotRing(runner, 1),
      settings.record ? new Recorder(game, runner.seed, runner.checksum()) : undefined,
    ]);
    this.#runner.keepsPastHitboxes = true;
    this.#seating = new SessionManager({
      ...settings,
      identity: { id: game.id, version: game.version, driver: 'predict' },
      seats: Array.from({ length: game.seats }, (_, seat) => seat),
      seed: null,
      departures: hooks.departures,
      read: (bytes) => fromClient.read(bytes),
      seat: (seat, user) =>
        new Member(this.#runner, seat, user, settings.maxDelay / this.loop.step),
      unseat: ({ seat }) => this.#vacated.add(seat),
    });
    this.#revealRandom = settings.revealRandom;
    this.#interval = Math.max(Math.round(game.hz / settings.snapshotRate), 1);
    this.teardown.add(
      beforeFrameTicks(this.loop, (delta) => this.attempt(() => this.#sweep(delta))),
    );
    this.teardown.add(keepAwake(this.loop));
    this.attach('always');
  }

  accept(transport: Transport, user?: string): void {
    requireTransport('accept', transport);
    if (user !== undefined) requireString('accept', 'user', user);
    this.#seating.accept(transport, user);
  }

  replay(): Replay {
    return this.replayOf(this.#recorder, () => this.#runner.checksum());
  }

  override dispose(reason?: string): void {
    if (typeof reason === 'string') this.#seating.closeAll(new NetError('closed', reason));
    super.dispose();
  }

  protected override end(ending: CloseReason): void {
    // What the game threw stays on the server.
    this.#seating.closeAll(
      ending === COMPLETED
        ? new NetError('closed', 'the room has closed')
        : new NetError('failed', 'the game has failed on the server'),
    );
    super.end(ending);
  }

  /** As an uncaught error it would end the process, and every other room with it. */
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
    for (const event of events) this.#post(event);
    for (const member of this.#seating.members)
      if (member.isInGame) this.#viewpointOf(member).follow();
    if (runner.tick % this.#interval === 0) this.#sendSnapshots();
    this.tellCertain(runner.tick, events);
    this.show(this.#ring.states());
  }

  protected measure(): RoomStats {
    const players = Array.from(this.#seating.members, (member) => ({
      seat: member.seat,
      user: member.user,
      connected: this.#seating.transportOf(member) !== undefined,
      roundTrip: member.lag.roundTrip * this.loop.step,
      bufferedInputs: member.inputs.spareTicks,
    }));
    return { tick: this.#runner.tick, players: players.sort((a, b) => a.seat - b.seat) };
  }

  #sweep(delta: number): void {
    this.#seating.sweep(delta);
    this.#sendWhileStill(delta);
    for (const member of this.#seating.members)
      if (this.#seating.transportOf(member)) member.flush();
    this.status = this.#seating.isEmpty ? 'empty' : 'occupied';
  }

  /** A game may pause between two snapshots, as at its end. Its last ticks must still be told. */
  #sendWhileStill(delta: number): void {
    const [still, { tick }] = [this.#standstill, this.#runner];
    still.duration = tick === still.tick ? still.duration + delta : 0;
    still.tick = tick;
    if (still.duration < 2 * this.#interval * this.loop.step) return;
    still.duration = 0;
    this.#sendSnapshots();
  }

  #takeInput(): TickInput {
    const input = this.#runner.around.seated.map((): SeatInput | undefined => undefined);
    for (const member of this.#seating.members) {
      const taken = member.inputs.take(this.#runner.tick + 1);
      member.isInGame ||= this.#seating.hasAnswered(member) && !this.#vacated.has(member.seat);
      if (!member.isInGame) continue;
      const lag = taken.lag && this.#viewpointOf(member).narrow(taken.lag);
      input[member.seat] = lag === taken.lag ? taken : { ...taken, lag };
    }
    this.#vacated.clear();
    return input;
  }

  #post(event: Event): void {
    const { tick } = this.#runner;
    const post = { tick, encoded: encodeEvent(tick, event) };
    for (const member of this.#seating.members) {
      if (!member.isInGame || (event.audience && !event.audience.includes(member.seat))) continue;
      member.events.add(post);
      if (member.events.bytes <= MAX_WAITING_EVENT_BYTES) continue;
      const what = 'too many events wait for this client';
      this.#seating.expel(member, pastLimit(what, 'on their bytes', MAX_WAITING_EVENT_BYTES));
    }
  }

  #sendSnapshots(): void {
    for (const member of this.#seating.members) {
      if (!this.#seating.transportOf(member) || !member.isListening || !member.isBehind) continue;
      member.sendSnapshot(this.#viewpointOf(member).take());
    }
  }

  #viewpointOf(member: Member<State, Input, Event>): Viewpoint<State, Input, Event> {
    const key = this.game.view ? member : this;
    let viewpoint = this.#viewpoints.get(key);
    if (!viewpoint) {
      viewpoint = new Viewpoint(this.#runner, member.seat, this.#revealRandom);
      this.#viewpoints.set(key, viewpoint);
    }
    return viewpoint;
  }
}

function encodeEvent(tick: number, event: GameEvent): Encoded {
  try {
    return new Encoded([tick, copyState(event)]);
  } catch (error) {
    // The hash finds the same fault, and names it as the event's.
    hashTree(`emit (${describe(event.type)}, in tick ${tick})`, 'event', event);
    throw error;
  }
}

/** Checks a room's settings, and fills in the defaults. */
export function readRoomSettings<State, Input, Event extends GameEvent>(
  call: string,
  game: Simulation<State, Input, Event>,
  options: RoomSettings,
): Required<RoomSettings> & { limits: MatchLimits } {
  requirePlainState(call, game);
  const {
    seed = createSeed(),
    snapshotRate = 20,
    timeout = 5000,
    reconnectWindow = 30_000,
    maxDelay = 250,
    revealRandom = !game.view,
    record = false,
  } = options;
  requireWhole(call, 'seed', seed, 0);
  requirePositive(call, 'snapshotRate', snapshotRate);
  requirePositive(call, 'timeout', timeout);
  requireNonNegative(call, 'reconnectWindow', reconnectWindow);
  requireNonNegative(call, 'maxDelay', maxDelay);
  requireOneOf(call, 'revealRandom', revealRandom, [true, false]);
  requireOneOf(call, 'record', record, [true, false]);
  const limits = readLimits(call, options.limits, defaultLimits(game, ROOM_MESSAGE_BYTES));
  return { seed, snapshotRate, timeout, reconnectWindow, maxDelay, revealRandom, record, limits };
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

/** `host`, for a server. */
export function createRoom<State, Input, Event extends GameEvent, Data = unknown>(
  game: Simulation<State, Input, Event, Data>,
  options: HostOptions,
  hooks: RoomHooks,
): Room<State, Event, Data> {
  return new RoomNode(requireSimulation(CALL, game), options, hooks) as Room<State, Event, Data>;
}
