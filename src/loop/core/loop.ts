import { Observable, type Subject, type Subscription } from 'rxjs';
import {
  type Audience,
  COMPLETED,
  type CloseReason,
  tryOrReport,
  join,
  reportUnhandledError,
  ReentrancyQueue,
  forEachOrReport,
} from '../../internal/emitter';
import { fail, requireWhole } from '../../internal/validate';
import { FrameCounter, FixedTimestep, type StepSettings } from '../../time/frames';
import {
  FRAME_PHASES,
  frameEnded,
  frameStarted,
  type LoopObserver,
  LoopObservers,
  Schedule,
  tickEnded,
  tickHeld,
  tickStarted,
} from '../schedule';
import { type Commons, TickGroup } from './tick-group';
import { TickHolds } from './tick-holds';
import { TimeNode } from './timeline';
import { TimelineNode } from './timeline-node';
import type { Loop } from './types';

/** Counts one of the source's values as a frame. It throws if the value is bad. */
type Count<T> = (frames: FrameCounter, value: T) => void;

/**
 * A longer frame is taken for a sleep or a hidden tab. Real time has no `maxDelta`, so its periodic
 * timers would otherwise fire once for every period that they missed.
 */
const SLEEP_MS = 1000;

/** The root timeline: it turns each of the clock's frames into real time, ticks and a drawing. */
export class LoopNode<T> extends TimelineNode implements Loop {
  readonly step: number;
  readonly dropped$: Observable<number>;
  /** Readings that count as the clock's own. An online match sends them while the page is hidden. */
  readonly extraReadings: Subject<number>;
  /**
   * Factors on the loop's speed, read once a frame, by which online matches keep in step. Unlike an
   * effect they do not show in `rate`, where their trembling would bend the pitch of sounds.
   */
  readonly pacers = new Set<() => number>();

  readonly #source: Observable<T>;
  readonly #count: Count<T>;
  readonly #real: TimeNode;
  /** Until somebody asks for real time, nothing can be on it, and it is only counted. */
  #realInUse = false;
  readonly #stepper: FixedTimestep;
  readonly #dropWatchers: Audience<number> = new Set();
  /** Keeps ticks and frames from nesting. */
  readonly #serial = new ReentrancyQueue();
  #started = false;

  constructor(
    source: Observable<T>,
    count: Count<T>,
    settings: StepSettings,
    extraReadings: Subject<number>,
  ) {
    const observers = new LoopObservers();
    const commons: Commons = {
      frames: new Schedule(FRAME_PHASES, observers),
      news: new ReentrancyQueue(),
      observers,
      holds: new TickHolds(),
      now: 0,
      child: (name, parent) => new TimelineNode(name, parent.group, parent),
    };
    super('loop', new TickGroup(commons));
    this.step = settings.step;
    this.#real = new TimeNode('real', new TickGroup(commons));
    this.dropped$ = this.lifetime.stream((subscriber) => join(this.#dropWatchers, subscriber));
    this.extraReadings = extraReadings;
    this.#source = source;
    this.#count = count;
    this.#stepper = new FixedTimestep(settings, this.counter);
  }

  get real(): TimeNode {
    this.#realInUse = true;
    return this.#real;
  }

  /** Tells an observer of each frame, tick and slot, until the returned function is called. */
  observe(observer: LoopObserver): () => void {
    return this.group.commons.observers.add(observer);
  }

  start(): void {
    const serial = this.#serial;
    this.#started = true;
    if (!serial.busy) return this.#connect();
    serial.run(() => {
      // Between frames, a synchronous clock's readings need not pile up.
      serial.busy = false;
      this.#connect();
      serial.busy = true;
    });
  }

  stop(): void {
    const { commons } = this.group;
    const { clock } = commons;
    this.#started = false;
    commons.clock = undefined;
    clock?.unsubscribe();
  }

  advance(ticks = 1): void {
    requireWhole('advance', 'ticks', ticks, 0);
    this.#serial.run(() => {
      const { commons } = this.group;
      commons.forced = true;
      while (ticks-- && !this.lifetime.closeReason && !this.#isHeld()) {
        this.#stepper.force();
        this.unrenderedTime += this.step;
        this.#runTick();
      }
      commons.forced = false;
    });
  }

  override dispose(): void {
    this.#end(COMPLETED);
  }

  #end(ending: CloseReason): void {
    tryOrReport(() => this.stop());
    if (!TimeNode.end([this, this.#real], ending) && ending !== COMPLETED)
      reportUnhandledError(ending.error);
  }

  #connect(): void {
    const { commons } = this.group;
    if (!this.#started || commons.clock || this.lifetime.closeReason) return;
    const serial = this.#serial;
    const frames = new FrameCounter();
    let connection: Subscription;

    const runFrame = (value: T): void => {
      // What was left waiting when the loop stopped belongs to the gap.
      if (commons.clock !== connection) return;
      try {
        this.#count(frames, value);
      } catch (error) {
        return this.#end({ error });
      }
      this.#runFrame(frames);
    };
    const next = (value: T): void => {
      if (serial.busy) return serial.run(runFrame.bind(undefined, value));
      serial.busy = true;
      runFrame(value);
      serial.finish();
    };
    const end = (ending: CloseReason): void => serial.run(() => this.#end(ending));

    // The wrapper gets hold of the subscription first, so that `stop` can halt a synchronous clock.
    new Observable<T>((subscriber) => {
      commons.clock = connection = subscriber;
      return this.#source.subscribe(subscriber);
    }).subscribe({
      next,
      error: (error: unknown) => end({ error }),
      complete: () => end(COMPLETED),
    });
  }

  #runFrame({ index, delta, timestamp }: FrameCounter): void {
    const { group: family } = this;
    const { commons } = family;
    const { observers } = commons;
    const real = this.#real;
    const stepper = this.#stepper;
    const elapsed = index ? Math.max(0, timestamp - commons.now) : delta;
    if (commons.next) commons.next.value = timestamp;
    commons.next = undefined;
    commons.now = timestamp;
    if (observers.all.length) {
      observers.notify(observers.all, frameStarted, real.counter.index + 1, elapsed);
    }

    real.counter.add(delta, Math.max(timestamp, real.counter.timestamp));
    real.unrenderedTime = delta;
    real.group.overslept = delta > Math.max(SLEEP_MS, 2 * this.step);
    if (this.#realInUse) real.group.tick(real);

    commons.news.busy = true;
    if (this.paused) stepper.idle(timestamp);
    else
      this.unrenderedTime += stepper.feed(
        this.scaled(delta, timestamp) * this.#pacing(),
        timestamp,
      );
    commons.news.finish();
    if (stepper.dropped)
      forEachOrReport(this.#dropWatchers, (watcher) => watcher.next(stepper.dropped));
    while (commons.clock && !this.paused && !this.#isHeld() && stepper.next()) this.#runTick();

    real.group.draw(real, 1, timestamp);
    family.draw(this, stepper.alpha, timestamp);
    commons.frames.dispatch();
    observers.notify(observers.all, frameEnded);
  }

  #pacing(): number {
    let factor = 1;
    if (this.pacers.size) for (const pacer of this.pacers) factor *= pacer();
    return factor;
  }

  /** Runs the tick that the stepper has just counted. */
  #runTick(): void {
    const { observers } = this.group.commons;
    this.group.timersPending = true;
    observers.notify(observers.all, tickStarted);
    this.group.tick(this);
    observers.notify(observers.all, tickEnded);
  }

  /** Whether the next tick has to wait. If it is due already, observers are told why. */
  #isHeld(): boolean {
    const { holds, observers, forced } = this.group.commons;
    const reason = holds.reason();
    if (reason === undefined) return false;
    if (forced || this.#stepper.isDue) observers.notify(observers.all, tickHeld, reason);
    return true;
  }
}

/** Checks an argument that should be a loop, and opens it up. */
export function requireLoop(call: string, loop: Loop): LoopNode<unknown> {
  if (!(loop instanceof LoopNode)) fail(call, 'loop', 'a loop', loop);
  return loop;
}
