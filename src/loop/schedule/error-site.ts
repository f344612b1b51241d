// An error in a system gets one more line at the end of its stack, and is otherwise left as it is:
//
//     TypeError: target is undefined
//         at think (ai.ts:12:9)
//         in "ai" (logic phase) of "world" at tick 412
//
// RxJS catches what a subscriber throws, and reports it from a timeout, when the slot is long over.
// It has no hook for the moment of the throw. So `watchErrors` wraps the one place where it catches.
import { Observable, type Observer } from 'rxjs';

/** A timeline, as an error names it. */
export interface SiteOwner {
  readonly name: string;
  readonly root: { readonly counter: { readonly index: number } };
}

/** Says what is running, such as 'a timer', and on which timeline. */
type Site = () => readonly [what: string, owner: SiteOwner];

/** RxJS's `ConsumerObserver`, which stands between a pipeline and the user's callbacks. */
interface Consumer extends Partial<Observer<unknown>> {
  readonly partialObserver: Partial<Observer<unknown>>;
}

const sitesByError = /* @__PURE__ */ new WeakMap<Error, string>();
let running: Site | undefined;
/** RxJS's own way of giving an error to a subscriber. */
let deliver: Consumer['error'];

/** Sets what is running from now on, and returns what was, for the caller to put back. */
export function enterSite(site: Site | undefined): Site | undefined {
  const outer = running;
  running = site;
  return outer;
}

/** The line that an error's stack has been given, if any. */
export function siteOf(error: Error): string | undefined {
  return sitesByError.get(error);
}

/** From now on, an error that reaches a subscriber while a slot or a timer runs gets its line. */
export function watchErrors(): void {
  if (deliver) return;
  const { destination } = new Observable().subscribe() as unknown as { destination: Consumer };
  const consumer = Object.getPrototypeOf(destination) as Consumer;
  deliver = consumer.error;

  consumer.error = function (error: unknown) {
    // The innermost site comes first, and is the one to keep: a match's system, not the match.
    if (running && error instanceof Error && !sitesByError.has(error)) {
      const [what, { name, root }] = running();
      const line = `in ${what} of "${name}" at tick ${root.counter.index}`;
      sitesByError.set(error, line);
      // Unlike an assignment, this does not throw for a frozen error.
      Reflect.set(error, 'stack', `${error.stack}\n    ${line}`);
    }
    deliver!.call(this, error);
  };
  consumer.next = function (value) {
    try {
      this.partialObserver.next?.(value);
    } catch (error) {
      // RxJS reports an error that has no handler just as it reports one that was thrown.
      consumer.error!.call({ partialObserver: {} }, error);
    }
  };
}
