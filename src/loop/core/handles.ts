// The objects that users hold for a loop, a timeline and real time. A handle has the members of its
// public interface and no others. It checks its arguments, and passes the work to a `TimelineNode`.
// The rest of the library gets from a handle to its node with `requireTimeSource` or `requireLoop`.
import {
  noop,
  type Observable,
  type SchedulerAction,
  type SchedulerLike,
  type Subscription,
} from 'rxjs';
import { changeOnce, requireCallback, requireOwner } from '../../internal/cells';
import { COMPLETED } from '../../internal/emitter';
import {
  fail,
  requireFunction,
  requireNonNegative,
  requireString,
  requireWhole,
} from '../../internal/validate';
import type { TimeEffect } from '../../time/effects';
import type { RenderFrame, Tick } from '../../time/frames';
import {
  type FramePhase,
  frameSlot,
  requireKnownSlot,
  type Slot,
  type TickPhase,
  tickSlot,
} from '../schedule';
import { type LoopRunner, runnerOf } from './loop';
import type { Loop, Timeline, TimeSource } from './time-source';
import { TimelineNode } from './timeline';

export class TimeSourceHandle implements TimeSource {
  declare readonly name: string;
  declare readonly rate$: Observable<number>;
  declare readonly tick$: Observable<Tick>;
  declare readonly frame$: Observable<RenderFrame>;
  declare readonly disposed$: Observable<void>;
  readonly #node: TimelineNode;
  #scheduler: SchedulerLike | undefined;

  constructor(node: TimelineNode) {
    this.#node = node;
    this.name = node.name;
    this.rate$ = node.rates();
    this.tick$ = this.ticks({});
    this.frame$ = this.frames({});
    this.disposed$ = node.disposals('cancel');
  }

  static nodeOf(time: TimeSourceHandle): TimelineNode {
    return time.#node;
  }

  get time(): number {
    return readable(this.#node, 'time').counter.time;
  }

  get tickIndex(): number {
    return readable(this.#node, 'tickIndex').counter.index;
  }

  get ticking(): boolean {
    return readable(this.#node, 'ticking').group.ticking && this.#node.ticked;
  }

  get rate(): number {
    return readable(this.#node, 'rate').rate;
  }

  get scheduler(): SchedulerLike {
    return (this.#scheduler ??= new SchedulerHandle(this.#node));
  }

  get children(): Timeline[] {
    return readable(this.#node, 'children').children.map(handleOfChild);
  }

  ticks(slot: Slot<TickPhase>): Observable<Tick> {
    requireKnownSlot('ticks', slot);
    return this.#node.ticks(tickSlot('ticks', slot, { name: undefined }));
  }

  frames(slot: Slot<FramePhase>): Observable<RenderFrame> {
    requireKnownSlot('frames', slot);
    return this.#node.frames(frameSlot('frames', slot, { name: undefined }));
  }

  timeline(name: string): Timeline {
    requireString('timeline', 'name', name);
    requireOwner(this.#node.group.host, this.name);
    return handleOfChild(this.#node.lookUp(name));
  }
}

class TimelineHandle extends TimeSourceHandle implements Timeline {
  readonly #node: TimelineNode;

  constructor(node: TimelineNode) {
    super(node);
    this.#node = node;
  }

  get scale(): number {
    return readable(this.#node, 'scale').scale;
  }

  set scale(scale: number) {
    requireNonNegative(this.name, 'scale', scale);
    this.#change(() => (this.#node.scale = scale));
  }

  get paused(): boolean {
    return readable(this.#node, 'paused').paused;
  }

  pause(reason = 'default'): void {
    requireString('pause', 'reason', reason);
    this.#change(() => this.#node.setPaused(reason, true));
  }

  resume(reason = 'default'): void {
    requireString('resume', 'reason', reason);
    this.#change(() => this.#node.setPaused(reason, false));
  }

  warp(effect: TimeEffect): Observable<number> {
    requireFunction('warp', 'effect', effect);
    return this.#node.warp(effect);
  }

  dispose(): void {
    this.#change(() => TimelineNode.end([this.#node], COMPLETED));
  }

  #change(action: () => void): void {
    const { group, lifetime } = this.#node;
    // In a match, each scope saves its own copy of a disposed timeline, so no copy may change.
    changeOnce(group.host, this.name, group.host && lifetime.closeReason ? noop : action);
  }
}

export class LoopHandle extends TimelineHandle implements Loop {
  declare readonly step: number;
  declare readonly dropped$: Observable<number>;
  readonly #runner: LoopRunner;
  #real: TimeSource | undefined;

  constructor(runner: LoopRunner) {
    super(runner.game);
    this.#runner = runner;
    this.step = runner.settings.step;
    this.dropped$ = runner.drops.asObservable();
  }

  get real(): TimeSource {
    return (this.#real ??= new TimeSourceHandle(this.#runner.real));
  }

  start(): void {
    this.#runner.start();
  }

  stop(): void {
    this.#runner.stop();
  }

  advance(ticks = 1): void {
    requireWhole('advance', 'ticks', ticks, 0);
    this.#runner.advance(ticks);
  }

  override dispose(): void {
    this.#runner.end(COMPLETED);
  }
}

/** The node, for a read that the body of a scope in a match's rules must not make. */
function readable(node: TimelineNode, what: string): TimelineNode {
  requireCallback(node.group.host, what);
  return node;
}

class SchedulerHandle implements SchedulerLike {
  readonly #node: TimelineNode;

  constructor(node: TimelineNode) {
    this.#node = node;
  }

  static nodeOf(scheduler: SchedulerHandle): TimelineNode {
    return scheduler.#node;
  }

  now(): number {
    return readable(this.#node, 'scheduler.now').scheduler.now();
  }

  schedule<T>(
    work: (this: SchedulerAction<T>, state: T) => void,
    delay?: number,
    state?: T,
  ): Subscription {
    requireOwner(this.#node.group.host, 'scheduler');
    return this.#node.schedule(work, delay, state);
  }
}

/** The timeline whose `scheduler` this is, if it is a timeline's. */
export function timelineOfScheduler(scheduler: SchedulerLike): TimelineNode | undefined {
  return scheduler instanceof SchedulerHandle ? SchedulerHandle.nodeOf(scheduler) : undefined;
}

function handleOfChild(node: TimelineNode): Timeline {
  return (node.handle ??= new TimelineHandle(node));
}

/** Whether a value is a timeline or a loop. Real time is neither, since it cannot be paused. */
export function isTimeline(value: unknown): value is Timeline {
  return value instanceof TimelineHandle;
}

export function isLoop(value: unknown): value is Loop {
  return value instanceof LoopHandle;
}

/** The node behind a time source that has been checked. */
export function nodeOf(time: TimeSource): TimelineNode {
  return TimeSourceHandle.nodeOf(time as TimeSourceHandle);
}

/** The runner of the loop that a checked time source belongs to. */
export function loopOf(time: TimeSource): LoopRunner {
  return runnerOf(nodeOf(time));
}

/** Checks an argument that should be a loop, a timeline or real time, and returns its node. */
export function requireTimeSource(call: string, time: TimeSource): TimelineNode {
  if (!(time instanceof TimeSourceHandle)) fail(call, 'time', 'a loop or a timeline', time);
  requireOwner(nodeOf(time).group.host, `${call}: ${time.name}`);
  return nodeOf(time);
}

/** Checks an argument that should be a loop, and returns its runner. */
export function requireLoop(call: string, loop: Loop): LoopRunner {
  return isLoop(loop) ? loopOf(loop) : fail(call, 'loop', 'a loop', loop);
}

/**
 * Emits at the very end of a time source's disposal. The library's bindings wait for this instead
 * of `disposed$`, so that their streams complete only after every `takeUntil` has had its turn.
 */
export function afterDisposal(time: TimeSource): Observable<void> {
  return nodeOf(time).disposals('release');
}
