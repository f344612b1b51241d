import { concat, defer, type Observable, Subscription, throwError } from 'rxjs';
import {
  type CloseReason,
  COMPLETED,
  Emitter,
  Lifetime,
  reportUnhandledError,
} from '../../internal/emitter';
import { listenUntilClosed, type PageMessage, post, type WorkerMessage } from './protocol';

/** The most messages that are kept for the first subscriber of `message$`. */
const MAX_BACKLOG_MESSAGES = 100_000;

/** One end of the port between a page and its worker, and the user's messages on it. */
export class Link<Received> {
  readonly lifetime = new Lifetime();
  /** The listeners and other resources that are released when the link ends. */
  readonly resources = new Subscription();
  readonly message$: Observable<Received>;
  readonly #port: MessagePort;
  readonly #messages = new Emitter<Received>();
  /** The messages that arrived before `message$` had a subscriber. */
  #backlog: Received[] | undefined = [];
  /** Set once too many messages have waited. `message$` then has only this error to give. */
  #overflowError: Error | undefined;

  constructor(port: MessagePort) {
    this.#port = port;
    this.resources.add(() => port.close());
    const live$ = this.lifetime.stream<Received>((subscriber) => {
      // Delivery is deferred, or the first of several subscribers would get the whole backlog
      // alone.
      if (this.#backlog) queueMicrotask(() => this.#flushBacklog());
      this.#messages.add(subscriber);
    });
    this.message$ = defer(() => {
      if (this.#overflowError) return throwError(() => this.#overflowError);
      // The other side may have sent its messages and closed before `message$` had a subscriber.
      return this.lifetime.closeReason ? concat(this.#takeBacklog(), live$) : live$;
    });
  }

  /** Starts to receive. All but the user's messages go to `handle`. */
  open<Data extends WorkerMessage | PageMessage>(call: string, handle: (data: Data) => void): void {
    listenUntilClosed<{ data: Data }>(this.resources, this.#port, 'message', ({ data }) => {
      if (data.type !== 'message') handle(data);
      else if (this.#backlog) this.#addToBacklog(call, data.message as Received);
      else this.#messages.emit(data.message as Received);
    });
    listenUntilClosed(this.resources, this.#port, 'messageerror', () => {
      reportUnhandledError(new Error(`${call}: a message arrived that this thread cannot read`));
    });
    this.#port.start();
  }

  post(data: WorkerMessage | PageMessage, transfer?: readonly object[]): void {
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

  /** Ends the link. An error that no subscriber receives is reported as uncaught. */
  end(reason: CloseReason = COMPLETED): void {
    this.lifetime.end(reason, () => {
      this.#flushBacklog();
      this.resources.unsubscribe();
    });
  }

  /** Nobody is subscribed to take the error of an overflow, so it is reported as uncaught. */
  #addToBacklog(call: string, message: Received): void {
    if (this.#backlog!.push(message) <= MAX_BACKLOG_MESSAGES) return;
    this.#backlog = undefined;
    this.#overflowError = new RangeError(
      `${call}: more than ${MAX_BACKLOG_MESSAGES} messages are waiting for message$ to have a subscriber; subscribe to it, or stop sending them`,
    );
    reportUnhandledError(this.#overflowError);
  }

  #flushBacklog(): void {
    if (!this.#messages.observed) return;
    for (const message of this.#takeBacklog()) this.#messages.emit(message);
  }

  #takeBacklog(): Received[] {
    const backlog = this.#backlog ?? [];
    this.#backlog = undefined;
    return backlog;
  }
}
