import {
  BehaviorSubject,
  defer,
  map,
  type Observable,
  ReplaySubject,
  Subscription,
  takeUntil,
} from 'rxjs';
import { throwUnhandled } from '../../internal/emitter';
import { isPromiseLike } from '../../internal/util';
import type { ControlEvent } from '../../input/controls';
import { createLoop, type Loop, loopOf } from '../../loop/core';
import { SharedInput } from '../../recording/channels';
import { RECORDED_HOLD } from '../../recording/player';
import type { Frame, StepSettings, Tick } from '../../time/frames';
import { showError } from '../values';
import type { Coroutine } from './coroutine';
import type { EventQueue } from './event-queue';
import { replaceClocks, replaceScheduler, WallTimers } from './wall-time';

/**
 * The delta of a frame that skips time: too short to move a tick. Actions would take a delta of 0
 * for a restart.
 */
const INSTANT_MS = 1e-9;

/** The reason with which a test holds the ticks after its last. */
export const END_HOLD = 'the test has had its last tick';

/** Builds a fresh game on a loop, and returns the stream of its results or a promise of that. */
export type GameFunction<T> = (
  loop: Loop,
  input$: Observable<ControlEvent>,
) => Observable<T> | PromiseLike<Observable<T>>;

/**
 * A fresh loop under a test's control. Times count from the test's start, whatever the clock reads.
 */
export class TestHarness {
  readonly loop: Loop;
  readonly input$: Observable<ControlEvent> = defer(() => {
    this.#inputSubscribed = true;
    return this.#input.asObservable().pipe(takeUntil(this.#inputEnd));
  });
  /**
   * The test's own subscriptions. They end before the loop, so a test never records its clean-up.
   */
  readonly subscriptions = new Subscription();
  /**
   * The loop's current tick. It stays set while the tick's time effects send their notifications.
   */
  tick: Tick | undefined;
  /** The time of the current event, tick or frame. */
  time = 0;
  beforeTick: (() => void) | undefined;
  /** Names the present moment for an error message. */
  describeNow = (): string => formatMs(this.time);

  readonly #input = new SharedInput();
  readonly #inputEnd = new ReplaySubject<void>();
  #inputSent = false;
  #inputSubscribed = false;
  readonly #clock: BehaviorSubject<number>;
  /** The clock's reading minus `time`. */
  #offset: number;
  #skipping = false;
  readonly #title: string;
  readonly #epoch = Date.now();
  /**
   * The reason why a tick was held. Nothing can arrive during a test, so the hold would never end.
   */
  #holdReason: string | undefined;

  /** @param title - The prefix of the harness's error messages. */
  constructor(title: string, settings: StepSettings, origin = 0) {
    this.#title = title;
    this.#offset = origin;
    this.#clock = new BehaviorSubject(origin);
    const pace = map((frame: Frame) => (this.#skipping ? { ...frame, delta: INSTANT_MS } : frame));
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
      tickHeld: (reason) => {
        if (reason !== RECORDED_HOLD && reason !== END_HOLD) this.#holdReason ??= reason;
      },
    });
  }

  /** The present `time`, on the loop's clock. */
  get now(): number {
    return this.time + this.#offset;
  }

  /** Builds a game, and waits for it if `build` is async. A failure disposes of everything. */
  *setUp(build: () => unknown): Coroutine<unknown> {
    const timers = new WallTimers();
    let built: unknown;
    let failure: Error | undefined;
    const restorers = [this.#replaceClocks(), timers.watch()];
    try {
      try {
        throwUnhandled(() => (built = build()));
      } finally {
        // Other code runs during an async set-up, and must find the real clocks and scheduler.
        for (const restore of restorers) restore();
      }
      if (isPromiseLike(built)) built = yield built;
    } catch (cause) {
      failure = this.#uncaught('in set-up', cause);
    }
    this.subscriptions.add(timers.moveTo(this.loop.real.scheduler));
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
      () => this.subscriptions.unsubscribe(),
      () => this.loop.dispose(),
      () => this.#inputEnd.next(),
    ];
    for (const step of [
      test,
      ...cleanUp.map((end) => () => this.runUserCode(end, 'in clean-up')),
    ]) {
      try {
        step();
      } catch (error) {
        failures.push(error);
      }
    }
    for (const restore of restorers) restore();
    if (failures.length) throw failures[0];
  }

  /** Runs the user's code. An error that the code throws or leaves unhandled fails the test. */
  runUserCode(action: () => void, when?: string): void {
    try {
      throwUnhandled(action);
    } catch (cause) {
      throw this.#uncaught(when ?? `by ${this.describeNow()}`, cause);
    }
    if (this.#holdReason === undefined) return;
    throw new Error(
      `${this.#title}: ticks were held back at ${this.describeNow()}, because ${this.#holdReason}. ` +
        'The test is synchronous, so nothing from a worker or a promise can arrive. ' +
        'Give the game a pool from createPool(jobs, { inline: true }), with jobs that are not async.',
    );
  }

  /** Sends a control's value, stamped with the present time. */
  send(control: string, value: number): void {
    this.sendEvent({ control, value, timeStamp: this.now });
  }

  sendEvent(event: ControlEvent): void {
    this.#inputSent = true;
    this.#input.emit(event);
  }

  /** Throws if the game never subscribed to the input sent. Such a test would pass unplayed. */
  requireInputSubscribed(): void {
    if (!this.#inputSent || this.#inputSubscribed) return;
    throw new Error(
      `${this.#title}: input was sent, but nothing subscribed to input$. ` +
        'Pass it to the game, as in createActions(loop, controls, { input: input$ }).',
    );
  }

  /** Runs the events that are due by `time`, each at its own time. */
  perform(queue: EventQueue, time: number): void {
    const now = this.time;
    for (const event of queue.due(time)) {
      this.time = event.time;
      event.run();
    }
    this.time = now;
  }

  /** Runs the events that a frame at `time` covers, then the frame. Time 0 starts the loop. */
  frame(time: number, queue: EventQueue): void {
    this.time = time;
    this.runUserCode(() => this.perform(queue, time));
    this.runUserCode(() =>
      time === 0 ? this.loop.start() : this.#clock.next(time + this.#offset),
    );
  }

  /** Sets the clock's reading, for a loop whose frames come from a recording. */
  follow(reading: number): void {
    this.time = reading - this.#offset;
    this.#clock.next(reading);
  }

  /** Moves the clock on by time that the loop never sees. Later timestamps move with the clock. */
  skip(gap: number): void {
    this.#offset += gap;
    this.#skipping = true;
    this.runUserCode(() => this.#clock.next(this.time + this.#offset));
    this.#skipping = false;
  }

  #replaceClocks(): () => void {
    return replaceClocks(() => this.#clock.value, this.#epoch);
  }

  #uncaught(when: string, cause: unknown): Error {
    return new Error(`${this.#title}: uncaught ${when}: ${showError(cause)}`, { cause });
  }
}

/** Formats a time for an error message, such as "16.67 ms". */
export function formatMs(time: number): string {
  return `${Number(time.toFixed(2))} ms`;
}
