import type { Subscription } from 'rxjs';
import type { Audience, ReentrancyQueue } from '../../internal/emitter';
import type { RenderFrame, Tick } from '../../time/frames';
import { TickProgress } from '../../time/scheduler';
import { type LoopObservers, slotEnded, Schedule, slotStarted, TICK_PHASES } from '../schedule';
import type { TickHolds } from './tick-holds';
import type { TimeNode } from './timeline';
import type { TimelineNode } from './timeline-node';

/** What a loop's two families, game time and real time, have in common. */
export interface Commons {
  readonly frames: Schedule<RenderFrame>;
  /** What `rate$` and `warp` emit: kept in order, and held back while time is moving. */
  readonly news: ReentrancyQueue;
  readonly observers: LoopObservers;
  readonly holds: TickHolds;
  child(name: string, parent: TimeNode): TimelineNode;
  /** The subscription to the clock: a new one for each `start`. */
  clock?: Subscription;
  /** For `onTick`: the clock's latest reading. */
  now: number;
  /** For `onTick`: the clock's next reading will be written here. */
  next?: { value: number };
  /** For `onTick`: whether ticks come from `advance` at present, and have no instant of their own. */
  forced?: boolean;
}

const NO_NODES: readonly TimeNode[] = [];

/** A root and the timelines below it. They tick together, in one order. */
export class TickGroup extends TickProgress {
  readonly commons: Commons;
  readonly ticks: Schedule<Tick, TimeNode>;
  /** Whether a tick's timers are running. */
  firing = false;
  /** The root and everyone below it, in the order of `subtree`. Unset when that changes. */
  nodes: TimeNode[] | undefined;
  /** Told at once of each timeline whose `paused` changes. */
  readonly pauseWatchers: Audience<TimelineNode> = new Set();
  /** The timeline whose timers are running. */
  #firingNode: TimeNode | undefined;
  /** `nodes` as they were when the tick under way began. */
  #ticked: readonly TimeNode[] = NO_NODES;

  constructor(commons: Commons) {
    super();
    this.commons = commons;
    this.ticks = new Schedule(TICK_PHASES, commons.observers);
  }

  /** In a tick, the timeline whose timer or slot is running. */
  get runningNode(): TimeNode | undefined {
    return this.#firingNode ?? this.ticks.runningNode;
  }

  /** Runs the tick that `root` has just counted. */
  tick(root: TimeNode): void {
    const nodes = (this.nodes ??= root.subtree());
    const { length } = nodes;
    const { news, observers } = this.commons;
    const { ofSlots } = observers;
    const isObserved = ofSlots.length > 0 && nodes.some((node) => node.timers);
    if (isObserved) observers.notify(ofSlots, slotStarted, 'timers', 'timers');
    // All time moves before any user's code runs, so what that changes waits for the next tick.
    this.timersPending = news.busy = true;
    for (let i = 0; i < length; i++) nodes[i]!.follow();
    news.finish();

    this.ticking = this.firing = this.hasDueTimers = true;
    this.#ticked = nodes;
    this.fireDueTimers();
    this.firing = this.timersPending = false;
    if (isObserved) observers.notify(ofSlots, slotEnded);

    for (let i = 0; i < length; i++) {
      const { counter, outlet, ticked } = nodes[i]!;
      outlet.value = ticked && outlet.readers ? counter.frame() : undefined;
    }
    this.ticks.dispatch();
    this.ticking = false;
    this.#ticked = NO_NODES;
  }

  /** Fires the timers that the tick under way has reached, and those that these start in turn. */
  fireDueTimers(): void {
    const nodes = this.#ticked;
    while (this.hasDueTimers) {
      this.hasDueTimers = false;
      for (let i = 0; i < nodes.length; i++) {
        const node = nodes[i]!;
        if (!node.ticked || !node.timers) continue;
        this.#firingNode = node;
        node.timers.fire();
      }
    }
    this.#firingNode = undefined;
  }

  /** Makes everyone's next frame. The loop dispatches both families' frames together. */
  draw(root: TimeNode, alpha: number, timestamp: number): void {
    const nodes = (this.nodes ??= root.subtree());
    for (let i = 0; i < nodes.length; i++) nodes[i]!.draw(alpha, timestamp);
  }
}
