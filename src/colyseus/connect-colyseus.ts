import { Observable, ReplaySubject, type Subscriber } from 'rxjs';
import { fail, requireFunction, requireObject } from '../internal/check';
import { requireKnownOptions } from '../internal/known-options';
import type { Transport } from '../net';
import type { ColyseusSdkLike, ColyseusSdkRoomLike } from './colyseus-like';
import { lapseOf, refusalOf } from './refusals';
import { fromSdkRoom, refusing } from './room-transport';
import type { ColyseusConnectOptions, ColyseusConnector } from './types';

const CALL = 'connectColyseus';

/**
 * Reaches a `colyseusRoom`. The first subscription calls `join`, and later ones return to the same
 * room for as long as it keeps the player's seat. Give each player a connector of its own.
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
  let ticket = readTicket(options);
  let connections = 0;
  const tickets = new ReplaySubject<string>(1);

  async function enter(subscriber: Subscriber<Transport>): Promise<void> {
    try {
      const room = requireRoom(await join());
      if (!subscriber.closed) keepTicket(room);
      handOver(room, subscriber);
    } catch (error) {
      subscriber.error(refusalOf(CALL, error) ?? error);
    }
  }

  async function comeBack(subscriber: Subscriber<Transport>, used: string): Promise<void> {
    try {
      const room = await client.reconnect(used);
      // Even if it comes too late, it has used up the ticket.
      keepTicket(room);
      handOver(room, subscriber);
    } catch (error) {
      const lapse = ticket === used && !subscriber.closed && lapseOf(error);
      if (!lapse) return subscriber.error(error);
      ticket = undefined;
      // A player who has not played yet then starts afresh, as it does on any other server.
      subscriber.next(refusing(lapse));
      subscriber.complete();
    }
  }

  function keepTicket(room: ColyseusSdkRoomLike): void {
    ticket = room.reconnectionToken;
    tickets.next(ticket);
  }

  function handOver(room: ColyseusSdkRoomLike, subscriber: Subscriber<Transport>): void {
    connections++;
    const transport = fromSdkRoom(CALL, room, () => connections--);
    if (subscriber.closed) return transport.close();
    subscriber.next(transport);
    subscriber.complete();
  }

  const connector = new Observable<Transport>((subscriber) => {
    if (connections) throw new Error(`${CALL}: it is in use. Give each player one of its own`);
    void (ticket === undefined ? enter(subscriber) : comeBack(subscriber, ticket));
  });
  return Object.assign(connector, { ticket$: tickets.asObservable() });
}

function readTicket(options: ColyseusConnectOptions): string | undefined {
  requireKnownOptions(CALL, options, ['ticket']);
  const ticket = options.ticket ?? undefined;
  if (ticket === undefined || (typeof ticket === 'string' && /^[\w-]+:[\w-]+$/.test(ticket))) {
    return ticket;
  }
  return fail(CALL, 'ticket', 'a value from ticket$', ticket);
}

function requireRoom(room: ColyseusSdkRoomLike | undefined): ColyseusSdkRoomLike {
  if (typeof room?.sendBytes === 'function') return room;
  return fail(CALL, "join's result", 'a room, such as client.joinOrCreate gives', room);
}
