import type { Socket } from 'node:net';
import { noop } from 'rxjs';
import { WebSocket } from 'ws';
import { refuse } from '../../net/session';
import {
  type BaseTransport,
  type ConnectionLimits,
  limitError,
  type NetError,
} from '../../net/transport';
import { malformed } from '../../net/wire';

/** The code with which `ws` closes a socket whose message is longer than `maxPayload`. */
const CLOSE_TOO_LONG = 1009;
/**
 * The close code for a message in more frames than `maxFragments`, or a frame in very many reads.
 */
const CLOSE_TOO_FRAGMENTED = 1008;
/** The most pings and pongs of the WebSocket protocol that may come between two heartbeats. */
const MAX_CONTROL_FRAMES = 100;
/** How many more frames are read from a socket that is closing, in the hope of its answer. */
const MAX_FRAMES_WHILE_CLOSING = 256;
const FRAME_EVENTS = ['message', 'ping', 'pong'] as const;

/** The most frames of one message. No other limit counts empty frames. */
export function maxFragments(messageBytes: number): number {
  return Math.min(Math.max(Math.ceil(messageBytes / 1024), 16), 2 ** 14);
}

/**
 * The server's end of a WebSocket. The socket limits the traffic that never becomes a message:
 * pings, text, and oversized or fragmented frames.
 */
export class ClientSocket extends WebSocket {
  #messageBytes = 0;
  #refuse: (error: NetError) => void = noop;
  #controlFrames = 0;

  /**
   * Delivers binary messages to the transport, and refuses a client that sends text or too many
   * pings.
   */
  guard(limits: ConnectionLimits, transport: BaseTransport): void {
    this.#messageBytes = limits.messageBytes;
    this.#refuse = (error) => refuse(transport, error);
    const count = (): void => {
      if (++this.#controlFrames !== MAX_CONTROL_FRAMES + 1) return;
      const limit = 'on pings between heartbeats';
      this.#refuse(limitError('too many pings came', limit, MAX_CONTROL_FRAMES));
    };
    this.on('pong', count).on('ping', (data) => {
      count();
      if (this.bufferedAmount <= limits.sendBuffer) this.pong(data);
    });
    this.on('message', (data, isBinary) => {
      if (isBinary) transport.deliver(data as Buffer);
      else this.#refuse(malformed('text came, not bytes'));
    });
  }

  /** Pings once a period, and terminates the socket if no byte has come since the last ping. */
  keepAlive(raw: Socket, periodMs: number): void {
    let read = -1;
    const beat = (): void => {
      if (raw.bytesRead === read) return this.terminate();
      read = raw.bytesRead;
      this.#controlFrames = 0;
      this.ping();
    };
    // `setImmediate` lets a pong that came during a stall of the server be read first.
    const timer = setInterval(() => setImmediate(beat), periodMs);
    this.once('close', () => clearInterval(timer));
  }

  override close(code?: number, reason?: string | Buffer): void {
    // When `ws` rejects a client, it calls `close` with a code alone before it emits any event, so
    // this is the last chance to tell the client why. A call with a reason, even an empty one, only
    // echoes the client's own close.
    if (reason === undefined && this.readyState === WebSocket.OPEN) this.#sendRefusal(code);
    if (this.readyState === WebSocket.OPEN) this.#stopReadingSoon();
    super.close(code, reason);
  }

  #sendRefusal(code: number | undefined): void {
    if (code === CLOSE_TOO_LONG) {
      this.#refuse(limitError('a message is too long', 'messageBytes', this.#messageBytes));
    } else if (code === CLOSE_TOO_FRAGMENTED) {
      const most = maxFragments(this.#messageBytes);
      this.#refuse(limitError('a message came in too many parts', 'on its frames', most));
    }
  }

  /**
   * Stops reading after a few more frames. A flood would otherwise be parsed until closing times
   * out.
   */
  #stopReadingSoon(): void {
    let frames = 0;
    for (const type of FRAME_EVENTS)
      this.on(type, () => ++frames > MAX_FRAMES_WHILE_CLOSING && this.pause());
  }
}
