import { type Connector, isRetryable, NetError } from '../transport';
import {
  HOST_GRACE_MS,
  MEET,
  type PeerMessage,
  type ServerMessage,
  type Ticket,
} from './signaling-protocol';
import { SignalingSocket, type SocketListener } from './signaling-socket';

/** The delay before a retry. A newcomer's delay doubles each time, up to `MAX_RETRY_MS`. */
const RETRY_MS = 200;
const MAX_RETRY_MS = 2000;
/** How often a host pings the server. */
const PING_INTERVAL_MS = 1000;
/** Pings are counted, not timed, so that a local stall is not mistaken for a silent server. */
const MAX_UNANSWERED_PINGS = 3;

/**
 * The socket of a newcomer, which the host then keeps. The socket reconnects after any temporary
 * failure: for a newcomer until it is closed, and for a host as long as the server keeps the lobby.
 */
export class ReconnectingSignalingSocket {
  /** Why the latest attempt failed. */
  lastFailure: unknown;
  #newcomerRetryMs = RETRY_MS;
  #socket: SignalingSocket | undefined;
  /**
   * A socket that fell silent. It is kept open, since a clean close would tell the server that the
   * host has left.
   */
  #silentSocket: SignalingSocket | undefined;
  #pingTimer: ReturnType<typeof setInterval> | undefined;
  #unanswered = 0;
  #ticket: Ticket | null = null;
  #retryTimer: ReturnType<typeof setTimeout> | undefined;
  /** The timer that gives up on the server. It runs while the host is disconnected. */
  #deadline: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly server: Connector,
    private readonly listener: SocketListener,
    private readonly spectate = false,
  ) {}

  get buffered(): number {
    return this.#socket?.buffered ?? 0;
  }

  connect(): void {
    const socket: SignalingSocket = new SignalingSocket({
      receive: (message) => socket === this.#socket && this.#receive(message),
      end: (error) => socket === this.#socket && this.#onDisconnect(error),
    });
    this.#socket = socket;
    socket.connect(this.server, this.#ticket, this.spectate);
  }

  /** Sends a message. A message that is sent while the socket is down is lost. */
  send(message: PeerMessage): void {
    this.#socket?.send(message);
  }

  close(): void {
    clearTimeout(this.#retryTimer);
    clearTimeout(this.#deadline);
    clearInterval(this.#pingTimer);
    this.#socket?.close();
    this.#silentSocket?.close();
  }

  #receive(message: ServerMessage): void {
    this.#unanswered = 0;
    if (message.type === 'hosting') {
      this.#ticket = message.ticket;
      clearTimeout(this.#deadline);
      this.#deadline = undefined;
      this.#silentSocket?.close();
      clearInterval(this.#pingTimer);
      this.#pingTimer = setInterval(() => this.#ping(), PING_INTERVAL_MS);
    }
    this.listener.receive(message);
  }

  #ping(): void {
    if (this.#unanswered++ < MAX_UNANSWERED_PINGS) return this.send({ type: 'ping' });
    [this.#silentSocket, this.#socket] = [this.#socket, undefined];
    this.#onDisconnect(new Error(`${MEET}: the server has fallen silent`));
  }

  #onDisconnect(cause: unknown): void {
    clearInterval(this.#pingTimer);
    if (isFinal(cause)) return this.#end(cause);
    this.lastFailure = cause;
    this.#retryTimer = setTimeout(
      () => this.connect(),
      this.#ticket ? RETRY_MS : this.#newcomerRetryMs,
    );
    if (!this.#ticket) {
      this.#newcomerRetryMs = Math.min(2 * this.#newcomerRetryMs, MAX_RETRY_MS);
      return;
    }
    this.#deadline ??= setTimeout(() => {
      this.#end(new NetError('timeout', `${MEET}: the server has been lost`, { cause }));
    }, HOST_GRACE_MS);
  }

  #end(error: unknown): void {
    this.close();
    this.listener.end(error);
  }
}

function isFinal(cause: unknown): boolean {
  return cause instanceof NetError && cause.fault !== 'timeout' && !isRetryable(cause);
}
