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
import { FRAME_PHASES, TICK_PHASES } from '../../loop/schedule';
import { channelsOf, type RecordingBoundary, runInSource, type TraceListener } from '../channels';
import {
  checksumOf,
  type EmissionEntry,
  encodeValue,
  type Entry,
  type Moment,
  type Occasion,
  type Outcome,
  outcomeOfError,
  RecordingWriter,
} from '../format';
import { TOOL_PAUSE } from '../player';
import { TraceLog } from './trace-log';

const MAX_KNOWN_CHECKSUMS = 256;
const MAX_KNOWN_CHARACTERS = 64;

/** Watches a loop, and writes down everything that comes into it from outside. */
export class Journal implements RecordingBoundary {
  readonly traces = new TraceLog();
  readonly #loop: LoopRunner;
  readonly #writer: RecordingWriter;
  readonly #maxLength: number;
  readonly #onFailure: (reason: string) => void;
  readonly #hooks = new Subscription();
  /** The loop's subscription to its clock, as the previous frame found it. */
  #connection: Subscription | undefined;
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
  readonly #knownChecksums = new Map<string, number>();
  /** Whether each traced stream still gets checksums. */
  readonly #isChecksummed = new Map<string, boolean>();

  /** @param onFailure - Called with a sentence if the journal has to stop. */
  constructor(loop: LoopRunner, maxLength: number, onFailure: (reason: string) => void) {
    this.#loop = loop;
    this.#writer = new RecordingWriter(loop.settings, maxLength);
    this.#maxLength = maxLength;
    this.#onFailure = onFailure;

    const channels = channelsOf(loop);
    channels.recorder = this;
    channels.traceListeners.add(this.#noteTrace);
    this.#hooks.add(() => {
      channels.recorder = undefined;
      channels.traceListeners.delete(this.#noteTrace);
    });
    this.#hooks.add(
      loop.observers.add({
        frameStarted: () => this.#startFrame(),
        frameEnded: () => (this.#isInFrame = false),
        tickStarted: () => this.#startTick(),
        tickEnded: () => this.#endTick(),
        tickHeld: () => this.#isInFrame && this.#write({ kind: 'hold' }),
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
      let isSubscribing = true;
      const pass = (outcome: () => EmissionEntry['outcome'], send: () => void): void => {
        if (this.#isSuspended && !isSubscribing) {
          return void this.#postponedArrivals.push(() => pass(outcome, send));
        }
        this.#attempt(() => {
          const occasion = this.#occasion(isSubscribing ? 'subscription' : undefined);
          this.#write({ kind: 'emission', name, subscription, outcome: outcome(), ...occasion });
        });
        this.#react(send);
      };
      // The wrapper gets hold of the subscription first, so that it can halt a synchronous source.
      new Observable<T>((inner) => {
        subscriber.add(inner);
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
    let value: T;
    try {
      value = runInSource(channelsOf(this.#loop), true, read);
    } catch (error) {
      this.#write({ kind: 'read', name, outcome: outcomeOfError(error) });
      throw error;
    }
    this.#attempt(() => {
      this.#write({ kind: 'read', name, outcome: outcomeOf('recordedValue', name, value) });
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
    const isOutside = !this.#isGameRunning(this.#loop.game);
    this.#react(call);
    return isOutside;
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
    this.#connection = connection;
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
    this.#isTickOpen = true;
    this.#write({ kind: this.#isInFrame ? 'tick' : 'step', waiting: waiting.length });
  }

  #endTick(): void {
    this.#isTickOpen = false;
    for (let i = 0; i < this.#postponedEntries.length; i++) this.#write(this.#postponedEntries[i]!);
    this.#postponedEntries.length = 0;
    if (this.#postponedArrivals.length) this.#postponedArrivals.splice(0).forEach(tryOrReport);
  }

  /** Writes down a change of speed, unless the game will make it again when it is played. */
  #noteSpeed(timeline: TimelineNode, reason: string | undefined): void {
    if (this.#isGameRunning(timeline)) return;
    // While a recording plays, `PagePauses` keeps the page's own pauses from the game.
    if (channelsOf(this.#loop).player && TOOL_PAUSE.test(reason ?? '')) return;

    const path: string[] = [];
    for (let node: TimelineNode | undefined = timeline; node; node = node.parent) {
      path.unshift(node.name);
    }
    const change =
      reason === undefined
        ? ({ kind: 'scale', scale: timeline.scale } as const)
        : ({ kind: timeline.pauseReasons?.has(reason) ? 'pause' : 'resume', reason } as const);
    this.#write({ kind: 'speed', path, change, ...this.#occasion() });
  }

  readonly #noteTrace: TraceListener = (name, notification) => {
    if (!this.#isChecksummed.has(name)) {
      this.#isChecksummed.set(name, true);
      this.traces.names.add(name);
      this.#write({ kind: 'checksum', name, checksum: undefined });
    }
    if (notification?.kind !== 'N' || !this.#isChecksummed.get(name)) return;
    try {
      const text = encodeValue(`traced(${describe(name)})`, notification.value);
      this.traces.add({ tick: this.#loop.game.counter.index, name, text });
      this.#write({ kind: 'checksum', name, checksum: this.#checksumOf(text) });
    } catch (error) {
      // The recording still plays without this stream's checksums.
      this.#isChecksummed.set(name, false);
      this.traces.names.delete(name);
      this.traces.refusedNames.add(name);
      reportUnhandledError(error);
    }
  };

  /** Most traced values are a few words or numbers, which come again and again. */
  #checksumOf(text: string): number {
    let checksum = this.#knownChecksums.get(text);
    if (checksum !== undefined) return checksum;
    checksum = checksumOf(text);
    if (this.#knownChecksums.size === MAX_KNOWN_CHECKSUMS) this.#knownChecksums.clear();
    if (text.length <= MAX_KNOWN_CHARACTERS) this.#knownChecksums.set(text, checksum);
    return checksum;
  }

  #occasion(moment = this.#moment()): Occasion {
    return { moment, cause: markCurrentEvent()?.timeStamp };
  }

  #moment(): Moment {
    if (!this.#isInFrame && !this.#isInTick) return 'between';
    const { game, real } = this.#loop;
    const tickSlot = (this.#isInTick ? game : real).group.schedule.current;
    if (tickSlot) return TICK_PHASES[tickSlot.place.phase]!;
    const frameSlot = game.frameSchedule!.current;
    return frameSlot ? FRAME_PHASES[frameSlot.place.phase]! : 'timers';
  }

  #react(send: () => void): void {
    this.#reactionDepth++;
    try {
      runInSource(channelsOf(this.#loop), false, send);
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
