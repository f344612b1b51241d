import { fail, requireObject, requireString } from '../internal/check';
import { requireKnownOptions } from '../internal/known-options';
import { readRoomSettings } from '../net/host';
import { readLimits } from '../net/limits';
import { Directory } from '../server/directory';
import { Meter } from '../server/meter';
import { DIRECTORY_OPTIONS, usualDirectoryLimits } from '../server/options';
import { shield } from '../net/shield';
import type { GameEvent, Simulation } from '../sim';
import { requireSimulation } from '../sim/simulation';
import { Bridge } from './bridge';
import { CHANNEL, type ClientLike, type ColyseusRoomLike } from './colyseus-like';
import type { ColyseusRoomOptions, ColyseusRooms } from './types';

const CALL = 'colyseusRoom';

/**
 * Makes a class of Colyseus room that hosts a game, for players who come by `connectColyseus`. Its
 * rooms share a loop, which stops while there is none.
 *
 * Extend it as you would any room. It has `onJoin`, `onReconnect`, `onDrop`, `onLeave`, `onDispose`
 * and `onBeforeShutdown` of its own, so call `super` from those.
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
  const { shutdownReason = 'the server has closed', ...settings } = options;
  requireString(CALL, 'shutdownReason', shutdownReason);
  const usual = usualDirectoryLimits(game);
  const limits = { ...readLimits(CALL, settings.limits, usual), connections: Infinity };
  const { timeout } = readRoomSettings(CALL, game, { timeout: settings.timeout });
  const meter: Meter = new Meter(CALL, () => rooms.size);
  const rooms = new Directory(CALL, game, { ...settings, limits }, meter.clock(game.hz));
  const bridges = new Map<string, Bridge>();
  rooms.opened.subscribe(({ name, room }) => bridges.get(name)?.follow(room));

  class GameRoom extends Base {
    override maxClients = game.seats;

    readonly #bridge: Bridge = new Bridge(this, timeout, (transport, user) => {
      const name = this.roomId;
      bridges.set(name, this.#bridge);
      meter.watch(transport, { name, address: undefined, user });
      rooms.join(name, transport, user);
    });

    constructor() {
      super();
      this.onMessageBytes(CHANNEL, (client, bytes) => this.#bridge.hear(client, bytes));
    }

    onJoin(client: ClientLike): void {
      this.#bridge.arrive(client);
    }

    onReconnect(client: ClientLike): void {
      this.#bridge.arrive(client);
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

    override onBeforeShutdown(): void {
      this.#bridge.close(shutdownReason);
      super.onBeforeShutdown();
    }
  }

  const streams: ColyseusRooms<State, Event, Data> = {
    room$: shield(CALL, rooms.opened),
    failure$: shield(CALL, rooms.failed),
    stats$: meter.stats$,
    refusal$: meter.refusal$,
  };
  return Object.assign(GameRoom as unknown as Class, streams);
}

function requireOptions(options: ColyseusRoomOptions): void {
  requireObject(CALL, 'options', options);
  const hook = ['authenticate', 'origin'].find((name) => name in options);
  if (hook)
    throw new TypeError(`${CALL}: it has no ${hook} option. Give the room's class an onAuth`);
  requireKnownOptions(CALL, options, [...DIRECTORY_OPTIONS, 'shutdownReason']);
}

function requireRoomClass(Room: new () => ColyseusRoomLike): new () => ColyseusRoomLike {
  const prototype = (Room as { prototype?: Partial<ColyseusRoomLike> } | undefined)?.prototype;
  if (typeof prototype?.kickClient === 'function') return Room;
  return fail(CALL, 'Room', 'the Room class of @colyseus/core 0.18', Room);
}

/** Colyseus reads it only as a player comes back, so its lack would otherwise show far too late. */
function requireWebSocket(): void {
  if (typeof WebSocket !== 'undefined') return;
  throw new Error(
    `${CALL}: Colyseus needs a global WebSocket to let players reconnect. ` +
      'Use Node 22, or set globalThis.WebSocket to the class from "ws"',
  );
}
