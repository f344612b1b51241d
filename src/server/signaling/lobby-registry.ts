import { RateLimiter } from '../../internal/util';
import { MAX_PEERS } from '../../net/rollback';
import {
  LimitedTransport,
  MAX_CHUNKS_PER_SECOND,
  PROTOCOL_VERSION,
  refuse,
} from '../../net/session';
import { MEET, type PeerMessage, TICKET, toServer } from '../../net/signaling';
import {
  type ConnectionLimits,
  isLimitError,
  limitError,
  NetError,
  retryableLimitError,
  type Transport,
} from '../../net/transport';
import { malformed } from '../../net/wire';
import { AddressQuota, type ClientIdentity, type EndpointLimits } from '../ws';
import { Lobby, outOfTurn, type SocketHandler } from './lobby';

export interface PeerServerLimits extends ConnectionLimits, EndpointLimits {
  /** The most bytes that a socket may send in a second. Five seconds' worth may come at once. */
  byteRate: number;
  /** The most meetings at once; 1,000 by default. */
  meetings: number;
  /**
   * The most meetings opened by one address: by default 25, or half of `meetings` if that is less.
   */
  meetingsPerAddress: number;
  /** The most spectators at one meeting; 16 by default. The host's own `spectators` counts too. */
  spectators: number;
}

/** How long a socket has to send its `hello`. */
const HELLO_TIMEOUT_MS = 5000;
/** How long a socket's send buffer may stay full. */
const FULL_BUFFER_TIMEOUT_MS = 5000;
/**
 * The most bytes of a message besides its signal. Other fields are costly to decode, but a signal
 * is only passed on.
 */
const MAX_ENVELOPE_BYTES = 1024;

/** The limit by address is optional, since only transports from an endpoint have an address. */
type LobbyLimits = Omit<PeerServerLimits, keyof EndpointLimits | 'meetingsPerAddress'> & {
  readonly meetingsPerAddress?: number;
};

/** The lobbies by name. Their transports must keep order and lose nothing, as WebSockets do. */
export class LobbyRegistry {
  readonly #lobbies = new Map<string, Lobby>();
  /** The sockets that have not sent `hello` yet. */
  readonly #awaitingHello = new Set<Transport>();
  readonly #quota: AddressQuota;

  constructor(private readonly limits: LobbyLimits) {
    this.#quota = new AddressQuota(limits.meetingsPerAddress ?? Infinity);
  }

  get size(): number {
    return this.#lobbies.size;
  }

  join(name: string, unlimited: Transport, { network }: ClientIdentity = {}): void {
    const transport = new LimitedTransport(unlimited, this.limits, FULL_BUFFER_TIMEOUT_MS);
    const { byteRate } = this.limits;
    const byteLimiter = new RateLimiter(byteRate);
    let handler: SocketHandler | undefined;
    const timer = setTimeout(() => {
      refuse(transport, new NetError('timeout', `no greeting came in ${HELLO_TIMEOUT_MS} ms`));
    }, HELLO_TIMEOUT_MS);
    const stopWaiting = (): void => {
      clearTimeout(timer);
      this.#awaitingHello.delete(transport);
    };
    const onClose = (broke: boolean): void => {
      stopWaiting();
      handler?.onClose(broke);
    };

    this.#awaitingHello.add(transport);
    transport.message$.subscribe({
      next: (bytes) => {
        try {
          if (!byteLimiter.spend(bytes.length, transport.now())) {
            throw limitError('too many bytes came in a second', 'byteRate', byteRate);
          }
          const message = readMessage(bytes);
          if (handler) return handler.receive(message);
          stopWaiting();
          handler = this.#admit(name, transport, message, network);
        } catch (error) {
          if (error instanceof NetError) return refuse(transport, error);
          console.error('servePeers: a message could not be handled:', error);
          refuse(transport, new NetError('failed', 'the server could not handle a message'));
        }
      },
      error: (error: unknown) => {
        if (isLimitError(error)) refuse(transport, error);
        else transport.close();
        onClose(!isLimitError(error));
      },
      complete: () => onClose(false),
    });
  }

  close(reason: string): void {
    const closed = new NetError('closed', reason);
    for (const lobby of this.#lobbies.values()) lobby.end(closed);
    for (const transport of this.#awaitingHello) refuse(transport, closed);
  }

  #admit(
    name: string,
    transport: LimitedTransport,
    hello: PeerMessage,
    network: string | undefined,
  ): SocketHandler | undefined {
    if (hello.type !== 'hello') throw outOfTurn(hello);
    if (hello.protocol !== PROTOCOL_VERSION) {
      throw new NetError(
        'protocol',
        `the server speaks protocol ${PROTOCOL_VERSION}, not ${hello.protocol}. Use one release of tickstream`,
      );
    }
    if (hello.driver !== MEET) throw new NetError('protocol', `this server is joined with ${MEET}`);

    const lobby = this.#lobbies.get(name);
    const isSpectator = hello.spectate === true;
    if (hello.token === null) {
      if (!lobby && isSpectator) throw new NetError('timeout', 'the meeting has no host to watch');
      if (!lobby) return this.#attachHost(this.#open(name, network), transport);
      lobby.invite(transport, isSpectator);
      return undefined;
    }
    if (!TICKET.accepts(hello.token)) throw malformed('the hello message has a bad token');
    const { lobbyId, secret } = TICKET.fromWire(hello.token);
    if (lobby?.id !== lobbyId) throw new NetError('host-lost', 'the meeting has lost its host');
    if (secret === lobby.hostSecret) return this.#attachHost(lobby, transport);
    return lobby.attachGuest(transport, secret, isSpectator);
  }

  /**
   * Raises the host's message rate: all relayed guests share its socket, and each may be fetching a
   * snapshot.
   */
  #attachHost(lobby: Lobby, transport: LimitedTransport): SocketHandler {
    const { messageRate, spectators } = this.limits;
    transport.setLimits({
      messageRate:
        (MAX_PEERS - 1) * (messageRate + MAX_CHUNKS_PER_SECOND) + spectators * messageRate,
    });
    return lobby.attachHost(transport);
  }

  #open(name: string, network: string | undefined): Lobby {
    const { meetings, sendBuffer, spectators } = this.limits;
    const quota = this.#quota;
    if (quota.isSpent(network)) {
      throw retryableLimitError(
        'this address has too many meetings',
        'meetingsPerAddress',
        quota.limit,
      );
    }
    if (this.size >= meetings) {
      throw retryableLimitError('the server has too many meetings', 'meetings', meetings);
    }
    quota.take(network);
    const lobby = new Lobby(sendBuffer, spectators, () => {
      this.#lobbies.delete(name);
      quota.release(network);
    });
    this.#lobbies.set(name, lobby);
    return lobby;
  }
}

function readMessage(bytes: Uint8Array): PeerMessage {
  const message = toServer.read(bytes);
  const envelope = bytes.length - ('signal' in message ? message.signal.length : 0);
  if (envelope <= MAX_ENVELOPE_BYTES) return message;
  throw limitError(`a message has ${envelope} bytes`, 'on all but its signal', MAX_ENVELOPE_BYTES);
}
