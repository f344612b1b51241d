import { distinctUntilChanged, type Observable } from 'rxjs';
import {
  type Audience,
  COMPLETED,
  type CloseReason,
  join,
  Lifetime,
  forEachOrReport,
} from '../../internal/emitter';
import { fail, requireString } from '../../internal/validate';
import { FrameCounter, type RenderFrame, type Tick } from '../../time/frames';
import { TickScheduler } from '../../time/scheduler';
import {
  FRAME_PHASES,
  type FramePhase,
  type TickChannel,
  readSlot,
  requireKnownSlot,
  type Slot,
  TICK_PHASES,
  type TickPhase,
} from '../schedule';
import { afterCancellation, Disposal } from './disposal';
import type { TickGroup } from './tick-group';
import type { TimelineNode } from './timeline-node';
import type { TimeSource } from './types';

/**
 * A `TimeSource` as the loop sees it: its place in a family, its counters and its streams. Real
 * time is a bare one. What few timelines need is made on first use.
 */
export class TimeNode implements TimeSource {
  readonly name: string;
  readonly group: TickGroup;
  readonly parent: TimeNode | undefined;
  readonly lifetime = new Lifetime();
  readonly disposal = new Disposal(this.lifetime);
  /** The latest tick. */
  readonly counter = new FrameCounter();
  /** The latest frame. */
  readonly frameCounter = new FrameCounter();
  readonly outlet: TickChannel<Tick, TimeNode> = { owner: this, value: undefined, readers: 0 };
  /** Whether it took part in its family's latest tick. */
  ticked = false;
  /** Time that has passed, and that frames have not covered yet. */
  unrenderedTime = 0;
  timers: TickScheduler | undefined;

  readonly tick$ = this.ticks({});
  readonly frame$ = this.frames({});
  readonly rate$ = this.lifetime
    .stream<number>((subscriber) => {
      join((this.#rateWatchers ??= new Set()), subscriber);
      this.group.commons.news.run(() => subscriber.next(this.rate));
    })
    .pipe(distinctUntilChanged());
  readonly disposed$ = this.disposal.at('cancel');

  readonly #frameOutlet: TickChannel<RenderFrame> = { owner: this, value: undefined, readers: 0 };
  readonly #children = new Map<string, TimelineNode>();
  /** The children as `subtree` last sorted them, then newcomers. */
  #sorted: TimeNode[] = [];
  #rateWatchers: Audience<number> | undefined;

  constructor(name: string, family: TickGroup, parent?: TimeNode) {
    this.name = name;
    this.group = family;
    this.parent = parent;
    this.lifetime.closeReason = parent?.lifetime.closeReason;
  }

  get time(): number {
    return this.counter.time;
  }

  get rate(): number {
    let rate = this.speed();
    for (let node = this.parent; node; node = node.parent) rate *= node.speed();
    return rate;
  }

  get scheduler(): TickScheduler {
    this.timers ??= new TickScheduler(this, this.group);
    if (this.lifetime.closeReason) this.timers.close();
    return this.timers;
  }

  get children(): TimelineNode[] {
    return [...this.#children.values()];
  }

  /** @param call - The operator that wants the slot, and has checked its own options. It names the slot by default. */
  ticks(slot: Slot<TickPhase>, call?: string, phase: TickPhase = 'logic'): Observable<Tick> {
    if (!call) requireKnownSlot('ticks', slot);
    const place = readSlot(call ?? 'ticks', slot, TICK_PHASES, { phase, name: call });
    return this.lifetime.stream((subscriber) => {
      this.group.ticks.add(place, this.outlet, subscriber);
    });
  }

  /** @param call - As for `ticks`. */
  frames(
    slot: Slot<FramePhase>,
    call?: string,
    phase: FramePhase = 'update',
  ): Observable<RenderFrame> {
    if (!call) requireKnownSlot('frames', slot);
    const place = readSlot(call ?? 'frames', slot, FRAME_PHASES, { phase, name: call });
    return this.lifetime.stream((subscriber) => {
      this.group.commons.frames.add(place, this.#frameOutlet, subscriber);
    });
  }

  timeline(name: string): TimelineNode {
    requireString('timeline', 'name', name);
    let child = this.#children.get(name);
    if (!child) {
      child = this.group.commons.child(name, this);
      if (!this.lifetime.closeReason) {
        this.#children.set(name, child);
        // A stopped loop never sweeps out the disposed.
        if (this.#sorted.push(child) > 2 * this.#children.size) this.subtree();
      }
      this.group.nodes = undefined;
    }
    return child;
  }

  /** Its own share of `rate`. */
  speed(): number {
    return 1;
  }

  /** Itself and everyone below, parents first and siblings by name. */
  subtree(): TimeNode[] {
    const found: TimeNode[] = [];
    for (let stack: TimeNode[] = [this], node; (node = stack.pop());) {
      found.push(node);
      // Last name first, for the stack. All but newcomers are in order, so this is a merge.
      node.#sorted = node.#sorted
        .filter((child) => !child.lifetime.closeReason)
        .sort((a, b) => (a.name < b.name ? 1 : -1));
      for (const child of node.#sorted) stack.push(child);
    }
    return found;
  }

  /** Enters the family's tick. */
  follow(): void {
    this.ticked = true;
    this.timers?.prepare();
  }

  /**
   * Makes the next frame. A child's frames follow what is drawn, `alpha` of the way through its
   * latest tick, so that whatever moves by their deltas keeps in step with what is interpolated.
   */
  draw(alpha: number, timestamp: number): void {
    const outlet = this.#frameOutlet;
    let ahead = 0;
    if (this.parent) {
      if (!this.ticked) alpha = 1;
      ahead = Math.min(this.unrenderedTime, (1 - alpha) * this.counter.delta);
    }
    this.frameCounter.add(this.unrenderedTime - ahead, timestamp);
    this.unrenderedTime = ahead;
    outlet.value = outlet.readers ? this.frameCounter.renderFrame(alpha) : undefined;
  }

  /** Tells `rate$`, here and below, that the rate may have changed. */
  protected announce(): void {
    this.group.commons.news.run(() => {
      for (const node of this.subtree()) {
        const rate = node.#rateWatchers && node.rate;
        forEachOrReport(node.#rateWatchers, (watcher) => watcher.next(rate!));
      }
    });
  }

  /**
   * Ends these roots and everything below them, in the stages of a disposal. For an error, it
   * tells whether any stream was open to hear of it.
   */
  static end(roots: readonly TimeNode[], ending: CloseReason): boolean {
    const nodes = roots.flatMap((root) => (root.lifetime.closeReason ? [] : root.subtree()));
    // Users' handlers run last, and find every timeline gone and its name free.
    for (const node of nodes) {
      node.lifetime.closeReason = ending;
      if (node.parent) node.parent.#children.delete(node.name);
      node.group.nodes = undefined;
      node.outlet.value = node.#frameOutlet.value = undefined;
    }
    for (const node of nodes) node.timers?.close();

    let heard = false;
    const disposals = nodes.map(({ disposal }) => disposal);
    const closeStreams = (): void =>
      nodes.forEach((node) => (heard = node.lifetime.close() || heard));
    // An error goes first, or a `takeUntil` would hide it.
    if (ending !== COMPLETED) closeStreams();
    Disposal.reach('cancel', disposals);
    // This disposal may come from a guard of another one, whose later guards have yet to run.
    afterCancellation(() => {
      if (ending === COMPLETED) closeStreams();
      Disposal.reach('release', disposals);
    });
    return heard;
  }
}

/**
 * Emits at the very end of a time source's disposal. The library's bindings wait for this and not
 * for `disposed$`, so that their streams complete only after every `takeUntil` has had its turn.
 */
export function afterDisposal(time: TimeSource): Observable<void> {
  return requireTimeSource('afterDisposal', time).disposal.at('release');
}

/** Checks an argument that should be a loop, a timeline or real time, and opens it up. */
export function requireTimeSource(call: string, time: TimeSource): TimeNode {
  if (!(time instanceof TimeNode)) fail(call, 'time', 'a loop or a timeline', time);
  return time;
}
