import {
  from as stockFrom,
  noop,
  Observable,
  type ObservableInput,
  type Observer,
  Subject,
  type Subscriber,
  type Subscription,
} from 'rxjs';

/** Where one subscription, or one piece, keeps its state. */
export interface Cell {
  /** The rules that this cell belongs to. Undefined on a plain loop. */
  readonly host: CellHost | undefined;
  /** Whether a load is rebuilding this cell. What was done on the first subscription is not redone. */
  readonly isRestored: boolean;
  /**
   * Whether this is a client's stand-in for a cell that stays on the server, and so must do
   * nothing.
   */
  readonly isInert: boolean;
  /** Returns the record to change in place, which is saved: `initial`, or its saved successor. */
  keep<State extends object>(initial: State): State;
  /** Saves what `read` gives at each save. Returns the saved data if the cell is being restored. */
  track<Data>(read: () => Data): Data | undefined;
  /** Subscribes to a source, whose cells then belong to this cell and are found again by position. */
  subscribe<T>(source: Observable<T>, observer: Partial<Observer<T>>): Subscription;
  /**
   * Joins a list of listeners. A load postpones `join` until the tree is whole, and then runs every
   * cell's `join` in the original order. Listeners are therefore called in the same order as
   * before.
   */
  inOrder(join: () => void): void;
  /**
   * Runs `body` as the scope of a new branch. A branch's cells are dropped when it ends.
   *
   * @param tag - Plain data from which `reopenBranches` can open the branch again after a load.
   * @returns A function that subscribes to the body's result. Call it once, in the same tick.
   */
  prepareBranch<T>(
    tag: unknown,
    body: () => ObservableInput<T>,
  ): (subscriber: Subscriber<T>) => void;
  /** Calls `open` with the tag of each saved branch. `open` must call `prepareBranch`. */
  reopenBranches(open: (tag: never) => void): void;
}

/** The running rules of one match, as operators and pieces see them. */
export interface CellHost {
  /** Whether the tree is being rebuilt. Nothing is emitted meanwhile. */
  readonly isLoading: boolean;
  /** Whether the code that is running is a scope's own body, which a load runs again. */
  readonly isInScopeBody: boolean;
  /** Gives a subscription its cell and calls `setUp`, unless the subscription had ended when saved. */
  runInCell<T>(kind: string, subscriber: Subscriber<T>, setUp: CellSetUp<T>): void;
  /** Subscribes to a piece's stream in the cell's place among the listeners. */
  listen<T>(cell: Cell, source: Observable<T>, subscriber: Subscriber<T>): void;
  /** Gives a piece a cell in the running scope. */
  createPiece(kind: string): Cell;
  /** Runs a change to a piece as if from a callback. A load skips it, since the piece is as saved. */
  change(action: () => void): void;
  /** Fails the match for a mistake in its rules, which no `catchError` can hide. */
  refuse(message: string): never;
  /** Fails for a use of `what` from the wrong place: across the match's edge, or in a scope's body. */
  refuseUse(what: string, owner: CellHost | undefined): never;
}

export type CellSetUp<T> = (subscriber: Subscriber<T>, cell: Cell) => void;

/** The cell of everything outside a match's rules. */
const PLAIN_CELL: Cell = {
  host: undefined,
  isRestored: false,
  isInert: false,
  keep: (initial) => initial,
  track: () => undefined,
  subscribe: (source, observer) => source.subscribe(observer),
  inOrder: (join) => join(),
  prepareBranch: (_tag, body) => {
    const stream = stockFrom(body());
    return (subscriber) => void stream.subscribe(subscriber);
  },
  reopenBranches: noop,
};

/** Ends each message about a stream that a match cannot save. */
export const IMPORT_HINT =
  "Check that every operator comes from 'tickstream/rules', not from 'rxjs'";

/**
 * A stream whose subscriptions have cells. An operator from `rxjs` makes a plain `Observable` of
 * it.
 */
export class CellStream<T> extends Observable<T> {
  /** Whether this is a `pieceStream`, whose subscribers keep nothing of what it emits. */
  isOfPiece = false;
}

let running: CellHost | undefined;

/** The rules whose code is running, if any. */
export function runningHost(): CellHost | undefined {
  return running;
}

export function runAsHost(host: CellHost, action: () => void): void {
  const outer = running;
  running = host;
  try {
    action();
  } finally {
    running = outer;
  }
}

/** A stream that gives each of its subscriptions a cell. `kind` names the cell in saves and errors. */
export function cellStream<T>(kind: string, setUp: CellSetUp<T>): CellStream<T> {
  return new CellStream((subscriber) =>
    running ? running.runInCell(kind, subscriber, setUp) : setUp(subscriber, PLAIN_CELL),
  );
}

/** The cell for a piece that is being made, such as a bus or a held value. */
export function createPiece(kind: string): Cell {
  return running?.createPiece(kind) ?? PLAIN_CELL;
}

/**
 * One of a piece's streams, which remembers a subscriber's place among the others. After a load,
 * `source` is subscribed anew and whatever it emits at once is dropped. So `source` may keep no
 * state but what it can get back from its piece.
 */
export function pieceStream<T>(
  owner: CellHost | undefined,
  kind: string,
  source: Observable<T>,
): Observable<T> {
  const stream = cellStream<T>(kind, (subscriber, cell) => {
    requireOwner(owner, kind);
    if (owner) owner.listen(cell, source, subscriber);
    else source.subscribe(subscriber);
  });
  stream.isOfPiece = true;
  return stream;
}

/** The stream at the head of a chain of RxJS's own operators. */
export function originOf(stream: Observable<unknown>): Observable<unknown> {
  while (stream.source) stream = stream.source;
  return stream;
}

/** In a match's rules, refuses a stream that comes from a `Subject`. */
export function refuseSubject(stream: Observable<unknown>): void {
  if (running && originOf(stream) instanceof Subject) {
    running.refuse(
      `the rules subscribe to a Subject, whose listeners cannot be saved. Use createBus from 'tickstream'. ${IMPORT_HINT}`,
    );
  }
}

/** Refuses a piece that was made in a match and is used outside it, or the other way round. */
export function requireOwner(owner: CellHost | undefined, what: string): void {
  if (owner !== running) (running ?? owner)!.refuseUse(what, owner);
}

/** As `requireOwner`, for a read or a side effect, which a scope's own body must not make. */
export function requireCallback(owner: CellHost | undefined, what: string): void {
  if (owner !== running || running?.isInScopeBody) (running ?? owner)!.refuseUse(what, owner);
}

/** Changes a piece in a way that a scope's body may ask for, and that a load must not repeat. */
export function changeOnce(owner: CellHost | undefined, what: string, action: () => void): void {
  requireOwner(owner, what);
  if (owner) owner.change(action);
  else action();
}
