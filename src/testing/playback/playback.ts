import { noop, type Observable, type Observer, tap } from 'rxjs';
import { requireObservable, requireOneOf } from '../../internal/validate';
import { type LoopRunner, loopOf } from '../../loop/core';
import type { FrameEntry, Recording } from '../../recording/format';
import { Player, type SendInput } from '../../recording/player';
import { type Coroutine, END_HOLD, type GameFunction, TestHarness } from '../harness';

/** How long a run waits for a tick, once the recording has run out, before it fails. */
const MAX_TICKLESS_MS = 60_000;

export interface PlayOptions {
  /**
   * Whether to throw where the ticks or a `traced` stream first differ from the recording; true by
   * default. Turn this off to play a recording on rules that have changed on purpose.
   */
  verify?: boolean;
  /**
   * Whether a view paused or scaled the loop from a tick, a timer or a reaction to input; false by
   * default. Playing then makes each such change that the game does not, and cannot notice a lost one.
   */
  viewPauses?: boolean;
}

interface RunHooks<T> {
  /** Called once the game is built, and before its results are subscribed. */
  readonly prepare?: () => void;
  /** Hears the game's results. */
  readonly observer?: Partial<Observer<T>>;
  /** Whether playing goes on after an uncaught error, as a page does. */
  readonly ignoresErrors?: boolean;
}

/** One run of a game on a harness whose frames and input come from a recording. */
export class Playback {
  readonly harness: TestHarness;
  /** Gets each recorded input event at its moment. */
  sendInput: SendInput = (event) => this.harness.sendEvent(event);
  readonly #title: string;
  readonly #loop: LoopRunner;
  readonly #player: Player;
  /** Whether the tick after the run's last has fallen due, or the run is over. */
  #isPastEnd = false;

  /** @param title - The prefix of the run's error messages. */
  constructor(title: string, recording: Omit<Recording, 'ticks'>, options: PlayOptions) {
    const { verify = true, viewPauses = false } = options;
    requireOneOf(title, 'verify', verify, [true, false]);
    requireOneOf(title, 'viewPauses', viewPauses, [true, false]);
    const first = recording.entries.find((entry): entry is FrameEntry => entry.kind === 'frame');
    this.harness = new TestHarness(title, recording.settings, first?.timestamp);
    this.#title = title;
    this.#loop = loopOf(this.harness.loop);
    const { counter } = this.#loop.game;
    this.harness.describeNow = () =>
      counter.index < 0 ? 'the first tick' : `tick ${counter.index}`;
    this.#player = new Player(this.#loop, recording, {
      sendInput: (event, entry) => this.sendInput(event, entry),
      verify,
      viewPauses,
    });
  }

  /** The index of the loop's latest tick: -1 before the first, and Infinity after the run's end. */
  get tick(): number {
    return this.#isPastEnd ? Infinity : this.#loop.game.counter.index;
  }

  /** Whether a tick has come in another frame than in the recording. */
  get hasDrifted(): boolean {
    return this.#player.hasDrifted;
  }

  /** Builds the game, plays the whole recording, and disposes of everything however that ends. */
  *run<T>(game: GameFunction<T>, next: (value: T) => void): Coroutine<void> {
    yield* this.#withGame(game, { observer: { next } }, () => {
      this.#playRecordedFrames();
      this.harness.requireInputSubscribed();
      this.#player.verifyEnd();
      this.#requireNoDivergence();
    });
  }

  /**
   * Like `run`, but plays until the tick after `lastTick` falls due. If the recording ends before
   * `lastTick`, even frames follow.
   */
  *runThrough<T>(
    lastTick: number,
    game: GameFunction<T>,
    hooks: RunHooks<T> = {},
  ): Coroutine<void> {
    const { counter } = this.#loop.game;
    this.#loop.holds.add(() => (counter.index >= lastTick ? END_HOLD : undefined));
    let divergence: string | undefined;
    this.#loop.observers.add({
      tickHeld: (reason) => {
        if (reason !== END_HOLD || this.#isPastEnd) return;
        this.#isPastEnd = true;
        // The player takes the held tick for a difference.
        divergence = this.#player.divergence?.message;
      },
    });
    yield* this.#withGame(game, hooks, () => {
      this.#playRecordedFrames(hooks.ignoresErrors);
      if (!this.#isPastEnd) this.#requireNoDivergence();
      if (divergence) throw new Error(`${this.#title}: ${divergence}`);
      this.#playEvenFrames(lastTick);
      this.#isPastEnd = true;
      this.harness.requireInputSubscribed();
    });
  }

  *#withGame<T>(
    game: GameFunction<T>,
    { prepare = noop, observer = {} }: RunHooks<T>,
    play: () => void,
  ): Coroutine<void> {
    const { harness } = this;
    const result$ = (yield* harness.setUp(() =>
      game(harness.loop, harness.input$),
    )) as Observable<T>;
    harness.run(() => {
      requireObservable(this.#title, 'what game returns', result$);
      prepare();
      // With no handler, the stream's error fails the run as any uncaught error does.
      const subscribe = (): void =>
        harness.subscriptions.add(result$.pipe(tap(observer)).subscribe());
      harness.runUserCode(subscribe, 'in set-up');
      play();
    });
  }

  #playRecordedFrames(ignoresErrors = false): void {
    const player = this.#player;
    while (!player.isFinished && !this.#isPastEnd) {
      const frame = player.nextFrame;
      if (frame) this.harness.follow(frame.timestamp);
      try {
        this.harness.runUserCode(() => player.playFrame());
      } catch (error) {
        // An error of the game is the cause of the harness's. A tick that is held for ever has none.
        if (!ignoresErrors || !Object.hasOwn(error as Error, 'cause')) throw error;
      }
    }
  }

  #playEvenFrames(lastTick: number): void {
    const { game, readings, settings } = this.#loop;
    for (let ticklessMs = 0; this.tick < lastTick && !game.lifetime.closeReason;) {
      const [tick, timestamp] = [this.tick, readings.latest + settings.step];
      this.harness.follow(timestamp);
      this.harness.runUserCode(() => this.#player.playExtraFrame(timestamp, settings.step));
      ticklessMs = this.tick > tick ? 0 : ticklessMs + settings.step;
      if (ticklessMs < MAX_TICKLESS_MS) continue;
      throw new Error(
        `${this.#title}: tick ${tick + 1} never comes, because the loop itself is paused or at scale 0`,
      );
    }
    if (this.tick >= lastTick) return;
    throw new Error(
      `${this.#title}: tick ${this.tick + 1} never comes, because the loop has ended`,
    );
  }

  #requireNoDivergence(): void {
    const { divergence } = this.#player;
    if (divergence) throw new Error(`${this.#title}: ${divergence.message}`);
  }
}
