import { fail, requireKnownOptions, requireObject, requireString } from '../../internal/validate';
import { isolateErrors, readRoomSettings } from '../../net/room';
import { ServerMetrics } from '../../server/metrics';
import {
  defaultRegistryLimits,
  readRegistryOptions,
  REGISTRY_OPTIONS,
  RoomRegistry,
  type RoomServer,
  type RoomServerLimits,
  type ServeRoomsOptions,
} from '../../server/rooms';
import {
  Addresses,
  type EndpointLimits,
  type EndpointOptions,
  readServerLimits,
} from '../../server/ws';
import { type GameEvent, requireSimulation, type Simulation } from '../../sim/definition';
import { CHANNEL, type ClientLike, type ColyseusRoomLike } from '../sdk';
import { Bridge } from './bridge';
import { observeJoins } from './internals';

export interface ColyseusRoomOptions extends Omit<
  ServeRoomsOptions,
  Exclude<keyof EndpointOptions, 'proxies'>
> {
  /** The limits of `serveRooms`, except those on connections, which are for Colyseus to set. */
  limits?: Partial<Omit<RoomServerLimits, keyof EndpointLimits>>;
  /** The reason that players get when Colyseus shuts down; 'the server has closed' by default. */
  shutdownReason?: string;
}

/** The streams of `serveRooms`, for the rooms in this process. A room's name is its `roomId`. */
export type ColyseusRooms<State, Event extends GameEvent = GameEvent, Data = unknown> = Omit<
  RoomServer<State, Event, Data>,
  'url' | 'close'
>;

const CALL = 'colyseusRoom';

/**
 * Makes a class of Colyseus room that hosts a game, for players who come by `connectColyseus`. Its
 * rooms share a loop, which stops while there is none.
 *
 * Extend the class as you would any room. The class has `onJoin`, `onReconnect`, `onDrop`,
 * `onLeave`, `onDispose` and `onBeforeShutdown` of its own, so call `super` from those.
 *
 * @param Room - The class from `@colyseus/core`, or one of yours that has none of those hooks.
 *
 * @example
 * class ArenaRoom extends colyseusRoom(arena, Room, { snapshotRate: 30 }) {
 *   static onAuth = (token: string) => findUser(token);
 * }
 * server.define('arena', ArenaRoom);
 */
export function colyseusRoom<
  State,
  Input,
  Event extends GameEvent,
  Class extends new () => ColyseusRoomLike,
  Data = unknown,
>(
  game: Simulation<State, Input, Event, Data>,
  Room: Class,
  options: ColyseusRoomOptions = {},
): Class & ColyseusRooms<State, Event, Data> {
  requireSimulation(CALL, game);
  const Base = requireRoomClass(Room);
  requireWebSocket();
  requireOptions(options);
  const { shutdownReason = 'the server has closed', proxies, ...settings } = options;
  requireString(CALL, 'shutdownReason', shutdownReason);
  const defaults = defaultRegistryLimits(game);
  const limits = readServerLimits(CALL, settings.limits, defaults);
  const addresses = new Addresses(CALL, proxies);
  const { timeout, reconnectWindow } = settings;
  const times = readRoomSettings(CALL, game, { timeout, reconnectWindow });
  const registrySettings = readRegistryOptions(CALL, game, { ...settings, limits });
  const metrics: ServerMetrics = new ServerMetrics(
    CALL,
    () => rooms.size,
    () => rooms.takeSlowRooms(),
  );
  const rooms = new RoomRegistry(game, registrySettings, metrics.clock(game.hz));
  const bridges = new Map<string, Bridge>();
  rooms.opened$.subscribe(({ name, room }) => bridges.get(name)?.follow(room));

  class GameRoom extends Base {
    override maxClients = game.seats;

    readonly #clientAddresses = new WeakMap<ClientLike, string | undefined>();
    readonly #bridge: Bridge = new Bridge(this, times, {
      watch: (transport, client, user) => {
        metrics.watch(transport, {
          name: this.roomId,
          address: this.#clientAddresses.get(client),
          user,
        });
      },
      join: (transport, client, user) => {
        const network = addresses.networkOf(this.#clientAddresses.get(client));
        bridges.set(this.roomId, this.#bridge);
        rooms.join(this.roomId, transport, { user, network });
      },
    });

    constructor() {
      super();
      this.onMessageBytes(CHANNEL, (client, bytes) => this.#bridge.receive(client, bytes));
      this.onMessage(CHANNEL, (client, search) => this.#bridge.receiveSearch(client, search));
      observeJoins(this, (client, remoteAddress, forwardedFor) => {
        this.#clientAddresses.set(client, addresses.clientOf(remoteAddress, forwardedFor));
      });
    }

    onJoin(client: ClientLike): Promise<void> {
      return this.#bridge.join(client);
    }

    onReconnect(client: ClientLike): void {
      this.#bridge.onConnect(client);
    }

    onDrop(client: ClientLike): void {
      this.#bridge.drop(client);
    }

    onLeave(client: ClientLike): void {
      this.#bridge.leave(client);
    }

    onDispose(): void {
      bridges.delete(this.roomId);
      this.#bridge.close();
    }

    override checkReconnectionToken(token: string): string | undefined {
      this.#bridge.expect(token);
      return super.checkReconnectionToken(token);
    }

    /** The game ends first, so that its last events leave before the sockets close. */
    override disconnect(code?: number): Promise<unknown> {
      this.#bridge.close();
      return super.disconnect(code);
    }

    override onBeforeShutdown(): void {
      this.#bridge.close(shutdownReason);
      super.onBeforeShutdown();
    }
  }

  const streams: ColyseusRooms<State, Event, Data> = {
    room$: isolateErrors(CALL, rooms.opened$),
    failure$: isolateErrors(CALL, rooms.failed$),
    stats$: metrics.stats$,
    refusal$: metrics.refusal$,
  };
  return Object.assign(GameRoom as unknown as Class, streams);
}

function requireOptions(options: ColyseusRoomOptions): void {
  requireObject(CALL, 'options', options);
  const hook = ['authenticate', 'origin'].find((name) => name in options);
  if (hook)
    throw new TypeError(`${CALL}: it has no ${hook} option. Give the room's class an onAuth`);
  requireKnownOptions(CALL, options, [...REGISTRY_OPTIONS, 'proxies', 'shutdownReason']);
}

function requireRoomClass(Room: new () => ColyseusRoomLike): new () => ColyseusRoomLike {
  const prototype = (Room as { prototype?: Partial<ColyseusRoomLike> } | undefined)?.prototype;
  if (typeof prototype?.kickClient === 'function') return Room;
  return fail(CALL, 'Room', 'the Room class of @colyseus/core 0.18', Room);
}

/**
 * Colyseus reads the global `WebSocket` only when a player reconnects, so its absence would
 * otherwise show far too late.
 */
function requireWebSocket(): void {
  if (typeof WebSocket !== 'undefined') return;
  throw new Error(
    `${CALL}: Colyseus needs a global WebSocket to let players reconnect. ` +
      'Use Node 22, or set globalThis.WebSocket to the class from "ws"',
  );
}
