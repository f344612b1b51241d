import { override } from '../../internal/util';
import { fail, requireKnownOptions, requireObject, requireString } from '../../internal/validate';
import { isolateErrors } from '../../net/room';
import { ServerMetrics } from '../../server/metrics';
import {
  defaultRegistryLimits,
  readRegistryOptions,
  REGISTRY_OPTIONS,
  RoomRegistry,
  type RoomServer,
  type RoomServerLimits,
  type ServeRoomsOptions,
  type SettingsOption,
} from '../../server/rooms';
import {
  Addresses,
  type EndpointLimits,
  type EndpointOptions,
  readServerLimits,
} from '../../server/ws';
import {
  type GameEvent,
  type GameTypes,
  requireSimulation,
  type Simulation,
} from '../../sim/definition';
import {
  CHANNEL,
  type ClientLike,
  type ColyseusRoomLike,
  type MatchMakerLike,
  profileOf,
} from '../sdk';
import { Bridge } from './bridge';
import { observeJoins } from './internals';
import { RoomCreation } from './room-creation';

export interface ColyseusRoomOptions<Types extends GameTypes = GameTypes> extends Omit<
  ServeRoomsOptions,
  Exclude<keyof EndpointOptions, 'proxies' | 'hookTimeout'> | 'settings'
> {
  /**
   * The settings for the game's `create`, or a hook that gives them from the options that `onCreate`
   * gets. Those options are a client's, so they may hold anything: the game's parser checks the result.
   */
  settings?: SettingsOption<Types['givenSettings'], Readonly<Record<string, unknown>>, unknown>;
  /** The limits of `serveRooms`, except those on connections, which are for Colyseus to set. */
  limits?: Partial<Omit<RoomServerLimits, keyof EndpointLimits>>;
  /** The reason that players get when Colyseus shuts down; 'the server has closed' by default. */
  shutdownReason?: string;
}

/** The members of `serveRooms`, for the rooms in this process. A room's name is its `roomId`. */
export interface ColyseusRooms<
  State,
  Event extends GameEvent = GameEvent,
  Data = unknown,
  Types extends GameTypes = GameTypes,
> extends Omit<RoomServer<State, Event, Data, Types>, 'url'> {
  /**
   * Creates a room in this process for each save in the `store`, under the id that it had. Call
   * this after `define` and before `listen`.
   *
   * @param roomName - The name that this class was defined under.
   * @param options - The options for each room's `onCreate`. A save does not hold the original ones.
   */
  restore(matchMaker: MatchMakerLike, roomName: string, options?: object): Promise<void>;
}

/** The hooks of a Colyseus room that the adapter wraps, whatever a subclass does with them. */
interface WrappedHooks {
  onCreate?: (options: unknown) => unknown;
  onDispose: () => unknown;
}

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
  Types extends GameTypes = GameTypes,
>(
  game: Simulation<State, Input, Event, Data, unknown, Types>,
  Room: Class,
  options: ColyseusRoomOptions<NoInfer<Types>> = {},
): Class & ColyseusRooms<State, Event, Data, Types> {
  requireSimulation(CALL, game);
  const Base = requireRoomClass(Room);
  requireWebSocket();
  requireOptions(options);
  const { shutdownReason = 'the server has closed', proxies, ...settings } = options;
  requireString(CALL, 'shutdownReason', shutdownReason);
  const defaults = defaultRegistryLimits(game);
  const limits = readServerLimits(CALL, settings.limits, defaults);
  const addresses = new Addresses(CALL, proxies);
  const registrySettings = readRegistryOptions(CALL, game, { ...settings, limits });
  const metrics: ServerMetrics = new ServerMetrics(
    CALL,
    () => rooms.size,
    () => rooms.takeSlowRooms(),
  );
  const rooms = new RoomRegistry(game, registrySettings, metrics.clock(game.hz));
  const bridges = new Map<string, Bridge>();
  rooms.opened$.subscribe(({ name, room }) => bridges.get(name)?.follow(room));
  rooms.lockChanged$.subscribe((name) => bridges.get(name)?.followLock());
  const creation = new RoomCreation(rooms, registrySettings);

  class GameRoom extends Base {
    override maxClients = game.seats;

    readonly #clientAddresses = new WeakMap<ClientLike, string | undefined>();
    #settings: unknown;
    readonly #bridge: Bridge = new Bridge(this, registrySettings.room, {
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
        // What `onAuth` returns may have a `profile` that was never meant for the game.
        const profile = game.profile ? profileOf(client) : undefined;
        rooms.join(
          this.roomId,
          transport,
          { user, profile, network },
          { settings: this.#settings },
        );
      },
    });

    constructor() {
      super();
      this.onMessageBytes(CHANNEL, (client, bytes) => this.#bridge.receive(client, bytes));
      this.onMessage(CHANNEL, (client, search) => this.#bridge.receiveSearch(client, search));
      observeJoins(this, (client, remoteAddress, forwardedFor) => {
        this.#clientAddresses.set(client, addresses.clientOf(remoteAddress, forwardedFor));
      });
      this.#wrapHooks(this);
    }

    #wrapHooks(hooks: WrappedHooks): void {
      const { onCreate, onDispose } = hooks;
      const create = (options: unknown): Promise<void> =>
        this.#create(options, () => onCreate?.call(this, options));
      const dispose = async (): Promise<void> => {
        try {
          await onDispose.call(this);
        } finally {
          // Colyseus waits for this before it lets the process exit.
          await rooms.saves?.flush(this.roomId);
        }
      };
      override(hooks, 'onCreate', { value: create });
      if (rooms.saves) override(hooks, 'onDispose', { value: dispose });
    }

    async #create(options: unknown, runOwnHook: () => unknown): Promise<void> {
      const { roomId } = this;
      const save = creation.saveOf(roomId);
      if (save === undefined) {
        creation.requireOpen();
        await runOwnHook();
        this.#settings = await creation.readSettings(this.roomId, options);
        return this.#bridge.create(false);
      }
      // The save does not say whom the room was meant for, so no search may find it.
      await this.setPrivate(true, false);
      await runOwnHook();
      this.roomId = roomId;
      this.#bridge.create(true);
      bridges.set(roomId, this.#bridge);
      creation.restore(roomId, save);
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
      if (rooms.isDraining && rooms.has(this.roomId)) void rooms.drain().then(() => this.#stop());
      else this.#stop();
    }

    #stop(): void {
      rooms.stop(this.roomId, shutdownReason);
      this.#bridge.close(shutdownReason);
      super.onBeforeShutdown();
    }
  }

  const members: ColyseusRooms<State, Event, Data, Types> = {
    room$: isolateErrors(CALL, rooms.opened$),
    failure$: isolateErrors(CALL, rooms.failed$),
    stats$: metrics.stats$,
    refusal$: metrics.refusal$,
    drain: () => rooms.drain(),
    close(reason = shutdownReason) {
      requireString('close', 'reason', reason);
      return rooms.close(reason).then(() => metrics.close());
    },
    restore: (matchMaker, roomName, createOptions = {}) =>
      creation.restoreAll(matchMaker, roomName, createOptions),
  };
  return Object.assign(GameRoom as unknown as Class, members);
}

function requireOptions<Types extends GameTypes>(options: ColyseusRoomOptions<Types>): void {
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
