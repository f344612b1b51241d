import { Observable, type SchedulerLike, take } from 'rxjs';
import { Cell } from '../internal/cell';
import { fail, requireString } from '../internal/check';
import { type Ending, Lifetime } from '../internal/lifetime';
import { report } from '../internal/report';
import { SubscriberList } from '../internal/subscriber-list';
import type { RenderFrame, Tick } from '../time';
import { FrameCounter } from '../time/frame-counter';
import { TickScheduler } from '../time/tick-scheduler';
import type { Family } from './family';
import {
  FRAME_PHASES,
  type FramePhase,
  readSlot,
  type Slot,
  TICK_PHASES,
  type TickPhase,
} from './slot';
import { Siblings } from './siblings';
import type { Outlet } from './slot-order';
import type { TimelineNode } from './timeline-node';
import type { TimeSource } from './types';

/**
 * A `TimeSource` as the loop sees it: its place in a family, its counters and its streams. Real
 * time is a bare one. Streams and timers are made on first use, which keeps a timeline cheap.
 */
export class TimeNode implements TimeSource {
  readonly name: string;
  readonly family: Family;
  readonly parent: TimeNode | undefined;
  readonly lifetime = new Lifetime();
  /** The latest tick. */
  readonly counter = new FrameCounter();
  /** Whether it took part in its family's latest tick. */
  ticked = false;

  readonly #frames = new FrameCounter();
  readonly #tickOutlet: Outlet<Tick> = { value: undefined, readers: 0 };
  readonly #frameOutlet: Outlet<RenderFrame> = { value: undefined, readers: 0 };
  #children: Siblings<TimelineNode> | undefined;
  #scheduler: TickScheduler | undefined;
  #rates: Cell<number> | undefined;
  #announcedRate = NaN;
  #mourners: SubscriberList<void> | undefined;
  #tick$: Observable<Tick> | undefined;
  #frame$: Observable<RenderFrame> | undefined;
  #rate$: Observable<number> | undefined;
  #disposed$: Observable<void> | undefined;

  constructor(name: string, family: Family, parent?: TimeNode) {
    this.name = name;
    this.family = family;
    this.parent = parent;
    this.lifetime.ending = parent?.lifetime.ending;
  }

  get time(): number {
    return this.counter.time;
  }

  get rate(): number {
    let rate = this.speed;
    for (let node = this.parent; node; node = node.parent) rate *= node.speed;
    return rate;
  }

  /** Its own share of `rate`. */
  get speed(): number {
    return 1;
  }

  get rate$(): Observable<number> {
    return (this.#rate$ ??= this.lifetime.stream((subscriber) => {
      (this.#rates ??= new Cell((this.#announcedRate = this.rate))).add(subscriber);
    }));
  }

  get tick$(): Observable<Tick> {
    return (this.#tick$ ??= this.ticks({}));
  }

  get frame$(): Observable<RenderFrame> {
    return (this.#frame$ ??= this.frames({}));
  }

  get disposed$(): Observable<void> {
    return (this.#disposed$ ??= new Observable<void>((subscriber) => {
      if (this.lifetime.ending) subscriber.next();
      else (this.#mourners ??= new SubscriberList()).add(subscriber);
    }).pipe(take(1)));
  }

  get scheduler(): SchedulerLike {
    this.#scheduler ??= new TickScheduler(this.counter, this.family);
    if (this.lifetime.ending) this.#scheduler.close();
    return this.#scheduler;
  }

  get children(): TimelineNode[] {
    return [...(this.#children?.byName.values() ?? [])];
  }

  ticks(slot: Slot<TickPhase>, call = 'ticks', phase: TickPhase = 'logic'): Observable<Tick> {
    const place = readSlot(call, slot, TICK_PHASES, phase);
    return this.lifetime.stream((subscriber) => {
      this.family.ticks.add(place, this.#tickOutlet, subscriber);
    });
  }

  frames(
    slot: Slot<FramePhase>,
    call = 'frames',
    phase: FramePhase = 'update',
  ): Observable<RenderFrame> {
    const place = readSlot(call, slot, FRAME_PHASES, phase);
    return this.lifetime.stream((subscriber) => {
      this.family.commons.frames.add(place, this.#frameOutlet, subscriber);
    });
  }

  timeline(name: string): TimelineNode {
    requireString('timeline', 'name', name);
    let child = this.#children?.byName.get(name);
    if (!child) {
      child = this.family.commons.createChild(name, this);
      if (!this.lifetime.ending) (this.#children ??= new Siblings()).add(child);
      this.family.descendants = undefined;
    }
    return child;
  }

  /** Everyone below, parents first and siblings by name. */
  descendants(): TimelineNode[] {
    const found: TimelineNode[] = [];
    const stack = [...(this.#children?.lastNameFirst() ?? [])];
    for (let node; (node = stack.pop());) {
      found.push(node);
      for (const child of node.#children?.lastNameFirst() ?? []) stack.push(child);
    }
    return found;
  }

  beginTick(): void {
    this.ticked = true;
    this.#scheduler?.prepare();
  }

  fireTimers(): void {
    if (this.ticked) this.#scheduler?.fire();
  }

  offerTick(): void {
    const outlet = this.#tickOutlet;
    outlet.value = this.ticked && outlet.readers ? this.counter.frame() : undefined;
  }

  offerFrame(delta: number, alpha: number, timestamp: number): void {
    const outlet = this.#frameOutlet;
    this.#frames.add(delta, timestamp);
    outlet.value = outlet.readers ? this.#frames.renderFrame(alpha) : undefined;
  }

  /** Tells `rate$`, here and below, of any change. */
  protected announceRates(): void {
    for (const node of [this, ...this.descendants()]) {
      if (!node.#rates || node.lifetime.ending) continue;
      const { rate } = node;
      if (rate !== node.#announcedRate) node.#rates.set((node.#announcedRate = rate));
    }
  }

  /** Ends these roots and everything below them. */
  static end(roots: readonly TimeNode[], ending: Ending): void {
    const nodes = roots.flatMap((root) =>
      root.lifetime.ending ? [] : [root, ...root.descendants()],
    );
    // Users' handlers run last, and find every timeline gone and its name free.
    for (const node of nodes) {
      node.lifetime.ending = ending;
      if (node.parent) node.parent.#children?.delete(node.name);
      node.family.descendants = undefined;
    }
    let heard = !nodes.length;
    for (const node of nodes) {
      node.#scheduler?.close();
      if (node.lifetime.close()) heard = true;
    }
    for (const node of nodes) node.#mourners?.emit();
    if (ending.failed && !heard) report(ending.error);
  }
}

/** Checks an argument that should be a loop, a timeline or real time, and opens it up. */
export function requireTimeSource(call: string, time: TimeSource): TimeNode {
  if (!(time instanceof TimeNode)) fail(call, 'time', 'a loop or one of its timelines', time);
  return time;
}
