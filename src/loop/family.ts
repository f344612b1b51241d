import type { RenderFrame, Tick } from '../time';
import type { Readings } from './readings';
import { TICK_PHASES } from './slot';
import { SlotOrder } from './slot-order';
import type { TimeNode } from './time-node';
import type { TimelineNode } from './timeline-node';

/** What a loop's two families, game time and real time, have in common. */
export interface Commons {
  readonly frames: SlotOrder<RenderFrame>;
  readonly readings: Readings;
  createChild(name: string, parent: TimeNode): TimelineNode;
}

/** A root and the timelines below it. They tick together, in one order. */
export class Family {
  readonly commons: Commons;
  readonly ticks = new SlotOrder<Tick>(TICK_PHASES);
  /** Whether a tick's timers or slots are running. */
  ticking = false;
  /** Whether a tick's timers are running. */
  firing = false;
  /** Everyone below the root, parents first and siblings by name. Unset when that changes. */
  descendants: TimelineNode[] | undefined;

  constructor(commons: Commons) {
    this.commons = commons;
  }

  /** Runs the tick that `root` has just counted. */
  tick(root: TimeNode): void {
    const descendants = (this.descendants ??= root.descendants());
    // All time moves before any timer or slot runs, so what those change waits for the next tick.
    root.beginTick();
    for (const node of descendants) node.follow();

    this.ticking = this.firing = true;
    root.fireTimers();
    for (const node of descendants) node.fireTimers();
    this.firing = false;

    root.offerTick();
    for (const node of descendants) node.offerTick();
    this.ticks.dispatch();
    this.ticking = false;
  }

  /** Makes everyone's next frame. The loop dispatches both families' frames together. */
  offerFrames(root: TimeNode, delta: number, alpha: number, timestamp: number): void {
    root.offerFrame(delta, alpha, timestamp);
    for (const node of (this.descendants ??= root.descendants())) node.draw(alpha, timestamp);
  }
}
