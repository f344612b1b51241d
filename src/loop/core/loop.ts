import { Observable, type Subscription } from 'rxjs';
import {
  type CloseReason,
  COMPLETED,
  Emitter,
  ReentrancyQueue,
  reportUnhandledError,
  tryOrReport,
} from '../../internal/emitter';
import {
  FixedTimestep,
  FrameCounter,
  type RenderFrame,
  type StepSettings,
  type Tick,
} from '../../time/frames';
import { type Entry, FRAME_PHASES, LoopObservers, Schedule } from '../schedule';
import { ClockReadings } from './clock-readings';
import { TickGroup } from './tick-group';
import { TickHolds } from './tick-holds';
import { TimelineNode } from './timeline';

/** Where a loop's frames come from: a clock's readings, or the frames that a `pace` makes of them. */
export interface FrameSource<Value = unknown> {
  readonly value$: Observable<Value>;
  /** Counts one value as a frame. Throws if the value is bad. */
  count(frames: FrameCounter, value: Value): void;
  /** Adds a reading as if the clock had given it. An online match does so while its page is hidden. */
  inject(reading: number): void;
}

/**
 * A longer frame is taken for a sleep or a hidden tab. Real time has no `maxDelta`, so its periodic
 * timers would otherwise fire once for every period that they missed.
 */
const SLEEP_MS = 1000;

const runnersByRoot = /* @__PURE__ */ new WeakMap<TimelineNode, LoopRunner>();

/** The loop that a timeline belongs to. */
export function runnerOf(timeline: TimelineNode): LoopRunner {
  return (
    runnersByRoot.get(timeline.root) ??
    timeline.group.host!.refuse(
      `"${timeline.name}" is a match's time, which has no clock, frames or devices. Use game.input$`,
    )
  );
}

/** Runs a loop: turns each of the clock's readings into a tick of real time, game ticks and a frame. */
export class LoopRunner {
  declare readonly settings: StepSettings;
  /** Read on each `start`. A recording's player puts its own source here. */
  declare source: FrameSource;
  /** The root of game time. */
  declare readonly game: TimelineNode;
  readonly observers = new LoopObservers();
  readonly readings = new ClockReadings();
  readonly holds = new TickHolds();
  /** Keeps frames, and the ticks of `advance`, from running inside each other. */
  readonly queue = new ReentrancyQueue();
  /** Emits the game time that a stall has cost. */
  declare readonly drops: Emitter<number>;
  /**
   * A factor on the loop's speed, read once a frame, by which online matches keep in step. Unlike an
   * effect it does not show in `rate`, where its trembling would bend the pitch of sounds.
   */
  pacing: (() => number) | undefined;

  /** The subscription to the clock: a new one after each `start`, and none while stopped. */
  connection: Subscription | undefined;

  readonly #real: TimelineNode;
  /** Until somebody asks for real time, nothing can be on it, so it is only counted. */
  #isRealInUse = false;
  readonly #timestep: FixedTimestep;
  #isStarted = false;

  constructor(source: FrameSource, settings: StepSettings) {
    const notifications = new ReentrancyQueue();
    const frameSchedule = new Schedule<RenderFrame>(FRAME_PHASES, this.observers);
    const createRoot = (name: string): TimelineNode => {
      const root = new TimelineNode(
        name,
        new TickGroup(this.observers, notifications),
        frameSchedule,
      );
      runnersByRoot.set(root, this);
      return root;
    };
    this.settings = settings;
    this.source = source;
    this.game = createRoot('loop');
    this.#real = createRoot('real');
    this.drops = new Emitter(this.game.lifetime);
    this.#timestep = new FixedTimestep(settings, this.game.counter);
  }

  /** The root of real time. */
  get real(): TimelineNode {
    this.#isRealInUse = true;
    return this.#real;
  }

  start(): void {
    this.#isStarted = true;
    // Outside any job, each reading of a synchronous clock runs at once instead of piling up.
    this.queue.runBetweenJobs(() => this.#connect());
  }

  stop(): void {
    const connection = this.connection;
    this.#isStarted = false;
    this.connection = undefined;
    connection?.unsubscribe();
  }

  /** @param runTick - Runs each tick once it is counted. A tool may only begin the tick here. */
  advance(ticks: number, runTick = () => this.#runTick()): void {
    const runTicks = (): void => {
      while (ticks-- && !this.game.lifetime.closeReason && !this.#isHeld()) {
        this.#timestep.force();
        this.game.unrenderedTime += this.settings.step;
        runTick();
      }
    };
    this.queue.run(() => {
      this.game.group.suspended?.finish();
      this.readings.bypass(runTicks);
    });
  }

  /** Runs the tick that the fixed timestep has just counted, up to its first slot. */
  beginTick(): void {
    this.game.group.timersPending = true;
    this.observers.notify('tickStarted');
    this.game.group.beginTick(this.game);
  }

  /** Runs the slots of the tick that has begun, or those that are left, and ends the tick. */
  finishTick(slots?: readonly Entry<Tick, TimelineNode>[]): void {
    this.game.group.finishTick(slots);
    this.observers.notify('tickEnded');
  }

  end(reason: CloseReason): void {
    tryOrReport(() => this.stop());
    const wasHeard = TimelineNode.end([this.game, this.#real], reason);
    if (!wasHeard && reason !== COMPLETED) reportUnhandledError(reason.error);
  }

  #connect(): void {
    if (!this.#isStarted || this.connection || this.game.lifetime.closeReason) return;
    const frames = new FrameCounter();
    let connection: Subscription;

    const receive = (value: unknown): void => {
      // A reading that was still waiting when the loop stopped belongs to the gap.
      if (this.connection !== connection) return;
      try {
        this.source.count(frames, value);
      } catch (error) {
        return this.end({ error });
      }
      this.#runFrame(frames);
    };
    const end = (reason: CloseReason): void => this.queue.run(() => this.end(reason));

    // The wrapper gets hold of the subscription first, so that `stop` can halt a synchronous clock.
    new Observable((subscriber) => {
      this.connection = connection = subscriber;
      return this.source.value$.subscribe(subscriber);
    }).subscribe({
      next: (value) => this.queue.run(receive, value),
      error: (error: unknown) => end({ error }),
      complete: () => end(COMPLETED),
    });
  }

  #runFrame(frame: FrameCounter): void {
    const { index, delta, timestamp } = frame;
    const { game, observers, readings } = this;
    const real = this.#real;
    const timestep = this.#timestep;
    const elapsed = index ? Math.max(0, timestamp - readings.latest) : delta;
    readings.record(timestamp);
    real.counter.add(delta, Math.max(timestamp, real.counter.timestamp));
    if (observers.all.length) observers.notify('frameStarted', real.counter.index, elapsed);

    real.unrenderedTime = delta;
    real.group.overslept = delta > Math.max(SLEEP_MS, 2 * this.settings.step);
    if (this.#isRealInUse) real.group.runTick(real);

    game.group.notifications.deferDuring(this.#feedTimestep, frame);
    if (timestep.dropped) this.drops.emit(timestep.dropped);
    while (this.connection && !game.paused && !this.#isHeld() && timestep.next()) this.#runTick();

    real.group.advanceFrame(real, 1, timestamp);
    game.group.advanceFrame(game, timestep.alpha, timestamp);
    game.frameSchedule!.dispatch();
    observers.notify('frameEnded');
  }

  /** Gives the fixed timestep a frame's time, scaled by the loop's scale, effects and pacing. */
  readonly #feedTimestep = ({ delta, timestamp }: FrameCounter): void => {
    const { game } = this;
    if (game.paused) return this.#timestep.idle(timestamp);
    game.unrenderedTime += this.#timestep.feed(
      game.scaleDelta(delta, timestamp) * (this.pacing?.() ?? 1),
      timestamp,
    );
  };

  #runTick(): void {
    this.beginTick();
    this.finishTick();
  }

  /** Whether the next tick has to wait. If that tick is due already, observers are told why. */
  #isHeld(): boolean {
    const reason = this.holds.reason();
    if (reason === undefined) return false;
    const isDue = this.readings.isBypassed || this.#timestep.isDue;
    if (isDue) this.observers.notify('tickHeld', reason);
    return true;
  }
}
