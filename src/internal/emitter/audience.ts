import type { Subscriber } from 'rxjs';
import { tryOrReport } from './report';

/** The subscribers of something that happens now and then. Hot paths use `SubscriberList`. */
export type Audience<T> = Set<Subscriber<T>>;

/** Lists a subscriber until it closes. */
export function join<T>(audience: Audience<T>, subscriber: Subscriber<T>): void {
  audience.add(subscriber);
  subscriber.add(() => audience.delete(subscriber));
}

/** Calls `notify` for those who are listed now. What one throws does not stop the others. */
export function forEachOrReport<T>(audience: Iterable<T> = [], notify: (member: T) => void): void {
  const members = [...audience];
  for (const member of members) tryOrReport(() => notify(member));
}
