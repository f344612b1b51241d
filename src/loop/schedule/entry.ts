import type { Subscriber } from 'rxjs';
import type { SiteOwner } from './error-site';
import type { Sortable } from './running-order';

/** Where one timeline puts its tick or frame for its slots. */
export interface TickChannel<T, Owner extends SiteOwner = SiteOwner> {
  readonly owner: Owner;
  /** The tick or frame to dispatch. Undefined if the timeline takes no part in it. */
  value: T | undefined;
  /** How many slots read the channel. With none, no value needs to be made. */
  readers: number;
}

/** One subscription to a slot. */
export interface Entry<T = unknown, Owner extends SiteOwner = SiteOwner> extends Sortable<
  Entry<T, Owner>
> {
  readonly subscriber: Subscriber<T>;
  readonly channel: TickChannel<T, Owner>;
}
