import { type Observable, Subject, Subscription } from 'rxjs';
import { COMPLETED, type Ending, Lifetime } from '../internal/lifetime';
import { report } from '../internal/report';
import { on, post, type FromWorker, type FromPage } from './offscreen-protocol';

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

  constructor(port: MessagePort) {
    this.#port = port;
    this.running.add(() => port.close());
    this.message$ = this.lifetime.stream((subscriber) => {
      // Not at once, or the first of several subscribers would get them all to itself.
      if (this.#early) queueMicrotask(() => this.#deliverEarly());
      return this.#messages.subscribe((message) => subscriber.next(message));
    });
  }

  /** Starts to receive. All but the user's messages go to `handle`. */
  open<Data extends FromWorker | FromPage>(call: string, handle: (data: Data) => void): void {
    on<{ data: Data }>(this.running, this.#port, 'message', ({ data }) => {
      if (data.type !== 'message') handle(data);
      else if (this.#early) this.#early.push(data.message as Received);
      else this.#messages.next(data.message as Received);
    });
    on(this.running, this.#port, 'messageerror', () => {
      report(new Error(`${call}: a message arrived that this thread cannot read`));
    });
    this.#port.start();
  }

  post(data: FromWorker | FromPage, transfer?: readonly object[]): void {
    if (!this.lifetime.ending) post(this.#port, data, transfer);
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
  end(ending: Ending = COMPLETED): void {
    if (this.lifetime.ending) return;
    this.lifetime.ending = ending;
    this.#deliverEarly();
    this.running.unsubscribe();
    if (!this.lifetime.close() && ending !== COMPLETED) report(ending.error);
  }

  #deliverEarly(): void {
    const early = this.#early ?? [];
    this.#early = undefined;
    for (const message of early) this.#messages.next(message);
  }
}
