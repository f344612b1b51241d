import type { Subscription } from 'rxjs';
import type { Loop } from '../../loop/core';
import type { Detour, NetworkProbe } from '../../net/probe';
import { type Conditions, createLiveRoute } from '../../testing/network';
import { openProbes } from './open-probes';

/** What is added to a link, in each direction. The units are those of a route's `Conditions`. */
export type LinkConditions = Readonly<
  Required<Pick<Conditions, 'latency' | 'jitter' | 'loss' | 'bandwidth'>>
>;

export const NORMAL_LINK: LinkConditions = { latency: 0, jitter: 0, loss: 0, bandwidth: Infinity };

const conditioners = /* @__PURE__ */ new WeakMap<Loop, LinkConditioner>();

/** Returns the loop's conditioner. A connection has room for one detour, so overlays share it. */
export function linkConditionerOf(loop: Loop): LinkConditioner {
  let conditioner = conditioners.get(loop);
  if (!conditioner) conditioners.set(loop, (conditioner = new LinkConditioner(loop)));
  return conditioner;
}

/**
 * Worsens every connection of a loop's online matches, including later connections and matches.
 * While the link is normal, the conditioner is not in the messages' way and holds nothing.
 */
export class LinkConditioner {
  #conditions = NORMAL_LINK;
  #diversion: Diversion | undefined;

  constructor(private readonly loop: Loop) {}

  get conditions(): LinkConditions {
    return this.#conditions;
  }

  set(changes: Partial<LinkConditions>): void {
    const next = { ...this.#conditions, ...changes };
    const names = Object.keys(NORMAL_LINK) as (keyof LinkConditions)[];
    if (names.every((name) => next[name] === NORMAL_LINK[name])) return this.reset();
    (this.#diversion ??= new Diversion(this.loop)).route.set(next);
    this.#conditions = next;
  }

  /** Breaks the open connections once. The matches then reconnect as they would after any break. */
  cut(): void {
    const diversion = this.#diversion ?? new Diversion(this.loop);
    diversion.route.cut();
    if (diversion !== this.#diversion) diversion.end();
  }

  reset(): void {
    const diversion = this.#diversion;
    this.#conditions = NORMAL_LINK;
    this.#diversion = undefined;
    diversion?.end();
  }
}

/** Sends the connections of a loop's matches along one route, until `end`. */
class Diversion {
  readonly #live = createLiveRoute();
  readonly route = this.#live.route;
  readonly #subscription: Subscription;
  #probes: readonly NetworkProbe[] = [];

  constructor(loop: Loop) {
    const detour: Detour = (transport) => this.route.degrade(transport);
    this.#subscription = openProbes(loop).subscribe((probes) => {
      this.#probes = probes;
      for (const probe of probes) probe.reroute(detour);
    });
  }

  /** Delivers the messages that are on their way, so that none is lost or overtaken, and leaves. */
  end(): void {
    this.#live.flush();
    this.#subscription.unsubscribe();
    for (const probe of this.#probes) probe.reroute(undefined);
  }
}
