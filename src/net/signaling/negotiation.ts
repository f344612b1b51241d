import { noop } from 'rxjs';
import { errorOf } from '../session';
import { NetError } from '../transport';
import { malformed } from '../wire';
import type { Via } from './meeting-types';
import { PeerLink } from './peer-connection';
import { MEET, type Signal } from './signaling-protocol';

/** How many milliseconds a data channel has to open. `rollback` gives a connection 5,000 in all. */
const PATIENCE = 3000;

/** The guest's end. It offers a data channel, and chooses between that and the relay. */
export class OutgoingLink extends PeerLink {
  #choice: Via | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  start(): void {
    const { mayRelay, timeout } = this.settings;
    const patience = Math.min(PATIENCE, timeout / 2);
    if (mayRelay) this.#timer = setTimeout(() => this.#choose('relay'), patience);
    this.tryChannel(() => this.#choose('direct'))?.offer();
  }

  protected negotiate(signal: Signal): void {
    if (signal.type === 'goodbye') this.end(errorOf(MEET, signal));
    else if (signal.type === 'answer') this.channel?.hear(signal);
    else if (signal.type === 'decline') this.doWithoutChannel(undefined);
    else if (signal.type === 'accept' && this.#choice && !this.via) this.open(this.#choice);
    else throw malformed(`the ${signal.type} message is out of turn`);
  }

  protected doWithoutChannel(cause: unknown): void {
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
    this.say({ type: 'choose', via });
  }
}

/** The host's end. It answers an offer if it can, and takes the guest's choice if it may. */
export class IncomingLink extends PeerLink {
  #wasOffered = false;

  protected negotiate(signal: Signal): void {
    if (signal.type === 'goodbye') this.end(errorOf(MEET, signal));
    else if (signal.type === 'choose' && !this.via) this.#accept(signal.via);
    else if (signal.type === 'offer' && !this.via && !this.#wasOffered) {
      this.#wasOffered = true;
      this.tryChannel(noop)?.hear(signal);
    } else throw malformed(`the ${signal.type} message is out of turn`);
  }

  protected doWithoutChannel(): void {
    this.say({ type: 'decline' });
  }

  #accept(via: Via): void {
    if (via === 'relay') this.dropChannel();
    if (via === 'relay' ? !this.settings.mayRelay : !this.channel) {
      throw new NetError('timeout', 'no data channel has opened, and the host takes no relay');
    }
    this.say({ type: 'accept' });
    this.open(via);
  }
}
