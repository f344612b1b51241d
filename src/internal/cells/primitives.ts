// The two shapes of operator that keep their state in a cell. Neither has any code for loading: an
// operator says what its state is and how each subscription is made, and a load does the same again.
import type { Observable, Subscriber, Subscription, OperatorFunction, ObservableInput } from 'rxjs';
import { OperatorSubscriber, type SourceObserver } from '../emitter';
import { cellStream } from './cell';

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
  open(...args: Args): void;
  close(): void;
}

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
    const declare: DeclareBranches = (source, observer = {}) => {
      type Args = Parameters<typeof source>;
      const sort = openers.length;
      const live = new Map<Subscription, Args>();
      const open = (...args: Args): void => {
        const branch = new OperatorSubscriber(
          subscriber,
          typeof observer === 'function' ? observer(...args) : observer,
        );
        live.set(branch, args);
        branch.add(() => live.delete(branch));
        cell.openBranch([sort, args], () => source(...args), branch);
      };
      const close = (): void => Array.from(live.keys()).forEach((branch) => branch.unsubscribe());
      openers.push(open);
      return { live, open, close };
    };

    const start = define(cell.keep(create()), subscriber, declare);
    if (cell.isRestored)
      cell.reopenBranches(([sort, args]: [number, never]) => openers[sort]!(...args));
    else start();
  });
}

/** The `create` of an operator that needs no record. */
export function noState(): object {
  return {};
}
