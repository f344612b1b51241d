import { describe, requireNonNegative, requirePositive } from '../../internal/validate';
import type { Loop } from '../../loop/core';
import {
  HOST_OPTIONS,
  isolateRoomErrors,
  readRoomSettings,
  type Room,
  ROOM_MESSAGE_BYTES,
  type RoomSettings,
} from '../../net/room';
import { defaultLimits, type MatchLimits } from '../../net/transport';
import { requireSettings } from '../../sim/commands';
import type { GameEvent, GameTypes, Simulation } from '../../sim/definition';
import { requireMatchLoop } from '../../sim/drivers';
import {
  type Answer,
  type ConnectionRequest,
  type EndpointLimits,
  type EndpointOptions,
  MAX_TIMER_MS,
  readHookTimeout,
} from '../ws';
import { requireStore, type RoomStore, type StoreSettings } from './room-store';

export interface RoomServerLimits extends MatchLimits, EndpointLimits {
  /**
   * The most rooms at once; 250 by default. A further room ends the oldest one that has no
   * connection and no kept seat.
   */
  rooms: number;
  /** The most rooms opened by one address: by default 25, or half of `rooms` if that is less. */
  roomsPerAddress: number;
}

/** The request of the client who opens a room. */
export interface RoomRequest extends ConnectionRequest {
  /** The user's id, as `authenticate` returned it. */
  readonly user: string | undefined;
}

/** @inline */
type UserId = string | number | bigint | boolean | null | undefined;

/**
 * A game's settings, or a hook that gives them for each room.
 *
 * @inline
 */
export type SettingsOption<Settings, Request, Result = Settings> =
  // `unknown` would swallow the hook, whose parameter would then have no type.
  (unknown extends Settings ? {} | null : Settings) | ((request: Request) => Answer<Result>);

export interface ServeRoomsOptions<Types extends GameTypes = GameTypes>
  extends Omit<EndpointOptions, 'authenticate'>, RoomSettings {
  /**
   * Lets a client in by returning its user's id, or `true`, or `{ user, profile }` to give the rules
   * a profile too. Anything falsy denies it, even 0, and so does a falsy `user`. A thrown `NetError`
   * is shown to the client; after any other throw, a match tries again. By default everyone is let in.
   */
  authenticate?: (
    request: ConnectionRequest,
  ) => Answer<UserId | { user?: UserId; profile?: Types['givenProfile'] }>;
  /**
   * The settings for the game's `create`, or a hook that is asked for them as each room opens. The
   * hook refuses a client by throwing a `NetError`. A restored room keeps the settings that it had.
   */
  settings?: SettingsOption<Types['givenSettings'], RoomRequest>;
  /** Carries matches through a restart. Without a store, they end with the server. */
  store?: RoomStore;
  /** The milliseconds between two saves of a room, against a crash; 5,000 by default. */
  saveInterval?: number;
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
export interface NamedRoom<
  State,
  Event extends GameEvent = GameEvent,
  Data = unknown,
  Types extends GameTypes = GameTypes,
> {
  readonly name: string;
  readonly room: Room<State, Event, Data, Types>;
}

/** An error that has ended a room, or that has come from storing or restoring it. */
export interface RoomFailure {
  /** The room's name, or '' if the store could not list its rooms. */
  readonly name: string;
  /** What the game threw, or an error that says what was not stored or restored, with a `cause`. */
  readonly error: unknown;
}

/** The names of the options for a game's rooms, which `serveRooms` and `colyseusRoom` share. */
export const REGISTRY_OPTIONS = [
  ...HOST_OPTIONS.filter((name) => name !== 'restore'),
  'linger',
  'hookTimeout',
  'store',
  'saveInterval',
] as const;

export type RegistryLimits = Omit<RoomServerLimits, keyof EndpointLimits>;

export function defaultRegistryLimits(game: Parameters<typeof defaultLimits>[0]): RegistryLimits {
  return { ...defaultLimits(game, ROOM_MESSAGE_BYTES), rooms: 250, roomsPerAddress: 25 };
}

/** The checked options for a game's rooms, with their defaults filled in. */
export interface RegistrySettings {
  readonly call: string;
  /** The user's loop, if there is one. */
  readonly loop: Loop | undefined;
  readonly lingerMs: number;
  readonly maxRooms: number;
  readonly maxRoomsPerAddress: number;
  readonly hookTimeoutMs: number;
  /** The game's settings for every room, or the hook that gives them. */
  readonly gameSettings: unknown;
  /** Throws unless the game takes those settings. */
  checkGameSettings(settings: unknown): void;
  readonly storage: StoreSettings | undefined;
  readonly room: ReturnType<typeof readRoomSettings>;
  /** The seed for every room. Unless one was given, each room draws its own. */
  readonly seed: number | undefined;
  /** Wraps a room for the user, so that its subscribers' errors are logged and not thrown. */
  isolate<State, Event extends GameEvent, Data, Types extends GameTypes>(
    room: Room<State, Event, Data, Types>,
  ): Room<State, Event, Data, Types>;
  /** Logs a failure that has no subscriber. */
  logFailure(failure: RoomFailure): void;
}

/** Checks the options for a game's rooms, so that a bad one throws before any player comes. */
export function readRegistryOptions<State, Event extends GameEvent, Types extends GameTypes>(
  call: string,
  game: Simulation<State, unknown, Event, unknown, unknown, Types>,
  {
    loop,
    linger = 1000,
    settings,
    store,
    saveInterval = 5000,
    ...options
  }: Omit<ServeRoomsOptions, 'limits' | 'settings' | 'authenticate'> & {
    limits: RegistryLimits;
    settings?: unknown;
  },
): RegistrySettings {
  const { rooms, roomsPerAddress, ...limits } = options.limits;
  const roomSettings = readRoomSettings(call, game as Simulation<State, unknown, Event>, {
    ...options,
    limits,
  });
  requireNonNegative(call, 'linger', linger);
  requirePositive(call, 'saveInterval', saveInterval);
  const checkGameSettings = (given: unknown): void => void requireSettings(call, game, given);
  if (typeof settings !== 'function') checkGameSettings(settings);
  const hookTimeoutMs = readHookTimeout(call, options);
  const times = { saveIntervalMs: Math.min(saveInterval, MAX_TIMER_MS), timeoutMs: hookTimeoutMs };
  return {
    call,
    hookTimeoutMs,
    gameSettings: settings,
    checkGameSettings,
    storage: store === undefined ? undefined : { call, store: requireStore(call, store), ...times },
    loop: loop === undefined ? undefined : requireMatchLoop(call, game, { loop }),
    lingerMs: linger,
    maxRooms: rooms,
    maxRoomsPerAddress: roomsPerAddress,
    room: roomSettings,
    seed: options.seed,
    isolate: (room) => isolateRoomErrors(call, room),
    logFailure: ({ name, error }) =>
      console.error('%s: room %s failed:', call, describe(name), error),
  };
}
