import { Observable, type Subscriber } from 'rxjs';
import { fail, requireFunction, requireKnownOptions, requireObject } from '../../internal/validate';
import type { Connector, Transport } from '../../net/transport';
import type { ColyseusSdkLike, ColyseusSdkRoomLike } from '../sdk';
import { refusalOf } from './refusals';
import { RoomFinder } from './room-finder';
import { fromSdkRoom } from './room-transport';

export interface ColyseusConnectOptions {
  /**
   * A value from `ticket$`, which leads back to a room. If the ticket has expired, `join` is
   * called. By default a page stores its ticket for a reload. Giving this option, even as `null`,
   * turns storing off.
   */
  ticket?: string | null | undefined;
}

/** The connector for one player and one room. */
export interface ColyseusConnector extends Connector {
  /** Colyseus's secret for coming back, as each connection opens. Only the newest works. */
  readonly ticket$: Observable<string>;
}

const CALL = 'connectColyseus';

/**
 * Reaches a `colyseusRoom`. The first subscription calls `join`, and later ones return to the same
 * room for as long as it keeps the player's seat. In a page, so does the connector that makes the
 * same request after a reload. Give each player a connector of its own.
 *
 * @param client - A `Client` from `@colyseus/sdk`.
 * @param join - Asks Colyseus for a room, in any of its ways.
 *
 * @example
 * const client = new Client('https://play.example.com');
 * const server = connectColyseus(client, () => client.joinOrCreate('arena'));
 * const match = predict(arena, { loop, server });
 */
export function connectColyseus(
  client: ColyseusSdkLike,
  join: () => PromiseLike<ColyseusSdkRoomLike>,
  options: ColyseusConnectOptions = {},
): ColyseusConnector {
  requireObject(CALL, 'client', client);
  requireFunction(CALL, 'client.reconnect', Reflect.get(client, 'reconnect'));
  requireFunction(CALL, 'join', join);
  const finder = new RoomFinder(client, join, readTicket(options));
  let connections = 0;

  async function connect(subscriber: Subscriber<Transport>): Promise<void> {
    // A failure to come back says nothing of the player, so it is always tried again.
    const ownRoom = await finder.rejoin();
    if (ownRoom) return handOver(ownRoom, subscriber);
    if (subscriber.closed) return;
    try {
      const room = requireRoom(await finder.enter());
      if (!subscriber.closed) finder.keep(room);
      handOver(room, subscriber);
    } catch (error) {
      throw refusalOf(CALL, error) ?? error;
    }
  }

  function handOver(room: ColyseusSdkRoomLike, subscriber: Subscriber<Transport>): void {
    connections++;
    const transport = fromSdkRoom(CALL, room, {
      address: finder.addressOf(room),
      seated: (seatSecret) => finder.store(seatSecret),
      redirected: (ticket) => finder.redirect(ticket),
      spectating: () => finder.spectate(),
      restarting: () => finder.awaitRestart(),
      closed: () => connections--,
    });
    if (subscriber.closed) return transport.close();
    subscriber.next(transport);
    subscriber.complete();
  }

  const connector = new Observable<Transport>((subscriber) => {
    if (connections) throw new Error(`${CALL}: it is in use. Give each player one of its own`);
    connect(subscriber).catch((error: unknown) => subscriber.error(error));
  });
  return Object.assign(connector, { ticket$: finder.tickets.asObservable() });
}

function readTicket(options: ColyseusConnectOptions): string | null | undefined {
  requireKnownOptions(CALL, options, ['ticket']);
  const { ticket } = options;
  if (ticket == null || (typeof ticket === 'string' && /^[\w-]+:[\w-]+$/.test(ticket))) {
    return ticket;
  }
  return fail(CALL, 'ticket', 'a value from ticket$', ticket);
}

function requireRoom(room: ColyseusSdkRoomLike | undefined): ColyseusSdkRoomLike {
  if (typeof room?.sendBytes === 'function') return room;
  return fail(CALL, "join's result", 'a room, such as client.joinOrCreate gives', room);
}
