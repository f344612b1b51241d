import { concat, defer, type Observable, Subject, Subscription, throwError } from 'rxjs';
import {
  COMPLETED,
  type CloseReason,
  Lifetime,
  reportUnhandledError,
} from '../../internal/emitter';
import { type FromPage, type FromWorker, on, post } from './protocol';

/** The most messages that are kept for the first subscriber of `message$`. */
const MAX_WAITING_MESSAGES = 100_000;

/** One end of the port between a page and its worker, and the user's messages on it. */
export class Link<Received> {
  readonly lifetime = new Lifetime();
  /** What stops when the link ends. */
  readonly running = new Subscription();
  readonly message$: Observable<Received>;
  readonly #port: MessagePort;
  readonly #messages = new Subject<Received>();
  /** The messages that came before anyone listened. */
  #early: Received[] | undefined = [];
  /** Set once too many messages have waited. `message$` then has only this error to give. */
  #overflow: Error | undefined;

  constructor(port: MessagePort) {
    this.#port = port;
    this.running.add(() => port.close());
    const live$ = this.lifetime.stream<Received>((subscriber) => {
      // Not at once, or the first of several subscribers would get them all to itself.
      if (this.#early) queueMicrotask(() => this.#deliverEarly());
      return this.#messages.subscribe((message) => subscriber.next(message));
    });
    this.message$ = defer(() => {
      if (this.#overflow) return throwError(() => this.#overflow);
      // The other side may have said all it had to say, and left, before anyone listened.
      return this.lifetime.closeReason ? concat(this.#takeEarly(), live$) : live$;
    });
  }

  /** Starts to receive. All but the user's messages go to `handle`. */
  open<Data extends FromWorker | FromPage>(call: string, handle: (data: Data) => void): void {
    on<{ data: Data }>(this.running, this.#port, 'message', ({ data }) => {
      if (data.type !== 'message') handle(data);
      else if (this.#early) this.#keep(call, data.message as Received);
      else this.#messages.next(data.message as Received);
    });
    on(this.running, this.#port, 'messageerror', () => {
      reportUnhandledError(new Error(`${call}: a message arrived that this thread cannot read`));
    });
    this.#port.start();
  }

  post(data: FromWorker | FromPage, transfer?: readonly object[]): void {
    if (!this.lifetime.closeReason) post(this.#port, data, transfer);
  }

  readonly send = (message: unknown, transfer?: readonly object[]): void => {
    try {
      this.post({ type: 'message', message }, transfer);
    } catch (cause) {
      const why = (cause as Error).message;
      throw new TypeError(`send: the message cannot go to another thread (${why})`, { cause });
    }
  };

  /** An error that no stream takes is reported as uncaught. */
  end(ending: CloseReason = COMPLETED): void {
    this.lifetime.end(ending, () => {
      this.#deliverEarly();
      this.running.unsubscribe();
    });
  }

  /** Nobody is subscribed to take the error of an overflow, so it is reported as uncaught. */
  #keep(call: string, message: Received): void {
    if (this.#early!.push(message) <= MAX_WAITING_MESSAGES) return;
    this.#early = undefined;
    this.#overflow = new RangeError(
      `${call}: more than ${MAX_WAITING_MESSAGES} messages are waiting for message$ to have a subscriber; subscribe to it, or stop sending them`,
    );
    reportUnhandledError(this.#overflow);
  }

  #deliverEarly(): void {
    if (!this.#messages.observed) return;
    for (const message of this.#takeEarly()) this.#messages.next(message);
  }

  #takeEarly(): Received[] {
    const early = this.#early ?? [];
    this.#early = undefined;
    return early;
  }
}
