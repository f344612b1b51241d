import { RateLimiter } from '../../internal/util';
import { MAX_PEERS } from '../../net/rollback';
import {
  LimitedTransport,
  MAX_CHUNKS_PER_SECOND,
  PROTOCOL_VERSION,
  refuse,
} from '../../net/session';
import { isTicket, MEET, type PeerMessage, toServer } from '../../net/signaling';
import {
  type ConnectionLimits,
  isPastLimit,
  NetError,
  passingLimit,
  pastLimit,
  type Transport,
} from '../../net/transport';
import { malformed } from '../../net/wire';
import { type Client, type EndpointLimits, Quota } from '../ws';
import { Meeting, outOfTurn, type Role } from './lobby';

export interface PeerServerLimits extends ConnectionLimits, EndpointLimits {
  /** The most bytes that a socket may send in a second. Five seconds' worth may come at once. */
  byteRate: number;
  /** The most meetings at once. */
  meetings: number;
  /** The most of those that one address opened: by default 25, or half of `meetings` if less. */
  meetingsPerAddress: number;
}

/** How many milliseconds a socket has to greet. */
const GREETING_TIMEOUT = 5000;
/** How many milliseconds a socket's send buffer may stay full. */
const PATIENCE = 5000;
/** The most bytes of a message besides its signal. Those are costly to decode, and a signal is not. */
const MAX_ENVELOPE = 1024;

/** The limit by address is optional, since only transports from an endpoint have an address. */
type MeetingLimits = Omit<PeerServerLimits, keyof EndpointLimits | 'meetingsPerAddress'> & {
  readonly meetingsPerAddress?: number;
};

/** Meetings by name. It takes transports that keep order and lose nothing, as a WebSocket's do. */
export class Meetings {
  readonly #meetings = new Map<string, Meeting>();
  /** The sockets that have not greeted yet. */
  readonly #strangers = new Set<Transport>();
  readonly #quota: Quota;

  constructor(private readonly limits: MeetingLimits) {
    this.#quota = new Quota(limits.meetingsPerAddress ?? Infinity);
  }

  get size(): number {
    return this.#meetings.size;
  }

  join(name: string, unguarded: Transport, { network }: Client = {}): void {
    const transport = new LimitedTransport(unguarded, this.limits, PATIENCE);
    const { byteRate } = this.limits;
    const byteLimiter = new RateLimiter(byteRate);
    let role: Role | undefined;
    const timer = setTimeout(() => {
      refuse(transport, new NetError('timeout', `no greeting came in ${GREETING_TIMEOUT} ms`));
    }, GREETING_TIMEOUT);
    const stopWaiting = (): void => {
      clearTimeout(timer);
      this.#strangers.delete(transport);
    };
    const part = (broke: boolean): void => {
      stopWaiting();
      role?.part(broke);
    };

    this.#strangers.add(transport);
    transport.message$.subscribe({
      next: (bytes) => {
        try {
          if (!byteLimiter.spend(bytes.length, transport.now())) {
            throw pastLimit('too many bytes came in a second', 'byteRate', byteRate);
          }
          const message = read(bytes);
          if (role) return role.hear(message);
          stopWaiting();
          role = this.#admit(name, transport, message, network);
        } catch (error) {
          if (error instanceof NetError) return refuse(transport, error);
          console.error('servePeers: a message could not be handled:', error);
          refuse(transport, new NetError('failed', 'the server could not handle a message'));
        }
      },
      error: (error: unknown) => {
        if (isPastLimit(error)) refuse(transport, error);
        else transport.close();
        part(!isPastLimit(error));
      },
      complete: () => part(false),
    });
  }

  close(reason: string): void {
    const closed = new NetError('closed', reason);
    for (const meeting of this.#meetings.values()) meeting.end(closed);
    for (const transport of this.#strangers) refuse(transport, closed);
  }

  #admit(
    name: string,
    transport: LimitedTransport,
    hello: PeerMessage,
    network: string | undefined,
  ): Role | undefined {
    if (hello.type !== 'hello') throw outOfTurn(hello);
    if (hello.protocol !== PROTOCOL_VERSION) {
      throw new NetError(
        'protocol',
        `the server speaks protocol ${PROTOCOL_VERSION}, not ${hello.protocol}. Use one release of tickstream`,
      );
    }
    if (hello.driver !== MEET) throw new NetError('protocol', `this server is joined with ${MEET}`);

    const meeting = this.#meetings.get(name);
    if (hello.token === null) {
      if (!meeting) return this.#seatHost(this.#open(name, network), transport);
      meeting.invite(transport);
      return undefined;
    }
    if (!isTicket(hello.token)) throw malformed('the hello message has a bad token');
    const [id, secret] = hello.token;
    if (meeting?.id !== id) throw new NetError('host-lost', 'the meeting has lost its host');
    if (secret === meeting.hostSecret) return this.#seatHost(meeting, transport);
    return meeting.seatGuest(transport, secret);
  }

  /** All its relayed guests share its socket, and each may be fetching a snapshot. */
  #seatHost(meeting: Meeting, transport: LimitedTransport): Role {
    transport.allow({
      messageRate: (MAX_PEERS - 1) * (this.limits.messageRate + MAX_CHUNKS_PER_SECOND),
    });
    return meeting.seatHost(transport);
  }

  #open(name: string, network: string | undefined): Meeting {
    const { meetings, sendBuffer } = this.limits;
    const quota = this.#quota;
    if (quota.isSpent(network)) {
      throw passingLimit('this address has too many meetings', 'meetingsPerAddress', quota.limit);
    }
    if (this.size >= meetings) {
      throw passingLimit('the server has too many meetings', 'meetings', meetings);
    }
    quota.take(network);
    const meeting = new Meeting(sendBuffer, () => {
      this.#meetings.delete(name);
      quota.release(network);
    });
    this.#meetings.set(name, meeting);
    return meeting;
  }
}

function read(bytes: Uint8Array): PeerMessage {
  const message = toServer.read(bytes);
  const envelope = bytes.length - ('signal' in message ? message.signal.length : 0);
  if (envelope <= MAX_ENVELOPE) return message;
  throw pastLimit(`a message has ${envelope} bytes`, 'on all but its signal', MAX_ENVELOPE);
}
