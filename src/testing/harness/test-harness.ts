import { BehaviorSubject, defer, map, type Observable, Subject, Subscription } from 'rxjs';
import type { ControlEvent } from '../../input/controls';
import { createLoop, type Loop, loopOf } from '../../loop/core';
import type { Frame, StepSettings, Tick } from '../../time/frames';
import { showError } from '../values';
import type { Agenda } from './event-queue';
import { trap } from './rethrow-unhandled';
import { isPromiseLike, type Steps } from './steps';
import { replaceClocks, replaceScheduler, WallTimers } from './wall-time';

/** Too short to move a tick. A frame with no time at all would look like a restart to actions. */
const INSTANT = 1e-9;

/** A fresh loop under a test's control. Its times count from the start, whatever the clock reads. */
export class Rig {
  readonly loop: Loop;
  readonly input$: Observable<ControlEvent> = defer(() => {
    this.#inputHeard = true;
    return this.#input;
  });
  /** Ended before the loop is, so that a test does not see its own clean-up. */
  readonly watchers = new Subscription();
  /** The loop's tick that is running, which includes the news of its effects. */
  tick: Tick | undefined;
  /** When the cue, tick or frame that is running happens. */
  time = 0;
  beforeTick: (() => void) | undefined;

  readonly #input = new Subject<ControlEvent>();
  #inputSent = false;
  #inputHeard = false;
  readonly #clock: BehaviorSubject<number>;
  /** What the clock reads, less `time`. */
  #offset: number;
  #skipping = false;
  readonly #title: string;
  readonly #epoch = Date.now();
  /** Why a tick had to wait. Nothing can arrive while a test runs, so it would wait in vain. */
  #heldFor: string | undefined;

  /** @param title - What its errors begin with. */
  constructor(title: string, settings: StepSettings, origin = 0) {
    this.#title = title;
    this.#offset = origin;
    this.#clock = new BehaviorSubject(origin);
    const pace = map((frame: Frame) => (this.#skipping ? { ...frame, delta: INSTANT } : frame));
    this.loop = createLoop({ ...settings, clock: this.#clock, pace });

    const { game, observers } = loopOf(this.loop);
    let frameTime = 0;
    observers.add({
      tickStarted: () => {
        frameTime = this.time;
        this.tick = game.counter.frame();
        this.time = this.tick.timestamp - this.#offset;
        this.beforeTick?.();
      },
      tickEnded: () => {
        this.tick = undefined;
        this.time = frameTime;
      },
      tickHeld: (reason) => (this.#heldFor ??= reason),
    });
  }

  /** Builds a game, and waits for it if `build` is async. A failure disposes of everything. */
  *setUp(build: () => unknown): Steps<unknown> {
    const timers = new WallTimers();
    let built: unknown;
    let failure: Error | undefined;
    const restorers = [this.#replaceClocks(), timers.watch()];
    try {
      try {
        trap(() => (built = build()));
      } finally {
        // Other code runs while this waits, and must find the real clocks and scheduler.
        for (const restore of restorers) restore();
      }
      if (isPromiseLike(built)) built = yield built;
    } catch (cause) {
      failure = this.#uncaught('in set-up', cause);
    }
    this.watchers.add(timers.moveTo(this.loop.real.scheduler));
    if (!failure) return built;
    return this.run(() => {
      throw failure;
    });
  }

  /** Runs a test, and disposes of everything however that ends. */
  run(test: () => void): void {
    const restorers = [this.#replaceClocks(), replaceScheduler(this.loop.real.scheduler)];
    const failures: unknown[] = [];
    const cleanUp = [
      () => this.watchers.unsubscribe(),
      () => this.loop.dispose(),
      () => this.#input.complete(),
    ];
    for (const step of [test, ...cleanUp.map((end) => () => this.guard(end, 'in clean-up'))]) {
      try {
        step();
      } catch (error) {
        failures.push(error);
      }
    }
    for (const restore of restorers) restore();
    if (failures.length) throw failures[0];
  }

  /** Runs the user's code. What that throws or leaves uncaught fails the test. */
  guard(action: () => void, when?: string): void {
    try {
      trap(action);
    } catch (cause) {
      throw this.#uncaught(when ?? `by ${milliseconds(this.time)}`, cause);
    }
    if (this.#heldFor === undefined) return;
    throw new Error(
      `${this.#title}: ticks were held back at ${milliseconds(this.time)}, because ${this.#heldFor}. ` +
        'The test is synchronous, so nothing from a worker or a promise can arrive. ' +
        'Give the game a pool from createPool(jobs, { inline: true }), with jobs that are not async.',
    );
  }

  /** Sends a control's value, stamped with the present time. */
  send(control: string, value: number): void {
    this.#inputSent = true;
    this.#input.next({ control, value, timeStamp: this.time + this.#offset });
  }

  /** Throws if input was sent to a game that never listened, which would pass without being played. */
  requireInputHeard(): void {
    if (!this.#inputSent || this.#inputHeard) return;
    throw new Error(
      `${this.#title}: input was sent, but nothing subscribed to input$. ` +
        'Pass it to the game, as in createActions(loop, controls, { input: input$ }).',
    );
  }

  /** Runs what is due by `time`, each cue at its own time. */
  perform(agenda: Agenda, time: number): void {
    const now = this.time;
    for (const cue of agenda.due(time)) {
      this.time = cue.time;
      cue.run();
    }
    this.time = now;
  }

  /** Runs the cues that a frame at `time` covers, and then the frame. The first starts the loop. */
  frame(time: number, agenda: Agenda): void {
    this.time = time;
    this.guard(() => this.perform(agenda, time));
    this.guard(() => (time === 0 ? this.loop.start() : this.#clock.next(time + this.#offset)));
  }

  /** Moves the clock on by time that the loop never sees. Later stamps move with it. */
  skip(gap: number): void {
    this.#offset += gap;
    this.#skipping = true;
    this.guard(() => this.#clock.next(this.time + this.#offset));
    this.#skipping = false;
  }

  #replaceClocks(): () => void {
    return replaceClocks(() => this.#clock.value, this.#epoch);
  }

  #uncaught(when: string, cause: unknown): Error {
    return new Error(`${this.#title}: uncaught ${when}: ${showError(cause)}`, { cause });
  }
}

export function milliseconds(time: number): string {
  return `${Number(time.toFixed(2))} ms`;
}
