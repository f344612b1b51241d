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

/** Handles one socket of a lobby, as the host's or as a guest's. */
export interface SocketHandler {
  /** Handles a message. Throws a `NetError` to have the socket refused. */
  receive(message: PeerMessage): void;
  /** Called when the socket has ended, whichever end closed it. */
  onClose(broke: boolean): void;
}

/** A host and its guests. Messages pass between the host and a guest, and no other way. */
export class Lobby {
  /** Distinguishes this lobby from every other that has had the same name. */
  readonly id = createToken();
  readonly hostSecret = createToken();
  /** Undefined while the host is disconnected. */
  #host: Transport | undefined;
  #graceTimer: ReturnType<typeof setTimeout> | undefined;
  /** The guests by connection number. A number is never used again. */
  readonly #guests = new Map<
    number,
    { transport: Transport; secret: string; isSpectator: boolean }
  >();
  #lastGuestId = 0;
  readonly #relayQuota: RelayQuota;

  constructor(
    sendBuffer: number,
    private readonly maxSpectators: number,
    private readonly onEnd: () => void,
  ) {
    this.#relayQuota = new RelayQuota(sendBuffer, () => this.#host?.buffered ?? 0);
  }

  /** Gives a newcomer its ticket. A ticket reserves no place: only a connection takes one. */
  invite(transport: Transport, isSpectator: boolean): void {
    this.#requireVacancy(isSpectator);
    send(transport, { type: 'invited', ticket: { lobbyId: this.id, secret: createToken() } });
    transport.close();
  }

  attachHost(transport: Transport): SocketHandler {
    const former = this.#host;
    this.#host = transport;
    clearTimeout(this.#graceTimer);
    if (former) refuse(former, replaced());
    const guests = [...this.#guests.keys()];
    const ticket = { lobbyId: this.id, secret: this.hostSecret };
    send(transport, { type: 'hosting', ticket, guests });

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

  attachGuest(transport: Transport, secret: string, isSpectator: boolean): SocketHandler {
    if (!this.#host) throw new NetError('timeout', 'the host is cut off from the server');
    // A guest often knows before we do that its last socket is dead.
    for (const other of this.#guests.values()) {
      if (other.secret === secret) refuse(other.transport, replaced());
    }
    this.#requireVacancy(isSpectator);
    const guest = ++this.#lastGuestId;
    this.#guests.set(guest, { transport, secret, isSpectator });
    send(this.#host, { type: 'came', guest });

    return {
      receive: (message) => {
        if (message.type !== 'toHost') throw outOfTurn(message);
        const bytes = fromServer.write({ type: 'fromGuest', guest, signal: message.signal });
        if (isSpectator && !this.#relayQuota.addForSpectators(bytes.length)) return;
        const refusal = isSpectator ? undefined : this.#relayQuota.add(guest, bytes.length);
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

  /** Ends the lobby, and sends the error to every peer. */
  end(error: NetError): void {
    const host = this.#host;
    this.#host = undefined;
    clearTimeout(this.#graceTimer);
    this.onEnd();
    if (host) refuse(host, error);
    for (const { transport } of this.#guests.values()) refuse(transport, error);
  }

  #requireVacancy(isSpectator: boolean): void {
    const taken = [...this.#guests.values()].filter((each) => each.isSpectator === isSpectator);
    if (isSpectator) {
      if (taken.length < this.maxSpectators) return;
      throw new NetError('full', `the meeting has ${this.maxSpectators} spectators already`);
    }
    if (1 + taken.length < MAX_PEERS) return;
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
