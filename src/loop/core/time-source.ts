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
   * Whether one of this time source's ticks is running. An operator can tell from this and `tickIndex`
   * which tick has made a value, as `interpolate` does.
   */
  readonly ticking: boolean;
  /**
   * Speed against wall time from now on, with parents, effects and pause counted in. A tick's time
   * has passed when its slots run, so in an effect's last tick `delta` has the effect and this does not.
   */
  readonly rate: number;
  /** The rate now, and each change. */
  readonly rate$: Observable<number>;
  /** Every tick, in the 'logic' phase. */
  readonly tick$: Observable<Tick>;
  /** Every frame, in the 'update' phase, paused or not. */
  readonly frame$: Observable<RenderFrame>;
  /**
   * Every tick, at a declared place. A subscription made in a timer gets the current tick; one made
   * in a slot starts with the next. One that contradicts the order so far gets an error.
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
   * The child of that name, made on first use and again after its disposal. It advances by
   * `delta * scale` on each of our ticks.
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
  /** Its own setting, without effects: from 0 up. A child at 0 still ticks, with delta 0. */
  scale: number;
  /** Whether it has a pause of its own. A parent's pause shows in `rate`. */
  readonly paused: boolean;
  /** Ticks and effects stop, here and below, until every reason is resumed. Frames go on. */
  pause(reason?: string): void;
  resume(reason?: string): void;
  /**
   * **Does nothing until subscribed.** While it is, multiplies the scale by the effect's latest
   * factor, and emits the factors. One that is negative or not finite errors this effect alone.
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
  /** Wall time, after `pace`: never scaled or paused. It ticks once a frame, before the game does. */
  readonly real: TimeSource;
  /** Game time given up in a stall. */
  readonly dropped$: Observable<number>;
  /** Subscribes to the clock. Does nothing if the loop is running or disposed. */
  start(): void;
  /** Releases the clock. A later `start` goes on from here and does not see the gap. */
  stop(): void;
  /** Runs ticks (one by default) at once, for stepping through a paused game. It draws no frame. */
  advance(ticks?: number): void;
}

export interface LoopOptions extends StepOptions {
  /** By default `displayClock()` where there is a display, else `timerClock` at the tick rate. */
  clock?: Clock;
  /** Reshapes frames before anything sees them: `snapDelta()`, `limitRate(30)`, ... */
  pace?: MonoTypeOperatorFunction<Frame>;
}
