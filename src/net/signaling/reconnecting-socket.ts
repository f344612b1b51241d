import { type Connector, mayPass, NetError } from '../transport';
import {
  HOST_GRACE_MS,
  MEET,
  type PeerMessage,
  type ServerMessage,
  type Ticket,
} from './signaling-protocol';
import { type LineListener, ServerLine } from './signaling-socket';

/** The wait after a failure. A newcomer's doubles each time, up to the longest. */
const RETRY_MS = 200;
const LONGEST_RETRY_MS = 2000;
/** How many milliseconds pass between pings. */
const PING_INTERVAL = 1000;
/** How many may go unanswered. They are counted, not timed, so a stall of ours is no silence. */
const MAX_UNANSWERED = 3;

/**
 * A newcomer's line to the server. It dials again after any failure that may pass: a newcomer until
 * its owner closes it, and a host for as long as the server keeps its meeting.
 */
export class HostLine {
  /** Why the latest attempt failed. */
  lastFailure: unknown;
  #newcomerRetryMs = RETRY_MS;
  #line: ServerLine | undefined;
  /** A line that fell silent. If it lives, closing it would tell the server that we have left. */
  #silent: ServerLine | undefined;
  #pings: ReturnType<typeof setInterval> | undefined;
  #unanswered = 0;
  #ticket: Ticket | null = null;
  #retry: ReturnType<typeof setTimeout> | undefined;
  /** Runs while the host is away. */
  #deadline: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly server: Connector,
    private readonly listener: LineListener,
  ) {}

  get buffered(): number {
    return this.#line?.buffered ?? 0;
  }

  dial(): void {
    const line: ServerLine = new ServerLine({
      hear: (message) => line === this.#line && this.#hear(message),
      end: (error) => line === this.#line && this.#lose(error),
    });
    this.#line = line;
    line.dial(this.server, this.#ticket);
  }

  /** What is sent during a break is lost. */
  send(message: PeerMessage): void {
    this.#line?.send(message);
  }

  close(): void {
    clearTimeout(this.#retry);
    clearTimeout(this.#deadline);
    clearInterval(this.#pings);
    this.#line?.close();
    this.#silent?.close();
  }

  #hear(message: ServerMessage): void {
    this.#unanswered = 0;
    if (message.type === 'hosting') {
      this.#ticket = message.ticket;
      clearTimeout(this.#deadline);
      this.#deadline = undefined;
      this.#silent?.close();
      clearInterval(this.#pings);
      this.#pings = setInterval(() => this.#ping(), PING_INTERVAL);
    }
    this.listener.hear(message);
  }

  #ping(): void {
    if (this.#unanswered++ < MAX_UNANSWERED) return this.send({ type: 'ping' });
    [this.#silent, this.#line] = [this.#line, undefined];
    this.#lose(new Error(`${MEET}: the server has fallen silent`));
  }

  #lose(cause: unknown): void {
    clearInterval(this.#pings);
    if (isFinal(cause)) return this.#end(cause);
    this.lastFailure = cause;
    this.#retry = setTimeout(() => this.dial(), this.#ticket ? RETRY_MS : this.#newcomerRetryMs);
    if (!this.#ticket) {
      this.#newcomerRetryMs = Math.min(2 * this.#newcomerRetryMs, LONGEST_RETRY_MS);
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
  return cause instanceof NetError && cause.fault !== 'timeout' && !mayPass(cause);
}
