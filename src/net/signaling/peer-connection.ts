import { COMPLETED } from '../../internal/emitter';
import { NetError, BaseTransport } from '../transport';
import { DataChannel } from './data-channel';
import type { MeetSettings } from './meeting-options';
import type { Via } from './meeting-types';
import { MEET, type Signal, signals } from './signaling-protocol';

/** Whoever keeps a link, and is its way through the server to the other end. */
export interface LinkOwner {
  pass(signal: Uint8Array): void;
  buffered(): number;
  open(via: Via): void;
  /** Called once, whether it had opened or not. */
  end(error: unknown): void;
}

/** One end of a connection between a guest and its host: a data channel, or else the relay. */
export abstract class PeerLink {
  readonly transport: BaseTransport;
  /** Set once both ends have agreed. */
  protected via: Via | undefined;
  protected channel: DataChannel | undefined;
  readonly #deadline: ReturnType<typeof setTimeout>;
  #error: unknown;

  constructor(
    protected readonly settings: MeetSettings,
    private readonly owner: LinkOwner,
  ) {
    const { timeout, address } = settings;
    // It is not `reliable` even when relayed: the server drops what a full buffer has no room for.
    this.transport = new BaseTransport({
      address,
      send: (bytes) => {
        if (this.via === 'direct') this.channel?.send(bytes);
        else this.say({ type: 'data', bytes });
      },
      buffered: () => this.channel?.buffered ?? owner.buffered(),
      close: () => {
        clearTimeout(this.#deadline);
        this.dropChannel();
        owner.end(this.#error);
      },
    });
    this.#deadline = setTimeout(() => {
      this.end(new Error(`${MEET}: no connection was made in ${timeout} ms`));
    }, timeout);
  }

  /** Takes a signal from the other end. */
  hear(bytes: Uint8Array): void {
    if (this.via === 'direct') return;
    try {
      const signal = signals.read(bytes);
      if (signal.type === 'candidate') this.channel?.hear(signal);
      else if (signal.type === 'data' && this.via) this.transport.deliver(signal.bytes);
      else this.negotiate(signal);
    } catch (error) {
      if (!(error instanceof NetError)) throw error;
      this.refuse(error);
    }
  }

  /** The way through the server has gone. An open data channel has no need of it. */
  loseServer(error?: unknown): void {
    if (this.via !== 'direct') this.end(error);
  }

  end(error?: unknown): void {
    this.#error ??= error;
    this.transport.end(error ? { error } : COMPLETED);
  }

  /** Throws a `NetError` to refuse the other end. */
  protected abstract negotiate(signal: Signal): void;
  /** The data channel has come to nothing before the two ends agreed on it. */
  protected abstract doWithoutChannel(cause: unknown): void;

  protected say(signal: Signal): void {
    this.owner.pass(signals.write(signal));
  }

  protected refuse({ fault, message }: NetError): void {
    this.say({ type: 'goodbye', fault, reason: message });
    this.end(new NetError(fault, `${MEET}: from the other peer, ${message}`));
  }

  protected open(via: Via): void {
    clearTimeout(this.#deadline);
    this.via = via;
    this.owner.open(via);
  }

  protected tryChannel(open: () => void): DataChannel | undefined {
    const end = (error?: unknown): void => {
      this.dropChannel();
      if (this.via) this.end(error);
      else this.doWithoutChannel(error);
    };
    const say = (signal: Signal): void => this.say(signal);
    const deliver = (bytes: Uint8Array): void => this.transport.deliver(bytes);
    let connection: RTCPeerConnection | undefined;
    try {
      connection = this.settings.createConnection?.();
      if (connection) this.channel = new DataChannel(connection, { say, open, deliver, end });
      else end();
    } catch (error) {
      // A browser whose user has turned WebRTC off may keep the class, and throw.
      connection?.close();
      end(error);
    }
    return this.channel;
  }

  protected dropChannel(): void {
    this.channel?.close();
    this.channel = undefined;
  }
}
