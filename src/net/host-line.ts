import { HOST_GRACE, MEET, type PeerMessage, type ServerMessage } from './meeting-protocol';
import type { Ticket } from './meeting-protocol';
import { NetError } from './net-error';
import { type LineListener, ServerLine } from './server-line';
import type { Connector } from './transport';

/** How many milliseconds pass between a failure and the next try. */
const RETRY = 200;

/** A newcomer's line to the server. Once it is the host's, it comes back by itself after a break. */
export class HostLine {
  #line: ServerLine | undefined;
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
    this.#line = new ServerLine({
      hear: (message) => this.#hear(message),
      end: (error) => this.#lose(error),
    });
    this.#line.dial(this.server, this.#ticket);
  }

  /** What is sent during a break is lost. */
  send(message: PeerMessage): void {
    this.#line?.send(message);
  }

  close(): void {
    clearTimeout(this.#retry);
    clearTimeout(this.#deadline);
    this.#line?.close();
  }

  #hear(message: ServerMessage): void {
    if (message.type === 'hosting') {
      this.#ticket = message.ticket;
      clearTimeout(this.#deadline);
      this.#deadline = undefined;
    }
    this.listener.hear(message);
  }

  #lose(cause: unknown): void {
    const isRefused = cause instanceof NetError && cause.fault !== 'timeout';
    if (isRefused || !this.#ticket) return this.#end(cause);
    this.#retry = setTimeout(() => this.dial(), RETRY);
    this.#deadline ??= setTimeout(() => {
      this.#end(new NetError('timeout', `${MEET}: the server has been lost`, { cause }));
    }, HOST_GRACE);
  }

  #end(error: unknown): void {
    this.close();
    this.listener.end(error);
  }
}
