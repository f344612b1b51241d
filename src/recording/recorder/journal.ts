import { Observable, Subscription } from 'rxjs';
import { reportUnhandledError, tryOrReport } from '../../internal/emitter';
import { describe } from '../../internal/validate';
import { markCurrentEvent } from '../../input/actions';
import type { ControlEvent } from '../../input/controls';
import {
  type Arrival,
  isDueAt,
  type LoopRunner,
  noteArrival,
  type TimelineNode,
} from '../../loop/core';
import {
  channelsOf,
  markSourceSubscriber,
  type RecordingBoundary,
  runInSource,
  runningPhase,
  speedOf,
  SpeedWatch,
  type TraceListener,
} from '../channels';
import {
  type EmissionEntry,
  encodeValue,
  type Entry,
  isOutside,
  type Moment,
  type Occasion,
  type Origin,
  type Outcome,
  outcomeOfError,
  RecordingWriter,
} from '../format';
import { TOOL_PAUSE } from '../player';
import { TraceLog } from './trace-log';

/** Watches a loop, and writes down everything that comes into it from outside. */
export class Journal implements RecordingBoundary {
  readonly traces = new TraceLog((entry) => this.#write(entry));
  readonly #loop: LoopRunner;
  readonly #writer: RecordingWriter;
  readonly #maxLength: number;
  readonly #onFailure: (reason: string) => void;
  readonly #hooks = new Subscription();
  /** The loop's subscription to its clock, as the previous frame found it. */
  #connection: Subscription | undefined;
  /** The same, as the recording has it so far. */
  #notedConnection: Subscription | undefined;
  readonly #speeds = new SpeedWatch();
  #isInFrame = false;
  #isTickOpen = false;
  /**
   * What has happened while a tick was suspended between two slots. A recording has only whole
   * ticks, so these entries are written, and then these arrivals reach the game, after that tick.
   */
  readonly #postponedEntries: Entry[] = [];
  readonly #postponedArrivals: (() => void)[] = [];
  /** Above 0 while the game reacts to something that has been written down. */
  #reactionDepth = 0;
  /** The input events that no tick has taken yet. */
  readonly #waiting: Arrival[] = [];
  readonly #subscriptionCounts = new Map<string, number>();

  /** @param onFailure - Called with a sentence if the journal has to stop. */
  constructor(loop: LoopRunner, maxLength: number, onFailure: (reason: string) => void) {
    this.#loop = loop;
    this.#writer = new RecordingWriter(loop.settings, maxLength);
    this.#maxLength = maxLength;
    this.#onFailure = onFailure;

    const channels = channelsOf(loop);
    channels.recorder = this;
    const noteTrace: TraceListener = (name, notification) =>
      this.traces.note(loop.game.counter.index, name, notification);
    channels.traceListeners.add(noteTrace);
    this.#hooks.add(() => {
      channels.recorder = undefined;
      channels.traceListeners.delete(noteTrace);
    });
    this.#hooks.add(
      loop.observers.add({
        frameStarted: () => this.#startFrame(),
        frameEnded: () => (this.#isInFrame = false),
        tickStarted: () => this.#startTick(),
        tickEnded: () => this.#endTick(),
        tickHeld: () => this.#write({ kind: this.#isInFrame ? 'hold' : 'held step' }),
        speedChanged: (timeline, reason) => this.#noteSpeed(timeline as TimelineNode, reason),
      }),
    );
  }

  text(): string {
    return this.#writer.text();
  }

  stop(): void {
    this.#hooks.unsubscribe();
    this.#endTick();
  }

  /** Writes an input event down, and calls `send` to give it to the game. */
  input(event: ControlEvent, send: () => void): void {
    if (this.#isSuspended) return void this.#postponedArrivals.push(() => this.input(event, send));
    if (!this.#hooks.closed) {
      this.#attempt(() => this.#write({ kind: 'input', event, ...this.#occasion() }));
      this.#waiting.push(noteArrival(this.#loop.readings, event.timeStamp));
    }
    this.#react(send);
  }

  stream<T>(name: string, source: Observable<T>): Observable<T> {
    return new Observable((subscriber) => {
      const subscription = this.#subscriptionCounts.get(name) ?? 0;
      this.#subscriptionCounts.set(name, subscription + 1);
      this.#write({ kind: 'subscription', name, origin: this.#origin() });
      const { isInSource = false } = channelsOf(this.#loop);
      let isSubscribing = true;
      const pass = (outcome: () => EmissionEntry['outcome'], send: () => void): void => {
        if (this.#isSuspended && !isSubscribing) {
          return void this.#postponedArrivals.push(() => pass(outcome, send));
        }
        this.#attempt(() => {
          const occasion = this.#occasion(isSubscribing ? 'subscription' : undefined);
          this.#write({ kind: 'emission', name, subscription, outcome: outcome(), ...occasion });
        });
        this.#react(send, isSubscribing && isInSource);
      };
      // The wrapper gets hold of the subscription first, so that it can halt a synchronous source.
      new Observable<T>((inner) => {
        subscriber.add(inner);
        markSourceSubscriber(inner);
        runInSource(channelsOf(this.#loop), true, () => source.subscribe(inner));
      }).subscribe({
        next: (value) =>
          pass(
            () => outcomeOf('recorded', name, value),
            () => subscriber.next(value),
          ),
        error: (error: unknown) =>
          pass(
            () => outcomeOfError(error),
            () => subscriber.error(error),
          ),
        complete: () =>
          pass(
            () => ({ kind: 'complete' }),
            () => subscriber.complete(),
          ),
      });
      isSubscribing = false;
    });
  }

  read<T>(name: string, read: () => T): T {
    const origin = this.#origin();
    let value: T;
    try {
      value = runInSource(channelsOf(this.#loop), true, read);
    } catch (error) {
      this.#write({ kind: 'read', name, outcome: outcomeOfError(error), origin });
      throw error;
    }
    this.#attempt(() => {
      this.#write({ kind: 'read', name, outcome: outcomeOf('recordedValue', name, value), origin });
    });
    return value;
  }

  /** Runs an action at once or, during a frame or a tick, when that has ended. */
  betweenFrames(action: () => void): void {
    if (!this.#isInFrame && !this.#isInTick) return action();
    const run = (): void => {
      stop();
      action();
    };
    const stop = this.#loop.observers.add(
      this.#isInFrame ? { frameEnded: run } : { tickEnded: run },
    );
  }

  runCall(call: () => void): boolean {
    const isByGame = this.#isGameRunning(this.#loop.game);
    this.#react(call);
    return !isByGame;
  }

  /** Whether the running code is the game's: a slot, a timer, a reaction or a `rate$` handler. */
  #isGameRunning(timeline: TimelineNode): boolean {
    if (this.#isInFrame || this.#isInTick || this.#reactionDepth) return true;
    // A job waits if a `rate$` handler is running.
    let isHandlerRunning = true;
    timeline.group.notifications.run(() => (isHandlerRunning = false));
    return isHandlerRunning;
  }

  get #isSuspended(): boolean {
    return !!this.#loop.game.group.suspended && !this.#hooks.closed;
  }

  get #isInTick(): boolean {
    return this.#isTickOpen && !this.#isSuspended;
  }

  #startFrame(): void {
    const { connection, readings, real } = this.#loop;
    const restarts = connection !== this.#connection;
    // The frame itself stands for a start, unless one has been written since the previous frame.
    if (this.#notedConnection && this.#notedConnection !== this.#connection) this.#noteClock();
    this.#connection = this.#notedConnection = connection;
    this.#isInFrame = true;
    this.#write({ kind: 'frame', timestamp: readings.latest, delta: real.counter.delta, restarts });
  }

  #startTick(): void {
    const { game, readings } = this.#loop;
    const waiting = this.#waiting;
    if (waiting.length) {
      const kept = waiting.findIndex((event) => !isDueAt(readings, event, game.counter.timestamp));
      waiting.splice(0, kept < 0 ? waiting.length : kept);
    }
    if (!this.#isInFrame) this.#noteClock();
    this.#isTickOpen = true;
    this.#write({ kind: this.#isInFrame ? 'tick' : 'step', waiting: waiting.length });
  }

  #endTick(): void {
    this.#isTickOpen = false;
    for (let i = 0; i < this.#postponedEntries.length; i++) this.#write(this.#postponedEntries[i]!);
    this.#postponedEntries.length = 0;
    if (this.#postponedArrivals.length) this.#postponedArrivals.splice(0).forEach(tryOrReport);
  }

  #noteSpeed(timeline: TimelineNode, reason: string | undefined): void {
    const isNew = this.#speeds.update(timeline, reason);
    // While a recording plays, `PagePauses` keeps the page's own pauses from the game.
    if (channelsOf(this.#loop).player && TOOL_PAUSE.test(reason ?? '')) return;
    if (!this.#isGameRunning(timeline)) {
      this.#write({ kind: 'speed', ...speedOf(timeline, reason), ...this.#occasion() });
    } else if (isNew) {
      const { ticking, timersPending } = this.#loop.real.group;
      const isInRealTick = ticking || timersPending;
      const isFeeding = this.#moment() === 'timers' && !this.#isInTick && !isInRealTick;
      const occasion = this.#occasion(isFeeding ? 'feed' : undefined);
      this.#write({ kind: 'speed', ...speedOf(timeline, reason), ...occasion, isInner: true });
    }
  }

  /**
   * Writes down a stop or a start that no frame has shown. Actions mute earlier presses when they
   * first find a new start, so it matters which side of a step that start is on.
   */
  #noteClock(): void {
    const { connection } = this.#loop;
    if (connection === this.#notedConnection) return;
    this.#notedConnection = connection;
    this.#write({ kind: connection ? 'start' : 'stop' });
  }

  #occasion(moment = this.#moment()): Occasion {
    return { moment, cause: markCurrentEvent()?.timeStamp };
  }

  #moment(): Moment {
    if (!this.#isInFrame && !this.#isInTick) return 'between';
    return runningPhase(this.#loop) ?? 'timers';
  }

  /** Until the first frame, the game's set-up cannot be told from the page's. */
  #origin(): Origin {
    const { game, real } = this.#loop;
    const phase = runningPhase(this.#loop);
    const hasBegun = real.counter.index >= 0 || game.counter.index >= 0;
    const isByPage = hasBegun && !phase && !this.#isGameRunning(game);
    return {
      moment: phase ?? 'between',
      isForeign: isByPage || !!channelsOf(this.#loop).isInSource,
    };
  }

  #react(send: () => void, isInSource = false): void {
    this.#reactionDepth++;
    try {
      runInSource(channelsOf(this.#loop), isInSource, send);
    } finally {
      this.#reactionDepth--;
    }
  }

  /** A value that cannot be written ends the recording, and not the game. */
  #attempt(write: () => void): void {
    if (this.#hooks.closed) return;
    try {
      write();
    } catch (error) {
      this.#fail((error as Error).message);
      reportUnhandledError(error);
    }
  }

  #write(entry: Entry): void {
    if (this.#isSuspended) return void this.#postponedEntries.push(entry);
    if (isOutside(entry) && entry.moment === 'between') this.#noteClock();
    if (this.#hooks.closed || this.#writer.add(entry)) return;
    this.#fail(`the recording has reached its limit of ${this.#maxLength} characters`);
  }

  #fail(reason: string): void {
    this.stop();
    this.#onFailure(reason);
  }
}

function outcomeOf(call: string, name: string, value: unknown): Outcome {
  return { kind: 'value', text: encodeValue(`${call}(${describe(name)})`, value) };
}
