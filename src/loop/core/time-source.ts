import type { MonoTypeOperatorFunction, Observable, SchedulerLike } from 'rxjs';
import type { TimeEffect } from '../../time/effects';
import type { Clock, Frame, RenderFrame, StepOptions, Tick } from '../../time/frames';
import type { FramePhase, Slot, TickPhase } from '../schedule';

/** Something that ticks and is drawn: the loop, a timeline or real time. Times are milliseconds. */
export interface TimeSource {
  readonly name: string;
  /** The latest tick's `time`. */
  readonly time: number;
  /** The latest tick's `index`, or -1 before the first tick. */
  readonly tickIndex: number;
  /**
   * Whether one of this time source's ticks is running. An operator can tell from this and
   * `tickIndex` which tick has made a value, as `interpolate` does.
   */
  readonly ticking: boolean;
  /**
   * The speed from now on, relative to wall time. It includes the parents' scales, effects and
   * pauses. In an effect's last tick, `delta` is still slowed, but `rate` is already back to
   * normal.
   */
  readonly rate: number;
  /** The rate now, and each change. */
  readonly rate$: Observable<number>;
  /** Every tick, in the 'logic' phase. */
  readonly tick$: Observable<Tick>;
  /** Every frame, in the 'update' phase, paused or not. */
  readonly frame$: Observable<RenderFrame>;
  /**
   * Every tick, at a declared place. A subscription that is made in a timer gets the current tick.
   * A subscription that is made in a slot starts with the next tick. If the slot contradicts the
   * order of the other slots, the stream errors.
   *
   * @example
   * world.ticks({ name: 'ai', after: 'senses' }).subscribe(think);
   */
  ticks(slot: Slot<TickPhase>): Observable<Tick>;
  /**
   * Every frame, at a declared place.
   *
   * @example
   * world.frames({ name: 'camera', phase: 'late' }).subscribe(follow);
   */
  frames(slot: Slot<FramePhase>): Observable<RenderFrame>;
  /**
   * Runs RxJS's own time operators on this time. Due work runs at the start of a tick. Disposal
   * cancels timers but cannot complete their streams: end those with `disposed$`.
   *
   * @example
   * interval(2000, world.scheduler).pipe(takeUntil(world.disposed$)).subscribe(spawn);
   */
  readonly scheduler: SchedulerLike;
  /**
   * The child of that name, made on first use and again after its disposal. In each tick of this
   * time source, the child advances by `delta * scale`.
   */
  timeline(name: string): Timeline;
  /** The live children, oldest first. */
  readonly children: readonly Timeline[];
  /**
   * Emits once: on disposal, before any stream completes, or at once afterwards. A `takeUntil` at
   * the end of a pipeline therefore cancels it, and the rest of a `concat` never starts.
   *
   * @example
   * concat(waitForBoss, giveReward).pipe(takeUntil(level.disposed$)).subscribe();
   */
  readonly disposed$: Observable<void>;
}

/** Time that can be scaled, paused and bent. On a child, each change applies from the next tick. */
export interface Timeline extends TimeSource {
  /**
   * The timeline's own speed, from 0 up, without effects or parents. A child at 0 still ticks, with
   * delta 0.
   */
  scale: number;
  /** Whether this timeline itself is paused. A parent's pause shows in `rate`. */
  readonly paused: boolean;
  /**
   * Stops ticks and effects, here and on the timelines below, until every reason is resumed. Frames
   * go on.
   */
  pause(reason?: string): void;
  /** Ends the pause that has this reason. */
  resume(reason?: string): void;
  /**
   * **Does nothing until subscribed.** While the result is subscribed, the scale is multiplied by
   * the effect's latest factor, and the factors are emitted. A factor that is negative or not
   * finite ends this effect with an error.
   *
   * @example
   * world.warp(slowMotion({ scale: 0.2, duration: 2000 })).subscribe();
   */
  warp(effect: TimeEffect): Observable<number>;
  /**
   * Ends this timeline and its children. Their timers and effects are cancelled, `disposed$` emits,
   * and then their streams complete.
   */
  dispose(): void;
}

/** The root timeline. Its scale changes how often it ticks, never a tick's length. */
export interface Loop extends Timeline {
  /** A tick's length. */
  readonly step: number;
  /**
   * Wall time, after `pace`: never scaled or paused. Real time ticks once a frame, before the game
   * does.
   */
  readonly real: TimeSource;
  /** Game time given up in a stall. */
  readonly dropped$: Observable<number>;
  /** Subscribes to the clock. Does nothing if the loop is running or disposed. */
  start(): void;
  /** Releases the clock. A later `start` goes on from here and does not see the gap. */
  stop(): void;
  /** Runs ticks (one by default) at once, for stepping through a paused game. No frame is drawn. */
  advance(ticks?: number): void;
}

export interface LoopOptions extends StepOptions {
  /**
   * The source of frames. The default is `displayClock()` in a page, and `timerClock` at the tick
   * rate elsewhere.
   */
  clock?: Clock;
  /** Reshapes frames before anything sees them: `snapDelta()`, `limitRate(30)`, ... */
  pace?: MonoTypeOperatorFunction<Frame>;
}
