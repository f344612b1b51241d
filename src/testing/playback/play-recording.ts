import type { Observable } from 'rxjs';
import { requireFunction, requireKnownOptions, requireOneOf } from '../../internal/validate';
import type { ControlEvent } from '../../input/controls';
import type { Loop } from '../../loop/core';
import { parseRecording } from '../../recording/format';
import { type Coroutine, type GameFunction, runCoroutine } from '../harness';
import { Playback } from './playback';

export interface PlayOptions {
  /**
   * Whether to throw where the ticks or a `traced` stream first differ from the recording; true by
   * default. Turn this off to play a recording on rules that have changed on purpose.
   */
  verify?: boolean;
}

const CALL = 'playRecording';

/**
 * Plays a recording on a fresh loop, as fast as it can, and returns what the game's stream emitted.
 * Throws a `RecordingError` if the text is damaged. Also throws if the game fails, or if one of its
 * `traced` streams differs from the recording.
 *
 * @param game - Builds a fresh game on the given loop, and returns the stream of its results.
 * @example
 * const scores = playRecording(readFileSync('bug.recording', 'utf8'), createGame);
 */
export function playRecording<T>(
  recording: string,
  game: (loop: Loop, input$: Observable<ControlEvent>) => Observable<T>,
  options?: PlayOptions,
): T[];
/**
 * The same for a game whose set-up is async. The recording plays once the set-up has ended. Await
 * the result, which rejects where playing would throw.
 *
 * @example
 * await playRecording(text, async (loop, input$) => createGame(loop, input$, await HavokPhysics()));
 */
export function playRecording<T>(
  recording: string,
  game: (loop: Loop, input$: Observable<ControlEvent>) => PromiseLike<Observable<T>>,
  options?: PlayOptions,
): Promise<T[]>;
export function playRecording<T>(
  recording: string,
  game: GameFunction<T>,
  options: PlayOptions = {},
): T[] | Promise<T[]> {
  return runCoroutine(play(recording, game, options));
}

function* play<T>(text: string, game: GameFunction<T>, options: PlayOptions): Coroutine<T[]> {
  requireFunction(CALL, 'game', game);
  requireKnownOptions(CALL, options, ['verify']);
  const { verify = true } = options;
  requireOneOf(CALL, 'verify', verify, [true, false]);

  const values: T[] = [];
  const playback = new Playback(CALL, parseRecording(CALL, text), verify);
  yield* playback.run(game, (value) => values.push(value));
  return values;
}
