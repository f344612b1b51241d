import { noop } from 'rxjs';
import type { Room } from '../net';
import type { TransportNode } from '../net/transport-node';
import { fromClient } from './client-transport';
import type { ClientLike, ColyseusRoomLike } from './colyseus-like';
import { SeatKeeper } from './seat-keeper';

/** The state of a client that has acknowledged its join. Until then, what it is sent piles up. */
const JOINED = 1;
/** A close code that Colyseus takes for a drop, and not for the player's own wish to leave. */
const NORMAL_CLOSURE = 1000;

/** What we need of a room, whatever its game. */
type AnyRoom = Pick<Room<unknown>, 'stats$' | 'dispose'>;

/** Joins a room of Colyseus's to one of ours: each of its clients becomes a transport. */
export class Bridge {
  readonly #transports = new WeakMap<ClientLike, TransportNode>();
  /** The timers of the clients that have said nothing yet. */
  readonly #deadlines = new WeakMap<ClientLike, { clear(): void }>();
  readonly #seats: SeatKeeper;
  #room: AnyRoom | undefined;

  /** @param timeout - How many milliseconds a client has for its first message. */
  constructor(
    private readonly colyseus: ColyseusRoomLike,
    private readonly timeout: number,
    private readonly accept: (transport: TransportNode, user: string | undefined) => void,
  ) {
    this.#seats = new SeatKeeper(colyseus);
  }

  follow(room: AnyRoom): void {
    this.#room = room;
    room.stats$
      .subscribe({ next: ({ players }) => this.#seats.follow(players), error: noop })
      .add(() => this.#seats.follow([]));
  }

  arrive(client: ClientLike): void {
    const deadline = this.colyseus.clock.setTimeout(() => this.#kick(client), this.timeout);
    this.#deadlines.set(client, deadline);
  }

  hear(client: ClientLike, bytes: unknown): void {
    if (client.state !== JOINED) return;
    // A client can address any value to a handler that is meant for bytes.
    if (!(bytes instanceof Uint8Array)) return this.#kick(client);
    (this.#transports.get(client) ?? this.#open(client)).deliver(bytes);
  }

  /** The connection has gone, and the player may come back. */
  drop(client: ClientLike): void {
    this.#hangUp(client);
    this.#seats.hold(client);
  }

  /** The player has gone for good. */
  leave(client: ClientLike): void {
    this.#hangUp(client);
    this.#seats.forget(client);
  }

  close(reason?: string): void {
    this.#room?.dispose(reason);
  }

  #open(client: ClientLike): TransportNode {
    const transport = fromClient(client, {
      seated: (seat) => this.#seats.seat(client, seat),
      close: () => this.#kick(client),
    });
    this.#deadlines.get(client)?.clear();
    this.#transports.set(client, transport);
    this.accept(transport, userOf(client));
    return transport;
  }

  #hangUp(client: ClientLike): void {
    this.#deadlines.get(client)?.clear();
    this.#transports.get(client)?.close();
  }

  /** Unlike closing its socket, this does not wait for a client that has stopped reading. */
  #kick({ sessionId }: ClientLike): void {
    this.colyseus.kickClient(sessionId, NORMAL_CLOSURE);
  }
}

/** Colyseus's own tools take a user from the `id` of what `onAuth` returned. */
function userOf({ auth }: ClientLike): string | undefined {
  const { id } = Object(auth) as { id?: unknown };
  return typeof id === 'number' || (typeof id === 'string' && id) ? String(id) : undefined;
}
