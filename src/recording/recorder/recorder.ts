import { type Observable, Subscription } from 'rxjs';
import { Lifetime, reportUnhandledError, tryOrReport, ValueEmitter } from '../../internal/emitter';
import { fail, requireFunction, requireKnownOptions, requireWhole } from '../../internal/validate';
import type { ControlEvent } from '../../input/controls';
import { type Loop, type LoopRunner, requireLoop } from '../../loop/core';
import type { StepSettings } from '../../time/frames';
import { channelsOf } from '../channels';
import { MAX_RECORDING_CHARACTERS, parseRecording, type Recording } from '../format';
import { Journal } from './journal';
import { playInPage } from './page-playback';
import { RecordedInput } from './recorded-input';
import { reloadWith, takeHandover } from './reload';
import type { TraceLog } from './trace-log';
import { uncaughtErrors } from './uncaught';

export interface RecorderOptions {
  /**
   * A recording to play first, in real time and with drawing. It takes the place of the clock and
   * the devices. At its end they take over, and the recorder goes on from there.
   */
  play?: string;
  /**
   * Gets the recording so far when an error goes uncaught, for a bug report. Errors in the next ten
   * seconds are passed over, since a broken game may throw in every tick.
   */
  onUncaught?: (recording: string, error: unknown) => void;
  /** The length in characters at which recording stops; by default 32,000,000, which is the most. */
  maxLength?: number;
}

/** What a {@link Recorder} is doing. */
export type RecorderStatus =
  | { readonly kind: 'playing'; readonly ticksPlayed: number; readonly ticks: number }
  | { readonly kind: 'recording' }
  | { readonly kind: 'stopped'; readonly reason: string };

/** Keeps what comes into a loop from outside, so that the game can be played again exactly. */
export interface Recorder {
  /**
   * Records the game's input, and passes it on. Merge all devices first. The result's subscribers
   * share one subscription to the source.
   *
   *     devices$          -a--b-
   *     recorder.input    -a--b-
   */
  readonly input: <E extends ControlEvent>(source: Observable<E>) => Observable<E>;
  /** The current status, and then each change. Completes on disposal. */
  readonly status$: Observable<RecorderStatus>;
  /** The recording so far, as text. Recording goes on. This also works after disposal. */
  save(): string;
  /** Stops recording, as the loop's disposal does. Input still passes. */
  dispose(): void;
}

const CALL = 'createRecorder';
/** Room for the first line, and for a few frames. */
const MIN_RECORDING_CHARACTERS = 1000;
const UNCAUGHT_INTERVAL_MS = 10_000;

const recordersByLoop = /* @__PURE__ */ new WeakMap<LoopRunner, LoopRecorder>();
let recorderCount = 0;

/**
 * Records a game: the loop's settings and frames, the input, pauses and scales from outside the
 * loop, and whatever passes through `recorded`, `recordedValue` and `traced`. Make the recorder
 * straight after the loop, and before the game.
 *
 * @example
 * const recorder = createRecorder(loop);
 * createGame(loop, devices$.pipe(recorder.input)).subscribe(draw);
 * loop.start();
 * // Later, and perhaps in Node: playRecording(recorder.save(), createGame)
 */
export function createRecorder(loop: Loop, options: RecorderOptions = {}): Recorder {
  const runner = requireLoop(CALL, loop);
  requireKnownOptions(CALL, options, ['play', 'onUncaught', 'maxLength']);
  const { play, onUncaught, maxLength = MAX_RECORDING_CHARACTERS } = options;
  if (onUncaught !== undefined) requireFunction(CALL, 'onUncaught', onUncaught);
  requireWhole(CALL, 'maxLength', maxLength, MIN_RECORDING_CHARACTERS);
  if (maxLength > MAX_RECORDING_CHARACTERS) {
    fail(CALL, 'maxLength', `at most ${MAX_RECORDING_CHARACTERS}`, maxLength);
  }
  if (runner.connection || runner.real.counter.index >= 0 || runner.game.counter.index >= 0) {
    throw new Error(`${CALL}: the loop has been started. A recording must begin before that`);
  }
  if (recordersByLoop.has(runner)) throw new Error(`${CALL}: the loop has a recorder already`);
  if (channelsOf(runner).isUsed) {
    throw new Error(
      `${CALL}: the game has been made already, so the recording would lack its start. Make the ` +
        'recorder before any match, and before any use of recordedValue, recorded or traced',
    );
  }

  const number = recorderCount++;
  const handover = takeHandover(number);
  const text = handover?.text ?? play;
  const recording = text === undefined ? undefined : parseRecording(CALL, text);
  if (recording) requireSameSettings(runner.settings, recording.settings);

  const recorder = new LoopRecorder(runner, number, maxLength, onUncaught);
  if (recording) recorder.play(recording, handover?.tick);
  return {
    input: (source) => recorder.input.pipe(source),
    status$: recorder.status.asObservable(),
    save: () => recorder.save(),
    dispose: () => recorder.dispose(),
  };
}

/** A loop's recorder, until that is disposed. */
export function recorderOf(loop: LoopRunner): LoopRecorder | undefined {
  return recordersByLoop.get(loop);
}

/** A recorder as the overlay sees it. */
export class LoopRecorder {
  readonly #lifetime = new Lifetime();
  readonly status = new ValueEmitter<RecorderStatus>({ kind: 'recording' }, this.#lifetime);
  readonly input: RecordedInput;
  /** The tick that `goBack` asked for, if that is why this page was loaded. */
  seekTick: number | undefined;
  /** The first tick that the recording does not hold in full, once recording has stopped. */
  stoppedAt = Infinity;
  /** Where the game left the recording that was played, if it did. */
  divergence: string | undefined;
  readonly #loop: LoopRunner;
  readonly #number: number;
  readonly #journal: Journal;
  readonly #teardown = new Subscription();

  constructor(
    loop: LoopRunner,
    number: number,
    maxLength: number,
    onUncaught: RecorderOptions['onUncaught'],
  ) {
    this.#loop = loop;
    this.#number = number;
    this.#journal = new Journal(loop, maxLength, (reason) => {
      console.warn(`${CALL}: recording has stopped, because ${reason}`);
      this.stoppedAt = Math.max(0, loop.game.counter.index);
      this.status.emit({ kind: 'stopped', reason });
    });
    this.input = new RecordedInput(this.#journal);
    recordersByLoop.set(loop, this);

    let reportedAt = -Infinity;
    const report = (error: unknown): void => {
      if (Date.now() - reportedAt < UNCAUGHT_INTERVAL_MS) return;
      reportedAt = Date.now();
      tryOrReport(() => onUncaught?.(this.save(), error));
    };
    if (onUncaught) this.#teardown.add(uncaughtErrors().subscribe(report));
    this.#teardown.add(
      loop.game.disposal.at('release').subscribe(() => {
        // An error that ends the loop would go uncaught only after the recorder has gone.
        const reason = loop.game.lifetime.closeReason!;
        if ('error' in reason) report(reason.error);
        this.dispose();
      }),
    );
  }

  get traces(): TraceLog {
    return this.#journal.traces;
  }

  save(): string {
    return this.#journal.text();
  }

  /** Reloads the page, whose recorder then plays this recording up to `tick` as fast as it can. */
  goBack(tick: number): void {
    reloadWith({ recorder: this.#number, tick, text: this.save() });
  }

  play(recording: Recording, seekTick: number | undefined): void {
    const { input, status } = this;
    const ticks = Math.min(recording.ticks, (seekTick ?? Infinity) + 1);
    const progress = (): RecorderStatus => ({
      kind: 'playing',
      ticksPlayed: this.#loop.game.counter.index + 1,
      ticks,
    });
    const update = (next: RecorderStatus): void => {
      if (status.value.kind !== 'stopped') status.emit(next);
    };
    this.seekTick = seekTick;
    input.isMuted = true;
    update(progress());
    const playing = playInPage(this.#loop, recording, seekTick, {
      sendInput: (event) => input.send(event),
      progressed: () => update(progress()),
      ended: (divergence) => {
        this.divergence = divergence?.message;
        input.releaseControls();
        input.isMuted = false;
        update({ kind: 'recording' });
        if (divergence) reportUnhandledError(new Error(`${CALL}: ${divergence.message}`));
      },
    });
    this.#teardown.add(playing);
  }

  dispose(): void {
    this.#journal.stop();
    this.#teardown.unsubscribe();
    if (recordersByLoop.get(this.#loop) === this) recordersByLoop.delete(this.#loop);
    this.#lifetime.end();
  }
}

function requireSameSettings(own: StepSettings, recorded: StepSettings): void {
  for (const name of ['step', 'maxDelta', 'stall'] as const) {
    if (own[name] === recorded[name]) continue;
    fail(CALL, `the loop's ${name}`, `the recording's, ${recorded[name]}`, own[name]);
  }
}
