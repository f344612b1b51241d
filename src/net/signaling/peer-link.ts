import { noop } from 'rxjs';
import { COMPLETED } from '../../internal/emitter';
import { goodbyeToError } from '../session';
import { BaseTransport, NetError } from '../transport';
import { malformed } from '../wire';
import { DataChannel } from './data-channel';
import type { MeetSettings } from './meeting';
import { MEET, type Signal, signals, type Via } from './signaling-protocol';

/** The owner of a link, which forwards the link's signals through the server to the other end. */
export interface LinkOwner {
  forward(signal: Uint8Array): void;
  buffered(): number;
  open(via: Via): void;
  /** Called once, whether or not the link had opened. */
  end(error: unknown): void;
}

/** One end of a connection between a guest and its host: a data channel, or else the relay. */
export abstract class PeerLink {
  readonly transport: BaseTransport;
  /** The route, once both ends have agreed on it. */
  protected via: Via | undefined;
  protected channel: DataChannel | undefined;
  readonly #deadline: ReturnType<typeof setTimeout>;
  #error: unknown;

  constructor(
    protected readonly settings: MeetSettings,
    private readonly owner: LinkOwner,
  ) {
    const { timeout, address } = settings;
    // Even a relayed link is not `reliable`: the server drops messages when a buffer is full.
    this.transport = new BaseTransport({
      address,
      send: (bytes) => {
        if (this.via === 'direct') this.channel?.send(bytes);
        else this.sendSignal({ type: 'data', bytes });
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
  receive(bytes: Uint8Array): void {
    if (this.via === 'direct') return;
    try {
      const signal = signals.read(bytes);
      if (signal.type === 'candidate') this.channel?.receive(signal);
      else if (signal.type === 'data' && this.via) this.transport.deliver(signal.bytes);
      else this.negotiate(signal);
    } catch (error) {
      if (!(error instanceof NetError)) throw error;
      this.refuse(error);
    }
  }

  /** Ends the link, unless it runs over a data channel, which does not need the server. */
  onServerLost(error?: unknown): void {
    if (this.via !== 'direct') this.end(error);
  }

  end(error?: unknown): void {
    this.#error ??= error;
    this.transport.end(error ? { error } : COMPLETED);
  }

  /** Handles a signal of the negotiation. Throws a `NetError` to refuse the other end. */
  protected abstract negotiate(signal: Signal): void;
  /**
   * Called if the data channel fails, or cannot be made, before the two ends have agreed on a
   * route.
   */
  protected abstract onChannelUnavailable(cause: unknown): void;

  protected sendSignal(signal: Signal): void {
    this.owner.forward(signals.write(signal));
  }

  protected refuse({ fault, message }: NetError): void {
    this.sendSignal({ type: 'goodbye', fault, reason: message });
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
      else this.onChannelUnavailable(error);
    };
    const sendSignal = (signal: Signal): void => this.sendSignal(signal);
    const deliver = (bytes: Uint8Array): void => this.transport.deliver(bytes);
    let connection: RTCPeerConnection | undefined;
    try {
      connection = this.settings.createConnection?.();
      if (connection)
        this.channel = new DataChannel(connection, { sendSignal, open, deliver, end });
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

/** How long a data channel has to open. `rollback` gives a connection 5,000 ms in all. */
const CHANNEL_TIMEOUT_MS = 3000;

/**
 * The guest's end of a link. The guest offers a data channel, and chooses between that and the
 * relay.
 */
export class OutgoingLink extends PeerLink {
  #choice: Via | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  start(): void {
    const { mayRelay, timeout } = this.settings;
    const channelTimeoutMs = Math.min(CHANNEL_TIMEOUT_MS, timeout / 2);
    if (mayRelay) this.#timer = setTimeout(() => this.#choose('relay'), channelTimeoutMs);
    this.tryChannel(() => this.#choose('direct'))?.offer();
  }

  protected negotiate(signal: Signal): void {
    if (signal.type === 'goodbye') this.end(goodbyeToError(MEET, signal));
    else if (signal.type === 'answer') this.channel?.receive(signal);
    else if (signal.type === 'decline') this.onChannelUnavailable(undefined);
    else if (signal.type === 'accept' && this.#choice && !this.via) this.open(this.#choice);
    else throw malformed(`the ${signal.type} message is out of turn`);
  }

  protected onChannelUnavailable(cause: unknown): void {
    if (this.settings.mayRelay && this.#choice !== 'direct') return this.#choose('relay');
    this.end(cause ?? new Error(`${MEET}: the host has no data channel for us`));
  }

  protected override dropChannel(): void {
    clearTimeout(this.#timer);
    super.dropChannel();
  }

  #choose(via: Via): void {
    if (this.#choice) return;
    this.#choice = via;
    clearTimeout(this.#timer);
    if (via === 'relay') this.dropChannel();
    this.sendSignal({ type: 'choose', via });
  }
}

/**
 * The host's end of a link. The host answers an offer if it can, and accepts the guest's choice if
 * its settings allow.
 */
export class IncomingLink extends PeerLink {
  #wasOffered = false;

  protected negotiate(signal: Signal): void {
    if (signal.type === 'goodbye') this.end(goodbyeToError(MEET, signal));
    else if (signal.type === 'choose' && !this.via) this.#accept(signal.via);
    else if (signal.type === 'offer' && !this.via && !this.#wasOffered) {
      this.#wasOffered = true;
      this.tryChannel(noop)?.receive(signal);
    } else throw malformed(`the ${signal.type} message is out of turn`);
  }

  protected onChannelUnavailable(): void {
    this.sendSignal({ type: 'decline' });
  }

  #accept(via: Via): void {
    if (via === 'relay') this.dropChannel();
    if (via === 'relay' ? !this.settings.mayRelay : !this.channel) {
      throw new NetError('timeout', 'no data channel has opened, and the host takes no relay');
    }
    this.sendSignal({ type: 'accept' });
    this.open(via);
  }
}
