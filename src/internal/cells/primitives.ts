// The two shapes of operator that keep their state in a cell. Neither has any code for loading: an
// operator says what its state is and how each subscription is made, and a load does the same
// again.
import {
  type Observable,
  type ObservableInput,
  type OperatorFunction,
  type Subscriber,
  Subscription,
} from 'rxjs';
import { cellStream } from './cell';
import { OperatorSubscriber, type SourceObserver } from './operator-subscriber';

/** An operator with one source, and a record of plain data that its observer changes in place. */
export function linear<In, Out, State extends object>(
  kind: string,
  create: () => State,
  observe: (state: State, subscriber: Subscriber<Out>) => SourceObserver<In>,
): OperatorFunction<In, Out> {
  return (source) =>
    cellStream(kind, (subscriber, cell) => {
      cell.subscribe(
        source,
        new OperatorSubscriber(subscriber, observe(cell.keep(create()), subscriber)),
      );
    });
}

/** One sort of subscription that a `branching` stream makes, such as `mergeMap`'s inner ones. */
export interface Branches<Args extends unknown[]> {
  /** The branches that are open, oldest first, with the arguments that opened each. */
  readonly live: ReadonlyMap<Subscription, Args>;
  /** Subscribes once more. The arguments are saved for as long as the branch is open. */
  open(this: void, ...args: Args): void;
  /** `open` in two steps: this runs the branch's scope, and the result subscribes. */
  prepare(...args: Args): () => void;
  close(): void;
  /** Closes the branches whose arguments pass a test. */
  closeWhere(test: (...args: Args) => boolean): void;
}

/** What a branch saves. An early branch is one that was opened on subscription. */
type BranchTag = [sort: number, args: unknown[], isEarly: boolean];

/** Declares a sort of branch: the stream that it subscribes to, and what it does with that stream. */
export type DeclareBranches = <Args extends unknown[], T>(
  source: (...args: Args) => ObservableInput<T>,
  observer?: SourceObserver<T> | ((...args: Args) => SourceObserver<T>),
) => Branches<Args>;

/**
 * A stream that subscribes to others as it goes. `define` declares the sorts of branch, and returns
 * what to do on subscription. A load skips that, and opens the branches that were open instead.
 */
export function branching<Out, State extends object>(
  kind: string,
  create: () => State,
  define: (state: State, subscriber: Subscriber<Out>, branches: DeclareBranches) => () => void,
): Observable<Out> {
  return cellStream(kind, (subscriber, cell) => {
    const openers: ((...args: never) => void)[] = [];
    let isEarly = true;
    // RxJS tears down in the order of adding: early branches, then a `finalize` downstream, then
    // later branches. A load opens them all late, so this keeps the place of the early ones.
    const earlyPlace = cell.isRestored ? new Subscription() : undefined;
    subscriber.add(earlyPlace);

    const declare: DeclareBranches = (source, observer = {}) => {
      type Args = Parameters<typeof source>;
      const sort = openers.length;
      const live = new Map<Subscription, Args>();
      const prepare = (...args: Args): (() => void) => {
        const tag: BranchTag = [sort, args, isEarly];
        const subscribe = cell.prepareBranch(tag, () => source(...args));
        return () => {
          const branch = new OperatorSubscriber(
            subscriber,
            typeof observer === 'function' ? observer(...args) : observer,
          );
          if (isEarly) earlyPlace?.add(branch);
          live.set(branch, args);
          branch.add(() => live.delete(branch));
          subscribe(branch);
        };
      };
      const open = (...args: Args): void => prepare(...args)();
      const closeWhere = (test: (...args: Args) => boolean): void => {
        for (const [branch, args] of Array.from(live)) if (test(...args)) branch.unsubscribe();
      };
      openers.push(open);
      return { live, open, prepare, close: () => closeWhere(() => true), closeWhere };
    };

    const start = define(cell.keep(create()), subscriber, declare);
    if (cell.isRestored) {
      cell.reopenBranches(([sort, args, wasEarly]: BranchTag) => {
        isEarly = wasEarly;
        openers[sort]!(...(args as never));
        isEarly = false;
      });
    } else start();
    isEarly = false;
  });
}

/** The `create` of an operator that needs no record. */
export function noState(): object {
  return {};
}

/**
 * The kind of an operator that has a list of streams, such as `merge(3)`. A load opens only the
 * saved branches, so without the count it would miss that the code has gained a stream.
 */
export function countedKind(operator: string, streams: readonly unknown[]): string {
  return `${operator}(${streams.length})`;
}
