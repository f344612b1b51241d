import { NetError, type Transport } from '../net';
import { PROTOCOL, refuse } from '../net/handshake';
import { isTicket, MEET, type PeerMessage, toServer } from '../net/meeting-protocol';
import { malformed } from '../net/messages';
import { Meeting, outOfTurn, type Role } from './meeting';

/** How many milliseconds a socket has to greet. */
const GREETING_TIMEOUT = 5000;

/** Meetings by name. It takes transports that keep order and lose nothing, as a WebSocket's do. */
export class Meetings {
  readonly #meetings = new Map<string, Meeting>();
  /** The sockets that have not greeted yet. */
  readonly #strangers = new Set<Transport>();

  join(name: string, transport: Transport): void {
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
          const message = toServer.read(bytes);
          if (role) return role.hear(message);
          stopWaiting();
          role = this.#admit(name, transport, message);
        } catch (error) {
          if (!(error instanceof NetError)) throw error;
          refuse(transport, error);
        }
      },
      error: () => part(true),
      complete: () => part(false),
    });
  }

  close(reason: string): void {
    const closed = new NetError('closed', reason);
    for (const meeting of this.#meetings.values()) meeting.end(closed);
    for (const transport of this.#strangers) refuse(transport, closed);
  }

  #admit(name: string, transport: Transport, hello: PeerMessage): Role | undefined {
    if (hello.type !== 'hello') throw outOfTurn(hello);
    if (hello.protocol !== PROTOCOL) {
      throw new NetError(
        'protocol',
        `the server speaks protocol ${PROTOCOL}, not ${hello.protocol}. Use one release of tickstream`,
      );
    }
    if (hello.driver !== MEET) throw new NetError('protocol', `this server is joined with ${MEET}`);

    const meeting = this.#meetings.get(name);
    if (hello.token === null) {
      if (!meeting) return this.#open(name).seatHost(transport);
      meeting.invite(transport);
      return undefined;
    }
    if (!isTicket(hello.token)) throw malformed('the hello message has a bad token');
    const [id, secret] = hello.token;
    if (meeting?.id !== id) throw new NetError('host-lost', 'the meeting has lost its host');
    if (secret === meeting.hostSecret) return meeting.seatHost(transport);
    return meeting.seatGuest(transport, secret);
  }

  #open(name: string): Meeting {
    const meeting = new Meeting(() => this.#meetings.delete(name));
    this.#meetings.set(name, meeting);
    return meeting;
  }
}
