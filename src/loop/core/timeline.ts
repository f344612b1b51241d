import {
  distinctUntilChanged,
  Observable,
  type Subscriber,
  type Subscription,
  type TeardownLogic,
} from 'rxjs';
import { requireOwner } from '../../internal/cells';
import { type CloseReason, COMPLETED, Emitter, StreamSet } from '../../internal/emitter';
import { EffectStack, RunningEffect, type TimeEffect } from '../../time/effects';
import { FrameCounter, type RenderFrame, type Tick } from '../../time/frames';
import { TickScheduler, type Work } from '../../time/scheduler';
import type { ResolvedSlot, Schedule, TickChannel } from '../schedule';
import { afterCancellation, Disposal, type DisposalStage } from './disposal';
import type { TickGroup, TickMember } from './tick-group';
import type { Timeline } from './time-source';

/**
 * A node in the tree of timelines: its time, its speed, its timers and its streams. The loop and
 * real time are the two roots. Users hold a handle to a node, and never the node itself. Parts that
 * few timelines need are made on first use.
 */
export class TimelineNode implements TickMember<TimelineNode> {
  declare readonly name: string;
  declare readonly group: TickGroup<TimelineNode>;
  /** Undefined in a match's rules, which have no frames. */
  declare readonly frameSchedule: Schedule<RenderFrame> | undefined;
  declare readonly parent: TimelineNode | undefined;
  declare readonly root: TimelineNode;
  readonly lifetime = new StreamSet();
  readonly disposal = new Disposal(this.lifetime);
  /** Describes the latest tick. */
  readonly counter = new FrameCounter();
  /** Describes the latest frame. */
  readonly frameCounter = new FrameCounter();
  readonly tickChannel: TickChannel<Tick, TimelineNode> = {
    owner: this,
    value: undefined,
    readers: 0,
  };
  /** Whether this timeline took part in its group's latest tick. */
  ticked = false;
  /** Time that has passed, and that no frame has covered yet. */
  unrenderedTime = 0;
  timers: TickScheduler | undefined;
  /**
   * The timers of `timerAt`, by instant. A weak map would make each load's dropped timelines slow
   * to collect.
   */
  sharedTimers: Map<number, unknown> | undefined;
  /** The object that users hold for a child timeline. */
  handle: Timeline | undefined;
  pauseReasons: Set<string> | undefined;

  readonly #frameChannel: TickChannel<RenderFrame> = { owner: this, value: undefined, readers: 0 };
  readonly #children = new Map<string, TimelineNode>();
  /** The children as `subtree` last sorted them, followed by newer ones. */
  #sortedChildren: TimelineNode[] = [];
  protected ownScale = 1;
  protected effectStack: EffectStack | undefined;
  #rates: Emitter<number> | undefined;

  constructor(
    name: string,
    group: TickGroup<TimelineNode>,
    frameSchedule: Schedule<RenderFrame> | undefined,
    parent?: TimelineNode,
  ) {
    this.name = name;
    this.group = group;
    this.frameSchedule = frameSchedule;
    this.parent = parent;
    this.root = parent?.root ?? this;
    this.lifetime.closeReason = parent?.lifetime.closeReason;
  }

  // The tree

  get children(): TimelineNode[] {
    return [...this.#children.values()];
  }

  /**
   * The child of that name, which is made if there is none.
   *
   * @param made - The node to take as a new child, if that is to be of a subclass.
   */
  child(name: string, made?: TimelineNode): TimelineNode {
    let child = this.#children.get(name);
    if (child) return child;
    child = made ?? this.createChild(name);
    if (!this.lifetime.closeReason) {
      this.#children.set(name, child);
      // A stopped loop never calls `subtree`, which is what drops the disposed children.
      if (this.#sortedChildren.push(child) > 2 * this.#children.size) this.subtree();
    }
    this.group.members = undefined;
    return child;
  }

  /** `child`, as a user asks for it. */
  lookUp(name: string): TimelineNode {
    return this.child(name);
  }

  protected createChild(name: string): TimelineNode {
    return new TimelineNode(name, this.group, this.frameSchedule, this);
  }

  /** This timeline and all those below it: parents first, and siblings by name. */
  subtree(): TimelineNode[] {
    const found: TimelineNode[] = [];
    for (let stack: TimelineNode[] = [this], node; (node = stack.pop());) {
      found.push(node);
      // The stack needs the last name first. Only new children are out of order, so this is a
      // merge.
      node.#sortedChildren = node.#sortedChildren
        .filter((child) => !child.lifetime.closeReason)
        .sort((a, b) => (a.name < b.name ? 1 : -1));
      for (const child of node.#sortedChildren) stack.push(child);
    }
    return found;
  }

  // Streams and timers

  /** A stream that `connect` feeds until this timeline is disposed. */
  stream<T>(kind: string, connect: (subscriber: Subscriber<T>) => TeardownLogic): Observable<T> {
    return this.expose(kind, this.lifetime.stream(connect));
  }

  /** @param kind - The name of the slot's cell, in a match's saves and errors. */
  ticks(slot: ResolvedSlot, kind = slot.call): Observable<Tick> {
    return this.stream(kind, (subscriber) =>
      this.group.schedule.add(slot, this.tickChannel, subscriber),
    );
  }

  frames(slot: ResolvedSlot): Observable<RenderFrame> {
    return this.stream(slot.call, (subscriber) =>
      this.frameSchedule!.add(slot, this.#frameChannel, subscriber),
    );
  }

  /** One of this timeline's streams as users get it. A match's rules may not subscribe to a loop's. */
  protected expose<T>(kind: string, source: Observable<T>): Observable<T> {
    return new Observable((subscriber) => {
      requireOwner(undefined, kind);
      source.subscribe(subscriber);
    });
  }

  rates(): Observable<number> {
    const rates = this.lifetime.stream<number>((subscriber) => this.watchRate(subscriber));
    return this.expose('rate$', rates.pipe(distinctUntilChanged()));
  }

  protected watchRate(subscriber: Subscriber<number>): void {
    (this.#rates ??= new Emitter()).add(subscriber);
    this.group.notifications.run(() => subscriber.next(this.rate));
  }

  /** Emits once, at a stage of this timeline's disposal. */
  disposals(stage: DisposalStage): Observable<void> {
    return this.expose('disposed$', this.disposal.at(stage));
  }

  get scheduler(): TickScheduler {
    this.timers ??= new TickScheduler(this, this.group);
    if (this.lifetime.closeReason) this.timers.close();
    return this.timers;
  }

  /** What `scheduler.schedule` does for a user. */
  schedule<T>(work: Work<T>, delay?: number, state?: T): Subscription {
    return this.scheduler.schedule(work, delay, state);
  }

  // Speed

  get scale(): number {
    return this.ownScale;
  }

  set scale(scale: number) {
    if (scale !== this.ownScale) this.group.suspended?.finish();
    this.ownScale = scale;
    this.#speedChanged();
  }

  get paused(): boolean {
    return !!this.pauseReasons?.size;
  }

  get rate(): number {
    let rate = this.#ownRate();
    for (let node = this.parent; node; node = node.parent) rate *= node.#ownRate();
    return rate;
  }

  setPaused(reason: string, isPaused: boolean): void {
    this.group.suspended?.beforePause(this, reason, isPaused);
    const wasPaused = this.paused;
    if (isPaused) (this.pauseReasons ??= new Set()).add(reason);
    else this.pauseReasons?.delete(reason);
    if (this.paused !== wasPaused) this.group.pauseChanges.emit(this);
    this.#speedChanged(reason);
  }

  #speedChanged(pauseReason?: string): void {
    this.group.observers.notify('speedChanged', this, pauseReason);
    this.announceRates();
  }

  warp(effect: TimeEffect): Observable<number> {
    return this.stream('warp', (subscriber) => this.runEffect(effect, subscriber));
  }

  /**
   * Runs an effect for as long as `subscriber` is open. No cell keeps the effect, so it is never
   * saved.
   */
  runEffect(effect: TimeEffect, subscriber: Subscriber<number>): void {
    const running = new RunningEffect(() => this.announceRates());
    subscriber.add((this.effectStack ??= new EffectStack()).add(running));
    running.start(effect, subscriber, this.group.notifications);
  }

  /** Runs the effects for one of the parent's deltas, and returns this timeline's share of it. */
  scaleDelta(delta: number, timestamp: number): number {
    return delta * this.ownScale * (this.effectStack?.advance(delta, timestamp) ?? 1);
  }

  #ownRate(): number {
    return this.paused ? 0 : this.ownScale * (this.effectStack?.factor ?? 1);
  }

  /** Tells `rate$`, here and below, that the rate may have changed. */
  protected announceRates(): void {
    this.group.notifications.run(() => {
      for (const node of this.subtree()) node.#rates?.emit(node.rate);
    });
  }

  // Advancing

  /** Enters the group's tick. A child takes its share of its parent's delta, or sits the tick out. */
  advanceTick(): void {
    const { parent } = this;
    if (parent) {
      this.ticked = false;
      if (!parent.ticked || this.paused) return;
      const { delta, timestamp } = parent.counter;
      this.unrenderedTime += this.counter.add(this.scaleDelta(delta, timestamp), timestamp).delta;
    }
    this.ticked = true;
    this.timers?.prepare();
  }

  /**
   * Makes the next frame. A child's frame time is that of the picture, `alpha` of the way through
   * the latest tick. So what moves by frames' deltas keeps in step with what is interpolated.
   */
  advanceFrame(alpha: number, timestamp: number): void {
    const channel = this.#frameChannel;
    let aheadOfPicture = 0;
    if (this.parent) {
      if (!this.ticked) alpha = 1;
      aheadOfPicture = Math.min(this.unrenderedTime, (1 - alpha) * this.counter.delta);
    }
    this.frameCounter.add(this.unrenderedTime - aheadOfPicture, timestamp);
    this.unrenderedTime = aheadOfPicture;
    channel.value = channel.readers ? this.frameCounter.renderFrame(alpha) : undefined;
  }

  /**
   * Ends these timelines and all those below them, in the stages that disposal.ts describes. For an
   * error, returns whether any stream was open to hear of it.
   */
  static end(roots: readonly TimelineNode[], reason: CloseReason): boolean {
    for (const root of roots) root.group.suspended?.finish();
    const nodes = roots.flatMap((root) => (root.lifetime.closeReason ? [] : root.subtree()));
    // Users' handlers run last, so they find every timeline gone and its name free.
    for (const node of nodes) {
      node.lifetime.closeReason = reason;
      if (node.parent) node.parent.#children.delete(node.name);
      node.group.members = undefined;
      node.tickChannel.value = node.#frameChannel.value = undefined;
    }
    for (const node of nodes) node.timers?.close();

    let wasHeard = false;
    const disposals = nodes.map((node) => node.disposal);
    const closeStreams = (): void =>
      nodes.forEach((node) => (wasHeard = node.lifetime.closeStreams() || wasHeard));
    // An error goes first, or a `takeUntil` would hide it.
    if (reason !== COMPLETED) closeStreams();
    Disposal.reach('cancel', disposals);
    // A `disposed$` handler may have started this disposal, and the other handlers have yet to run.
    afterCancellation(() => {
      if (reason === COMPLETED) closeStreams();
      Disposal.reach('release', disposals);
    });
    return wasHeard;
  }
}

/** Whether a pause, on this timeline or on one above it, keeps it from ticking. */
export function isHalted(timeline: TimelineNode): boolean {
  for (let node: TimelineNode | undefined = timeline; node; node = node.parent) {
    if (node.paused) return true;
  }
  return false;
}
