import type { Socket } from 'node:net';
import { noop } from 'rxjs';
import { WebSocket } from 'ws';
import { refuse } from '../../net/session';
import {
  type ConnectionLimits,
  type NetError,
  pastLimit,
  type BaseTransport,
} from '../../net/transport';
import { malformed } from '../../net/wire';

/** The code with which `ws` closes a socket whose message is longer than `maxPayload`. */
const CLOSE_TOO_LONG = 1009;
/** That for a message in more frames than `maxFragments`, or a frame in very many reads. */
const CLOSE_TOO_FRAGMENTED = 1008;
/** The most pings and pongs of the WebSocket protocol that may come between two heartbeats. */
const MAX_CONTROL_FRAMES = 100;
/** How many more frames are read from a socket that is closing, in the hope of its answer. */
const MAX_FRAMES_WHILE_CLOSING = 256;
const FRAME_EVENTS = ['message', 'ping', 'pong'] as const;

/** The most frames of one message. No other limit counts an empty one. */
export function maxFragments(messageBytes: number): number {
  return Math.min(Math.max(Math.ceil(messageBytes / 1024), 16), 2 ** 14);
}

/** The server's end of a WebSocket. It guards against what never gets to be a message. */
export class ClientSocket extends WebSocket {
  #messageBytes = 0;
  #refuse: (error: NetError) => void = noop;
  #controlFrames = 0;

  /** Delivers messages to the transport, and refuses it for anything else that is too much. */
  guard(limits: ConnectionLimits, transport: BaseTransport): void {
    this.#messageBytes = limits.messageBytes;
    this.#refuse = (error) => refuse(transport, error);
    const count = (): void => {
      if (++this.#controlFrames !== MAX_CONTROL_FRAMES + 1) return;
      const limit = 'on pings between heartbeats';
      this.#refuse(pastLimit('too many pings came', limit, MAX_CONTROL_FRAMES));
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

  /** Pings now and then, and breaks the socket off if not a byte has come since the last time. */
  keepAlive(raw: Socket, periodMs: number): void {
    let read = -1;
    const beat = (): void => {
      if (raw.bytesRead === read) return this.terminate();
      read = raw.bytesRead;
      this.#controlFrames = 0;
      this.ping();
    };
    // After a stall of ours, the answer that has come is read first.
    const timer = setInterval(() => setImmediate(beat), periodMs);
    this.once('close', () => clearInterval(timer));
  }

  override close(code?: number, reason?: string | Buffer): void {
    // `ws` gives its own verdict on a client with a code alone, before it tells anyone, so this is
    // the last chance to say why. With a reason, even an empty one, it echoes the client's close.
    if (reason === undefined && this.readyState === WebSocket.OPEN) this.#sendRefusal(code);
    if (this.readyState === WebSocket.OPEN) this.#stopReadingSoon();
    super.close(code, reason);
  }

  #sendRefusal(code: number | undefined): void {
    if (code === CLOSE_TOO_LONG) {
      this.#refuse(pastLimit('a message is too long', 'messageBytes', this.#messageBytes));
    } else if (code === CLOSE_TOO_FRAGMENTED) {
      const most = maxFragments(this.#messageBytes);
      this.#refuse(pastLimit('a message came in too many parts', 'on its frames', most));
    }
  }

  /** A flood would otherwise be parsed for as long as closing may take. */
  #stopReadingSoon(): void {
    let frames = 0;
    for (const type of FRAME_EVENTS)
      this.on(type, () => ++frames > MAX_FRAMES_WHILE_CLOSING && this.pause());
  }
}
