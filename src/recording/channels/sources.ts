import type { Subscriber } from 'rxjs';

const sourceSubscribers = /* @__PURE__ */ new WeakSet<object>();

/** Marks the subscriber with which a recorder listens to the source of a `recorded` stream. */
export function markSourceSubscriber(subscriber: Subscriber<never>): void {
  sourceSubscribers.add(subscriber);
}

/**
 * Whether a subscription is a part of a `recorded` stream's source, however late it is made. No
 * playback makes such a subscription. RxJS links each operator's subscriber to the next one
 * downstream. The links end at a Subject, so the answer is false for anything behind `share`.
 */
export function feedsSource(subscriber: Subscriber<never>): boolean {
  type Link = { readonly destination?: Link | null };
  for (let link = subscriber as unknown as Link | null | undefined; link; link = link.destination) {
    if (sourceSubscribers.has(link)) return true;
  }
  return false;
}
