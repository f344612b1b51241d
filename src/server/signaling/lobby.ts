import { MAX_PEERS } from '../../net/rollback';
import { createToken, refuse } from '../../net/session';
import {
  fromServer,
  HOST_GRACE_MS,
  type PeerMessage,
  type ServerMessage,
} from '../../net/signaling';
import { NetError, type Transport } from '../../net/transport';
import { malformed } from '../../net/wire';
import { RelayQuota } from './relay-quota';

/** What a meeting does with one socket. */
export interface SocketHandler {
  /** Throws a `NetError` to have the socket refused. */
  receive(message: PeerMessage): void;
  /** The socket has ended, by whoever's doing. */
  onClose(broke: boolean): void;
}

/** A host and its guests. Messages pass between the host and a guest, and no other way. */
export class Lobby {
  /** Tells it from every other meeting that has had its name. */
  readonly id = createToken();
  readonly hostSecret = createToken();
  /** Missing while the host is away. */
  #host: Transport | undefined;
  #graceTimer: ReturnType<typeof setTimeout> | undefined;
  /** By the number of the connection, which is never used again. */
  readonly #guests = new Map<number, { transport: Transport; secret: string }>();
  #lastGuestId = 0;
  readonly #relayQuota: RelayQuota;

  constructor(
    sendBuffer: number,
    private readonly onEnd: () => void,
  ) {
    this.#relayQuota = new RelayQuota(sendBuffer, () => this.#host?.buffered ?? 0);
  }

  /** Gives a newcomer its ticket. That holds no place: only a connection does. */
  invite(transport: Transport): void {
    this.#requireVacancy();
    send(transport, { type: 'invited', ticket: [this.id, createToken()] });
    transport.close();
  }

  attachHost(transport: Transport): SocketHandler {
    const former = this.#host;
    this.#host = transport;
    clearTimeout(this.#graceTimer);
    if (former) refuse(former, replaced());
    const guests = [...this.#guests.keys()];
    send(transport, { type: 'hosting', ticket: [this.id, this.hostSecret], guests });

    return {
      receive: (message) => {
        if (message.type === 'ping') return send(transport, { type: 'pong' });
        if (message.type !== 'toGuest' && message.type !== 'drop') throw outOfTurn(message);
        const guest = this.#guests.get(message.guest)?.transport;
        if (message.type === 'drop') guest?.close();
        else send(guest, { type: 'fromHost', signal: message.signal });
      },
      onClose: (broke) => {
        if (this.#host !== transport) return;
        this.#host = undefined;
        if (!broke) return this.end(new NetError('host-lost', 'the host has left'));
        const lost = new NetError('host-lost', 'the host has been lost');
        this.#graceTimer = setTimeout(() => this.end(lost), HOST_GRACE_MS);
      },
    };
  }

  attachGuest(transport: Transport, secret: string): SocketHandler {
    if (!this.#host) throw new NetError('timeout', 'the host is cut off from the server');
    // A guest often knows before we do that its last socket is dead.
    for (const other of this.#guests.values()) {
      if (other.secret === secret) refuse(other.transport, replaced());
    }
    this.#requireVacancy();
    const guest = ++this.#lastGuestId;
    this.#guests.set(guest, { transport, secret });
    send(this.#host, { type: 'came', guest });

    return {
      receive: (message) => {
        if (message.type !== 'toHost') throw outOfTurn(message);
        const bytes = fromServer.write({ type: 'fromGuest', guest, signal: message.signal });
        const refusal = this.#relayQuota.add(guest, bytes.length);
        if (refusal) throw refusal;
        this.#host?.send(bytes);
      },
      onClose: (broke) => {
        this.#guests.delete(guest);
        this.#relayQuota.remove(guest);
        send(this.#host, { type: 'went', guest, broke });
      },
    };
  }

  /** Tells everyone why. */
  end(error: NetError): void {
    const host = this.#host;
    this.#host = undefined;
    clearTimeout(this.#graceTimer);
    this.onEnd();
    if (host) refuse(host, error);
    for (const { transport } of this.#guests.values()) refuse(transport, error);
  }

  #requireVacancy(): void {
    if (1 + this.#guests.size < MAX_PEERS) return;
    throw new NetError('full', `the meeting has ${MAX_PEERS} peers already`);
  }
}

function send(transport: Transport | undefined, message: ServerMessage): void {
  transport?.send(fromServer.write(message));
}

function replaced(): NetError {
  return new NetError('replaced', 'another connection has come with this ticket');
}

export function outOfTurn({ type }: PeerMessage): NetError {
  return malformed(`the ${type} message is out of turn`);
}
