import { type Observable, tap } from 'rxjs';
import { requireObservable } from '../../internal/validate';
import { loopOf } from '../../loop/core';
import type { FrameEntry, Recording } from '../../recording/format';
import { Player } from '../../recording/player';
import { type Coroutine, type GameFunction, TestHarness } from '../harness';

/** One run of a game on a harness whose frames and input come from a recording. */
export class Playback {
  readonly harness: TestHarness;
  readonly #title: string;
  readonly #player: Player;

  /** @param title - The prefix of the run's error messages. */
  constructor(title: string, recording: Omit<Recording, 'ticks'>, verify: boolean) {
    const first = recording.entries.find((entry): entry is FrameEntry => entry.kind === 'frame');
    const harness = new TestHarness(title, recording.settings, first?.timestamp);
    this.harness = harness;
    this.#title = title;
    this.#player = new Player(loopOf(harness.loop), recording, {
      sendInput: (event) => harness.sendEvent(event),
      verify,
    });
  }

  /** Builds the game, plays the whole recording, and disposes of everything however that ends. */
  *run<T>(game: GameFunction<T>, next: (value: T) => void): Coroutine<void> {
    const { harness } = this;
    const player = this.#player;
    const result$ = (yield* harness.setUp(() =>
      game(harness.loop, harness.input$),
    )) as Observable<T>;
    harness.run(() => {
      requireObservable(this.#title, 'what game returns', result$);
      // With no handler, the stream's error fails the run as any uncaught error does.
      const subscribe = (): void => harness.subscriptions.add(result$.pipe(tap(next)).subscribe());
      harness.runUserCode(subscribe, 'in set-up');
      while (!player.isFinished) {
        const frame = player.nextFrame;
        if (frame) harness.follow(frame.timestamp);
        harness.runUserCode(() => player.playFrame());
      }
      harness.requireInputSubscribed();
      player.verifyEnd();
      if (player.divergence) throw new Error(`${this.#title}: ${player.divergence.message}`);
    });
  }
}
