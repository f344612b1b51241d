import { noop, type Observable, type Subscription, timer } from 'rxjs';
import { Emitter, Lifetime } from '../../internal/emitter';
import { describe, requireNonNegative } from '../../internal/validate';
import { createLoop, type Loop } from '../../loop/core';
import {
  createRoom,
  HOST_OPTIONS,
  isolateRoomErrors,
  readRoomSettings,
  type Room,
  ROOM_MESSAGE_BYTES,
  type RoomSettings,
} from '../../net/room';
import { Departures, refuse } from '../../net/session';
import {
  defaultLimits,
  type MatchLimits,
  NetError,
  retryableLimitError,
  type Transport,
} from '../../net/transport';
import type { GameEvent, Simulation } from '../../sim/definition';
import { requireMatchLoop } from '../../sim/drivers';
import type { Clock } from '../../time/frames';
import type { SlowRoom } from '../metrics';
import {
  AddressQuota,
  type ClientIdentity,
  type EndpointLimits,
  type EndpointOptions,
} from '../ws';
import { OpenRoom } from './open-room';
import { TickBudget } from './tick-budget';

export interface RoomServerLimits extends MatchLimits, EndpointLimits {
  /**
   * The most rooms at once; 250 by default. A further room ends the oldest one that has no
   * connection and no kept seat.
   */
  rooms: number;
  /** The most rooms opened by one address: by default 25, or half of `rooms` if that is less. */
  roomsPerAddress: number;
}

export interface ServeRoomsOptions extends EndpointOptions, RoomSettings {
  /**
   * A loop for all rooms, which you start and dispose of. By default the server makes a loop that
   * runs while any room is open.
   */
  loop?: Loop;
  /** How long an empty room is kept, in milliseconds; 1,000 by default. */
  linger?: number;
  limits?: Partial<RoomServerLimits>;
}

/** A room, and the name that players ask for it by. */
export interface NamedRoom<State, Event extends GameEvent = GameEvent, Data = unknown> {
  readonly name: string;
  readonly room: Room<State, Event, Data>;
}

/** The name of a room that has ended with an error, and that error. */
export interface RoomFailure {
  readonly name: string;
  /** The error that the game threw. */
  readonly error: unknown;
}

/** The names of the options for a game's rooms, which `serveRooms` and `colyseusRoom` share. */
export const REGISTRY_OPTIONS = [...HOST_OPTIONS, 'linger'] as const;

export type RegistryLimits = Omit<RoomServerLimits, keyof EndpointLimits>;

export function defaultRegistryLimits(game: Parameters<typeof defaultLimits>[0]): RegistryLimits {
  return { ...defaultLimits(game, ROOM_MESSAGE_BYTES), rooms: 250, roomsPerAddress: 25 };
}

/** The checked options for a game's rooms, with their defaults filled in. */
export interface RegistrySettings {
  /** The user's loop, if there is one. */
  readonly loop: Loop | undefined;
  readonly lingerMs: number;
  readonly maxRooms: number;
  readonly maxRoomsPerAddress: number;
  readonly room: RoomSettings;
  /** Wraps a room for the user, so that its subscribers' errors are logged and not thrown. */
  isolate<State, Event extends GameEvent, Data>(
    room: Room<State, Event, Data>,
  ): Room<State, Event, Data>;
  /** Logs a failure that has no subscriber. */
  logFailure(failure: RoomFailure): void;
}

/** Checks the options for a game's rooms, so that a bad one throws before any player comes. */
export function readRegistryOptions<State, Event extends GameEvent>(
  call: string,
  game: Simulation<State, unknown, Event>,
  {
    loop,
    linger = 1000,
    ...options
  }: Omit<ServeRoomsOptions, 'limits'> & { limits: RegistryLimits },
): RegistrySettings {
  const { rooms, roomsPerAddress, ...limits } = options.limits;
  const roomSettings = readRoomSettings(call, game, { ...options, limits });
  requireNonNegative(call, 'linger', linger);
  return {
    loop: loop === undefined ? undefined : requireMatchLoop(call, game, { loop }),
    lingerMs: linger,
    maxRooms: rooms,
    maxRoomsPerAddress: roomsPerAddress,
    // Unless a seed was given, each room draws its own.
    room: { ...roomSettings, seed: options.seed },
    isolate: (room) => isolateRoomErrors(call, room),
    logFailure: ({ name, error }) =>
      console.error('%s: room %s failed:', call, describe(name), error),
  };
}

/** A game's rooms by name, on one loop. The registry accepts transports from any source. */
export class RoomRegistry<State, Event extends GameEvent, Data> {
  readonly #lifetime = new Lifetime();
  readonly #opened = new Emitter<NamedRoom<State, Event, Data>>(this.#lifetime);
  readonly #failed = new Emitter<RoomFailure>(this.#lifetime);
  readonly opened$: Observable<NamedRoom<State, Event, Data>> = this.#opened.asObservable();
  readonly failed$: Observable<RoomFailure> = this.#failed.asObservable();

  readonly #rooms = new Map<string, OpenRoom>();
  readonly #loop: Loop;
  /** The same loop as `#loop`, if the registry made it and so starts and stops it. */
  readonly #ownLoop: Loop | undefined;
  readonly #quota: AddressQuota;
  readonly #budget: TickBudget;
  /**
   * All rooms share the departures, since a player may return to a name that a new room has taken.
   */
  readonly #departures = new Departures();
  /** Plans each tick's budget, while there are rooms. */
  #planning: Subscription | undefined;
  /** Why the server has closed, once it has. */
  #closeReason: string | undefined;

  constructor(
    private readonly game: Simulation<State, unknown, Event, Data>,
    private readonly settings: RegistrySettings,
    clock: Clock,
  ) {
    this.#loop = settings.loop ?? (this.#ownLoop = createLoop({ clock, hz: game.hz }));
    this.#quota = new AddressQuota(settings.maxRoomsPerAddress);
    this.#budget = new TickBudget(this.#loop.step);
  }

  get size(): number {
    return this.#rooms.size;
  }

  join(name: string, transport: Transport, { user, network }: ClientIdentity): void {
    const found = this.#rooms.get(name) ?? this.#makeSpace(network) ?? this.#open(name, network);
    if (found instanceof NetError) refuse(transport, found);
    else found.accept(transport, user);
  }

  /** The rooms that could not keep up since the last call. */
  takeSlowRooms(): SlowRoom[] {
    return this.#budget.report();
  }

  close(reason: string): void {
    this.#closeReason = reason;
    for (const { room } of this.#rooms.values()) room.dispose(reason);
    this.#ownLoop?.dispose();
    this.#lifetime.end();
  }

  /** Makes space for a new room, or says why there is none. Only an empty room makes way. */
  #makeSpace(network: string | undefined): NetError | undefined {
    const quota = this.#quota;
    const { maxRooms } = this.settings;
    if (quota.isSpent(network)) this.#endOldestEmpty((open) => open.network === network);
    if (quota.isSpent(network)) {
      return retryableLimitError('this address has too many rooms', 'roomsPerAddress', quota.limit);
    }
    if (this.size >= maxRooms) this.#endOldestEmpty(() => true);
    if (this.size >= maxRooms) {
      return retryableLimitError('the server has too many rooms', 'rooms', maxRooms);
    }
    // A subscriber to the room that made way may have closed the server.
    return this.#closeReason === undefined ? undefined : new NetError('closed', this.#closeReason);
  }

  #endOldestEmpty(isCandidate: (open: OpenRoom) => boolean): void {
    [...this.#rooms.values()].find((open) => open.isEmpty && isCandidate(open))?.room.dispose();
  }

  #open(name: string, network: string | undefined): OpenRoom | NetError {
    const loop = this.#loop;
    const hooks = { departures: this.#departures, runTick: this.#budget.open(name) };
    let room: Room<State, Event, Data>;
    let open: OpenRoom;
    try {
      room = createRoom(this.game, { ...this.settings.room, loop }, hooks);
      open = new OpenRoom(room, timer(this.settings.lingerMs, loop.real.scheduler), network);
    } catch (error) {
      this.#budget.close(name);
      this.#report({ name, error });
      return new NetError('failed', 'the game has failed on the server');
    }

    this.#rooms.set(name, open);
    this.#quota.take(network);
    this.#planning ??= loop
      .ticks({ name: 'room budget', phase: 'input' })
      .subscribe({ next: () => this.#budget.plan(), error: noop });
    this.#ownLoop?.start();
    open.end$.subscribe({
      next: () => this.#forget(name, network),
      error: (error: unknown) => {
        this.#forget(name, network);
        this.#report({ name, error });
      },
    });
    this.#opened.emit({ name, room: this.settings.isolate(room) });
    // A subscriber may have ended the room already, or closed the server.
    if (this.#rooms.has(name)) return open;
    return new NetError('closed', this.#closeReason ?? 'the room has closed');
  }

  #forget(name: string, network: string | undefined): void {
    this.#rooms.delete(name);
    this.#quota.release(network);
    this.#budget.close(name);
    if (this.#rooms.size) return;
    this.#planning?.unsubscribe();
    this.#planning = undefined;
    this.#ownLoop?.stop();
  }

  #report(failure: RoomFailure): void {
    if (this.#failed.observed) this.#failed.emit(failure);
    else this.settings.logFailure(failure);
  }
}
