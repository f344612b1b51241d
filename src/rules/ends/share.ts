import {
  type MonoTypeOperatorFunction,
  noop,
  Observable,
  type ObservableInput,
  share as stockShare,
  type ShareConfig,
  Subscriber,
  type Subscription,
} from 'rxjs';
import {
  type Cell,
  createPiece,
  OperatorSubscriber,
  pieceStream,
  runningHost,
} from '../../internal/cells';
import { type CloseReason, Emitter, reportUnhandledError } from '../../internal/emitter';
import { requireKnownOptions } from '../../internal/validate';

const RESETS = ['resetOnError', 'resetOnComplete', 'resetOnRefCountZero'] as const;

/** A reason to reset: the option that says whether and when, and that option's arguments. */
type ResetCause = [option: (typeof RESETS)[number], ...args: unknown[]];

/**
 * RxJS's `share`, for rules: runs the source once for all subscribers. The source's state belongs
 * to the scope that applied `share`, and ends with that scope. A match refuses a `connector`, which
 * is a `Subject`.
 *
 *     source              -1--2--3-
 *     a subscriber        -1--2--3-
 *     a late subscriber      -2--3-
 */
export function share<T>(settings: ShareConfig<T> = {}): MonoTypeOperatorFunction<T> {
  requireKnownOptions('share', settings, ['connector', ...RESETS]);
  return (source) => {
    if (settings.connector) {
      runningHost()?.refuse(
        "share: a connector's Subject cannot be saved. To keep the latest value, use hold",
      );
      return source.pipe(stockShare(settings));
    }
    const cell = createPiece('share');
    const shared = new SharedSource(cell, source, settings);
    return pieceStream(cell.host, 'shared', new Observable((subscriber) => shared.add(subscriber)));
  };
}

/** One source and its subscribers. Each run of the source lasts until a reset. */
class SharedSource<T> {
  readonly #cell: Cell;
  readonly #source: Observable<T>;
  readonly #settings: ShareConfig<T>;
  /** How the present run ended, for the subscribers that come before the reset. */
  readonly #state: { end: CloseReason | null };
  /** The subscribers of the present run. A reset leaves them behind. */
  #audience = new Emitter<T>();
  #subscriberCount = 0;
  #connection: Subscription | undefined;
  #pendingReset: Subscription | undefined;

  constructor(cell: Cell, source: Observable<T>, settings: ShareConfig<T>) {
    this.#cell = cell;
    this.#source = source;
    this.#settings = settings;
    this.#state = cell.keep({ end: null });
    if (cell.isRestored)
      cell.reopenBranches((cause: ResetCause | null) =>
        cause ? this.#requestReset(cause) : this.#connect(),
      );
  }

  add(subscriber: Subscriber<T>): void {
    const { end } = this.#state;
    this.#subscriberCount++;
    if (!end) this.#cancelReset();
    subscriber.add(() => {
      if (!--this.#subscriberCount && !this.#state.end) this.#requestReset(['resetOnRefCountZero']);
    });
    if (end) return close(subscriber, end);
    this.#audience.add(subscriber);
    if (!this.#connection && this.#subscriberCount) this.#connect();
  }

  #connect(): void {
    const audience = this.#audience;
    const finish = (end: CloseReason, cause: ResetCause): void => {
      this.#state.end = end;
      this.#cancelReset();
      this.#requestReset(cause);
      audience.forEach((subscriber) => close(subscriber, end));
    };
    const connection = new OperatorSubscriber<T>(new Subscriber(), {
      next: (value) => audience.emit(value),
      error: (error) => finish({ error }, ['resetOnError', error]),
      complete: () => finish({}, ['resetOnComplete']),
    });
    this.#connection = connection;
    this.#cell.prepareBranch(null, () => this.#source)(connection);
  }

  #requestReset(cause: ResetCause): void {
    const [option, ...args] = cause;
    const when = (this.#settings[option] ?? true) as
      | boolean
      | ((...args: unknown[]) => ObservableInput<unknown>);
    const reset = (): void => {
      const connection = this.#connection;
      this.#cancelReset();
      this.#audience = new Emitter();
      this.#connection = undefined;
      this.#state.end = null;
      if (option === 'resetOnRefCountZero') connection?.unsubscribe();
    };
    if (when === true) reset();
    if (typeof when !== 'function') return;
    const notifier = new OperatorSubscriber(new Subscriber(), {
      next: reset,
      error: reportUnhandledError,
      complete: noop,
    });
    this.#pendingReset = notifier;
    this.#cell.prepareBranch(cause, () => when(...args))(notifier);
  }

  #cancelReset(): void {
    this.#pendingReset?.unsubscribe();
    this.#pendingReset = undefined;
  }
}

function close(subscriber: Subscriber<never>, end: CloseReason): void {
  if ('error' in end) subscriber.error(end.error);
  else subscriber.complete();
}
