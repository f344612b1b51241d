import {
  filter as stockFilter,
  from as stockFrom,
  isObservable,
  NEVER,
  type Observable,
  type ObservableInput,
  type Observer,
  type Subscriber,
  Subscription,
} from 'rxjs';
import {
  type Cell,
  type CellHost,
  type CellSetUp,
  CellStream,
  IMPORT_HINT,
  OperatorSubscriber,
  originOf,
  refuseSubject,
  runningHost,
} from '../../internal/cells';
import { isPlainObject } from '../../internal/data';
import { describe } from '../../internal/validate';
import {
  BRANCH,
  type CellList,
  dataAt,
  endOf,
  ENTRIES_PER_CELL,
  hasEnded,
  isWithheld,
  kindAt,
  systemAt,
} from './cell-list';
import { loadValue, saveFields, saveValue, UnsavableValue } from './cell-values';

/** Saved rules that the code cannot rebuild, because the code has changed or the data is damaged. */
export class MisfitError extends Error {
  constructor(system: string, detail: string) {
    super(`the saved rules do not fit the code of ${system}: ${detail}`);
  }
}

/**
 * A stream that subscribes to itself nests deeper with each round. This limit comes before the call
 * stack's, which differs between engines.
 */
const MAX_TREE_DEPTH = 2000;

/** Where a load has found a cell in its list, and where that cell's next child will be. */
interface SavedPlace {
  readonly list: CellList;
  readonly at: number;
  nextChild: number;
}

/** The cells of one match. The tree knows which cell is subscribing, and hands out the next one. */
export class CellTree implements CellHost {
  isLoading = false;
  isInScopeBody = false;
  /** Counts the subscriptions to pieces, which gives each its place among a piece's listeners. */
  nextOrder = 0;
  /** The first mistake or unhandled error. The match fails with it at the end of the tick. */
  failure: { readonly error: unknown } | undefined;
  /** Whether pieces are made with their first values and subscribe to nothing. See `runInert`. */
  #isInert = false;
  /** The cell whose subscriptions are being made. Undefined in a user's callback. */
  #parent: TreeCell | undefined;
  /**
   * The branches with an object to keep that have been opened since `hasUnsavableBranch` last
   * looked.
   */
  readonly newBranches = new Set<TreeCell>();
  /** During a load: the cells so far, the branches to open, and the listeners to add at the end. */
  #restored: TreeCell[] = [];
  #postponed: (() => void)[] = [];
  #joins: { readonly order: number; readonly join: () => void }[] = [];

  /** Whether `cell` is subscribing, and no cell below it has taken over. */
  isSubscribing(cell: TreeCell): boolean {
    return this.#parent === cell;
  }

  /** Runs one of the definition's functions as a root scope, from its saved cells if there are any. */
  openRoot(kind: string, body: () => ObservableInput<unknown> | void, saved?: CellList): TreeCell {
    const root = new TreeCell(this, kind, new Subscription(), saved && placeOf(saved, 0));
    if (saved) this.#restored.push(root);
    root.savedLength = saved?.length ?? 0;
    const input = root.runScope(() => body() ?? NEVER, kind);
    if (!isObservable(input))
      this.refuse(
        `${kind}: the result must be one Observable, got ${describe(input)}. Combine streams with merge`,
      );
    root.subscribeScope(input, { error: (error: unknown) => this.fail(error) });
    return root;
  }

  /** Runs `build`, in which roots are opened from their saved cells, and then connects what it made. */
  load(build: () => void): void {
    this.isLoading = true;
    build();
    for (const open of this.#postponed) open();
    for (const cell of this.#restored) cell.requireAllRebuilt();
    for (const { join } of this.#joins.sort((a, b) => a.order - b.order)) join();
    [this.#restored, this.#postponed, this.#joins] = [[], [], []];
    this.isLoading = false;
  }

  /**
   * Runs a scope whose cells a client was not sent, so that its pieces exist but nothing in it
   * runs.
   */
  runInert(body: () => void): void {
    this.#isInert = true;
    this.openRoot('shared', body);
    this.#isInert = false;
  }

  /**
   * Whether a new branch that is still open keeps what cannot be saved. This is asked after each
   * tick, since the state is copied for the next, and a later save could not tell a part of the old
   * one.
   */
  hasUnsavableBranch(isOfState: (object: object) => boolean): boolean {
    try {
      for (const { data } of this.newBranches) saveValue(data, isOfState);
      return false;
    } catch (error) {
      if (error instanceof UnsavableValue) return true;
      throw error;
    } finally {
      this.newBranches.clear();
    }
  }

  runInCell<T>(kind: string, subscriber: Subscriber<T>, setUp: CellSetUp<T>): void {
    const cell = this.#adopt(kind, subscriber);
    if (!cell.wasEnded && !cell.isInert)
      this.within(undefined, false, () => setUp(subscriber, cell));
    // A subscription that had ended when it was saved stays silent, and is saved as ended again.
    else cell.wasEnded = true;
  }

  listen<T>(cell: Cell, source: Observable<T>, subscriber: Subscriber<T>): void {
    // The listener is made before a load postpones the join, to keep its place in the teardown.
    const listener = new OperatorSubscriber<T>(subscriber, {
      next: (value) => this.isLoading || subscriber.next(value),
    });
    cell.inOrder(() => source.subscribe(listener));
  }

  createPiece(kind: string): TreeCell {
    const cell = this.#adopt(kind, new Subscription());
    cell.subscription.add(() => cell.endChildren());
    return cell;
  }

  change(action: () => void): void {
    if (!this.isLoading) this.within(undefined, false, action);
  }

  /** Runs `action` with `parent` as the owner of the cells that it makes. */
  within<T>(parent: TreeCell | undefined, isBody: boolean, action: () => T): T {
    const outer = this.#parent;
    const wasInBody = this.isInScopeBody;
    this.#parent = parent;
    this.isInScopeBody = isBody;
    try {
      return action();
    } finally {
      this.#parent = outer;
      this.isInScopeBody = wasInBody;
    }
  }

  /**
   * Makes a cell for `parent` to append. During a load, the cell must match the next one that was
   * saved.
   */
  createChild(parent: TreeCell, kind: string, subscription: Subscription): TreeCell {
    const saved = parent.takeSavedChild(kind);
    const isLeftOut = !!saved && isWithheld(saved.list, saved.at);
    const cell = new TreeCell(this, kind, subscription, isLeftOut ? undefined : saved);
    cell.depth = parent.depth + 1;
    if (cell.depth > MAX_TREE_DEPTH) {
      this.refuse(
        `${kind}: the rules' streams are nested over ${MAX_TREE_DEPTH} deep. A stream that subscribes to itself grows with each round: use repeat`,
      );
    }
    if (cell.isRestored) this.#restored.push(cell);
    cell.isInert = isLeftOut || parent.isInert || this.#isInert;
    return cell;
  }

  /**
   * Waits with a branch until the scopes around it have finished, since it may use their last
   * lines.
   */
  postpone(open: () => void): void {
    this.#postponed.push(open);
  }

  joinLater(order: number, join: () => void): void {
    this.#joins.push({ order, join });
  }

  fail(error: unknown): void {
    this.failure ??= { error };
  }

  refuse(message: string): never {
    return this.throwFailure(new Error(message));
  }

  throwFailure(error: Error): never {
    this.fail(error);
    throw error;
  }

  refuseUse(what: string, owner: CellHost | undefined): never {
    if (runningHost() !== this) {
      throw new Error(
        `${what}: this belongs to a match's rules, and only they may use it. Read the match's state$ or event$ instead. If the rules made this call, then a Subject, a promise or a timer from outside the match set it off`,
      );
    }
    return this.refuse(
      owner === this
        ? `${what}: the body of a scope runs again on each load, so it cannot read or change the game. Do that in map or tap`
        : `${what}: this was made outside the match, so it cannot be saved. Make it in rules, seatRules or shared` +
            (owner
              ? '. If the rules did make it, then a Subject or a variable outside them has kept it over a load'
              : ''),
    );
  }

  #adopt(kind: string, subscription: Subscription): TreeCell {
    const parent = this.#parent;
    if (parent) return parent.append(this.createChild(parent, kind, subscription));
    return this.refuse(
      `${kind}: this was made or subscribed in a callback, where a load cannot do it again. ` +
        `Do it in the rules' body, or in a projection such as mergeMap's. ${IMPORT_HINT}`,
    );
  }
}

/** A cell in a match's tree: of a subscription, a piece, a branch or a root scope. */
export class TreeCell implements Cell {
  readonly host: CellTree;
  readonly kind: string;
  /** The cell ends when this closes. A branch gets it once its scope has run. */
  subscription: Subscription;
  depth = 0;
  /** For a root: the length of the list that it was last saved as. */
  savedLength = 0;
  /**
   * The children are a linked list in the order of their making, which is quicker to build and to
   * walk than a set. A branch leaves when it ends, and any other child stays.
   */
  firstChild: TreeCell | undefined;
  nextSibling: TreeCell | undefined;
  #lastChild: TreeCell | undefined;
  #previousSibling: TreeCell | undefined;
  #childCount = 0;
  /** Whether the cell had ended when it was saved. */
  wasEnded: boolean;
  isInert = false;
  #data: unknown;
  #read: (() => unknown) | undefined;
  /** Whether `data` can never change, as a branch's tag of primitives cannot. */
  #isConstant = false;
  /** The saved form of constant data, which every save shares. A load hands it on. */
  savedConstant: unknown;
  /** Whether `data` is a plain object that is changed in place, so that a save need not ask again. */
  #isRecord = false;
  /** Set until the load that restores this cell has finished. */
  #saved: SavedPlace | undefined;

  constructor(
    host: CellTree,
    kind: string,
    subscription: Subscription,
    saved: SavedPlace | undefined,
  ) {
    this.host = host;
    this.kind = kind;
    this.subscription = subscription;
    this.#saved = saved;
    this.wasEnded = !!saved && hasEnded(saved.list, saved.at);
  }

  get isRestored(): boolean {
    return !!this.#saved;
  }

  get children(): TreeCell[] {
    const children: TreeCell[] = [];
    for (let child = this.firstChild; child; child = child.nextSibling) children.push(child);
    return children;
  }

  append(child: TreeCell): TreeCell {
    child.#previousSibling = this.#lastChild;
    if (this.#lastChild) this.#lastChild.nextSibling = child;
    else this.firstChild = child;
    this.#childCount++;
    return (this.#lastChild = child);
  }

  /** What a save writes for this cell. */
  get data(): unknown {
    return this.#read ? this.#read() : (this.#data ?? null);
  }

  /** `data` in its saved form. */
  save(isOfState: (object: object) => boolean): unknown {
    if (this.#read) return saveValue(this.#read(), isOfState);
    const data = this.#data ?? null;
    if (this.#isConstant) return (this.savedConstant ??= saveValue(data, isOfState));
    return this.#isRecord ? saveFields(data as object, isOfState, 0) : saveValue(data, isOfState);
  }

  keep<State extends object>(initial: State): State {
    this.#data = this.#saved ? this.#savedData() : initial;
    this.#isRecord = isPlainObject(this.#data);
    return this.#data as State;
  }

  track<Data>(read: () => Data): Data | undefined {
    this.#read = read;
    return this.#saved && (this.#savedData() as Data);
  }

  subscribe<T>(source: Observable<T>, observer: Partial<Observer<T>>): Subscription {
    // Most sources are the library's own, which need no watching.
    if (source instanceof CellStream)
      return this.host.within(this, false, () => source.subscribe(observer));

    refuseSubject(source);
    const { host } = this;
    const count = this.#childCount;
    let hasEmitted = false;
    const isInTurn = (): boolean => {
      hasEmitted ||= host.isSubscribing(this);
      if (runningHost() === host && !host.isLoading) return true;
      const when = host.isLoading ? 'during a load' : "outside the match's ticks";
      host.fail(new Error(this.#describeSource(`a stream that emitted ${when}`)));
      return false;
    };
    const watched = source.pipe(stockFilter(isInTurn));
    const subscription = host.within(this, false, () => watched.subscribe(observer));
    if (subscription.closed) return subscription;
    if (this.#childCount === count && originOf(source) !== NEVER)
      host.refuse(this.#describeSource('a stream from outside the match, which cannot be saved'));
    if (hasEmitted)
      host.refuse(
        this.#describeSource(
          "a stream that would emit again on each load, as RxJS's startWith does",
        ),
      );
    return subscription;
  }

  inOrder(join: () => void): void {
    this.#isConstant = true;
    if (this.#saved) return this.host.joinLater((this.#data = this.#savedData()) as number, join);
    this.#data = this.host.nextOrder++;
    join();
  }

  prepareBranch<T>(
    tag: unknown,
    body: () => ObservableInput<T>,
  ): (subscriber: Subscriber<T>) => void {
    const branch = this.host.createChild(this, BRANCH, Subscription.EMPTY);
    branch.#data = tag;
    branch.#isConstant = !holdsObject(tag);
    if (branch.#isConstant && branch.#saved)
      branch.savedConstant = dataAt(branch.#saved.list, branch.#saved.at);
    const input = branch.runScope(body, this.kind);
    return (subscriber) => {
      branch.subscription = subscriber;
      if (this.subscription.closed) subscriber.unsubscribe();
      // Branches are saved in the order of subscription, and the scope may set off another one first.
      this.append(branch);
      const needsCheck = !branch.isRestored && !branch.#isConstant;
      if (needsCheck) this.host.newBranches.add(branch);
      subscriber.add(() => {
        this.#remove(branch);
        if (needsCheck) this.host.newBranches.delete(branch);
      });
      branch.subscribeScope(input, subscriber);
    };
  }

  reopenBranches(open: (tag: never) => void): void {
    const saved = this.#saved!;
    const { list, at } = saved;
    this.host.postpone(() => {
      for (
        let branch = at + ENTRIES_PER_CELL;
        branch < endOf(list, at);
        branch = endOf(list, branch)
      ) {
        try {
          open(loadValue(dataAt(list, branch)) as never);
        } catch (cause) {
          throw (
            this.host.failure?.error ??
            new MisfitError(systemAt(list, at), `${this.kind} failed: ${String(cause)}`)
          );
        }
      }
    });
  }

  /** Runs `body` as this cell's scope. What it makes ends with the cell, or at once if it throws. */
  runScope<T>(body: () => ObservableInput<T>, call: string): ObservableInput<T> {
    try {
      const input = this.host.within(this, true, body);
      if (isObservable(input) || Symbol.iterator in Object(input)) return input;
      return this.host.refuse(
        `${call}: the stream must be an Observable or an array, got ${describe(input)}. A promise cannot be saved: use timer`,
      );
    } catch (error) {
      this.endChildren();
      throw error;
    }
  }

  /** Subscribes to what this cell's scope returned. */
  subscribeScope<T>(input: ObservableInput<T>, observer: Partial<Observer<T>>): void {
    try {
      if (isObservable(input))
        this.subscription.add(this.subscribe(input as Observable<T>, observer));
      else if (!this.isRestored)
        this.host.within(undefined, false, () => stockFrom(input).subscribe(observer));
    } finally {
      this.subscription.add(() => this.endChildren());
    }
  }

  endChildren(): void {
    for (const child of this.children) child.subscription.unsubscribe();
  }

  /** During a load, finds the saved cell for this cell's next child. */
  takeSavedChild(kind: string): SavedPlace | undefined {
    if (!this.#saved) return undefined;
    const { list, at, nextChild } = this.#saved;
    const isLeft = nextChild < endOf(list, at);
    if (!isLeft || kindAt(list, nextChild) !== kind) {
      const found = isLeft ? kindAt(list, nextChild) : 'nothing';
      this.host.throwFailure(
        new MisfitError(
          systemAt(list, isLeft ? nextChild : at),
          `the code has ${kind} where the save has ${found}`,
        ),
      );
    }
    this.#saved.nextChild = endOf(list, nextChild);
    return placeOf(list, nextChild);
  }

  /** Ends this cell's part in a load. Throws if the code has left out a saved child that was live. */
  requireAllRebuilt(): void {
    const { list, at, nextChild } = this.#saved!;
    this.#saved = undefined;
    for (let child = nextChild; child < endOf(list, at); child = endOf(list, child)) {
      if (hasEnded(list, child)) {
        // The cell stays in later saves, or their checksums would depend on this load.
        this.append(new TreeCell(this.host, kindAt(list, child), Subscription.EMPTY, undefined));
        continue;
      }
      this.host.throwFailure(
        new MisfitError(
          systemAt(list, child),
          `the code has nothing where the save has ${kindAt(list, child)}`,
        ),
      );
    }
  }

  #remove(child: TreeCell): void {
    const previous = child.#previousSibling;
    const next = child.nextSibling;
    if (previous) previous.nextSibling = next;
    else this.firstChild = next;
    if (next) next.#previousSibling = previous;
    else this.#lastChild = previous;
    child.#previousSibling = child.nextSibling = undefined;
    this.#childCount--;
  }

  #savedData(): unknown {
    return loadValue(dataAt(this.#saved!.list, this.#saved!.at));
  }

  #describeSource(what: string): string {
    const listener = this.kind === BRANCH ? 'an operator' : this.kind;
    return `${listener} subscribes to ${what}. ${IMPORT_HINT}`;
  }
}

/**
 * Whether a branch's tag, a list that may have lists of arguments in it, holds more than
 * primitives.
 */
function holdsObject(tag: unknown): boolean {
  if (!Array.isArray(tag)) return false;
  for (const part of tag)
    if (Array.isArray(part) ? part.some(isObject) : isObject(part)) return true;
  return false;
}

function isObject(value: unknown): boolean {
  return typeof value === 'function' || (typeof value === 'object' && value !== null);
}

function placeOf(list: CellList, at: number): SavedPlace {
  return { list, at, nextChild: at + ENTRIES_PER_CELL };
}
