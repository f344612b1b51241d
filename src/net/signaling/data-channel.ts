import { noop } from 'rxjs';
import { MEET, type Signal } from './signaling-protocol';

/** Both ends make the channel, so neither can impose order or retries on what the other sends. */
const CHANNEL_OPTIONS = { negotiated: true, id: 0, ordered: false, maxRetransmits: 0 } as const;
/** How long the last messages have to leave, once the channel is closed. */
const CLOSE_TIMEOUT_MS = 500;
/** With more bytes than this waiting, a message is dropped: it would come too late to matter. */
const MAX_BUFFERED_BYTES = 2 ** 20;
/** The most addresses that the other end may have us try. */
const MAX_CANDIDATES = 64;

export interface ChannelListener {
  sendSignal(signal: Signal): void;
  open(): void;
  deliver(bytes: Uint8Array): void;
  /**
   * Called with no error if the other end closed the channel, and with one if the channel failed.
   */
  end(error?: Error): void;
}

/** An unordered, unreliable WebRTC channel, and the connection under it. */
export class DataChannel {
  readonly #connection: RTCPeerConnection;
  readonly #channel: RTCDataChannel;
  /** Undefined once the channel is closed. */
  #listener: ChannelListener | undefined;
  #candidates = 0;

  constructor(connection: RTCPeerConnection, listener: ChannelListener) {
    const channel = connection.createDataChannel('tickstream', CHANNEL_OPTIONS);
    this.#connection = connection;
    this.#channel = channel;
    this.#listener = listener;

    connection.addEventListener('icecandidate', ({ candidate: found }) => {
      if (!found?.candidate) return;
      this.#listener?.sendSignal({
        type: 'candidate',
        candidate: found.candidate,
        sdpMid: found.sdpMid,
      });
    });
    connection.addEventListener('connectionstatechange', () => {
      if (connection.connectionState === 'failed') this.#fail('no route to the other peer works');
    });
    channel.binaryType = 'arraybuffer';
    channel.addEventListener('open', () => this.#listener?.open());
    channel.addEventListener('close', () => this.#end());
    channel.addEventListener('message', ({ data }) => {
      if (typeof data === 'string') this.#fail('the other end sent text, not bytes');
      else this.#listener?.deliver(new Uint8Array(data as ArrayBuffer));
    });
  }

  get buffered(): number {
    return this.#channel.bufferedAmount;
  }

  offer(): void {
    this.#describe('offer').catch(this.#fail);
  }

  /** WebRTC queues these operations, so a candidate cannot overtake its description. */
  receive(signal: Extract<Signal, { type: 'offer' | 'answer' | 'candidate' }>): void {
    if (signal.type !== 'candidate') {
      this.#connection
        .setRemoteDescription(signal)
        .then(() => (signal.type === 'offer' ? this.#describe('answer') : undefined))
        .catch(this.#fail);
    } else if (++this.#candidates <= MAX_CANDIDATES) {
      // An unusable candidate is no failure, since another may work.
      this.#connection.addIceCandidate(signal).catch(noop);
    }
  }

  send(bytes: Uint8Array): void {
    if (this.#channel.readyState !== 'open' || this.buffered > MAX_BUFFERED_BYTES) return;
    try {
      this.#channel.send(bytes as Uint8Array<ArrayBuffer>);
    } catch (cause) {
      this.#fail(cause);
    }
  }

  close(): void {
    if (!this.#listener) return;
    this.#listener = undefined;
    if (this.#channel.readyState !== 'open') return this.#connection.close();
    // Closing the connection at once would drop the last message, which is often a goodbye.
    const finish = (): void => {
      clearTimeout(timer);
      this.#connection.close();
    };
    const timer = setTimeout(finish, CLOSE_TIMEOUT_MS);
    this.#channel.addEventListener('close', finish);
    this.#channel.close();
  }

  async #describe(type: 'offer' | 'answer'): Promise<void> {
    const connection = this.#connection;
    const made = await (type === 'offer' ? connection.createOffer() : connection.createAnswer());
    await connection.setLocalDescription(made);
    this.#listener?.sendSignal({ type, sdp: made.sdp ?? '' });
  }

  readonly #fail = (cause: unknown): void =>
    this.#end(new Error(`${MEET}: the data channel failed (${String(cause)})`, { cause }));

  #end(error?: Error): void {
    const listener = this.#listener;
    this.close();
    listener?.end(error);
  }
}
