import type { Observable } from 'rxjs';
import { requireFunction, requireKnownOptions } from '../../internal/validate';
import type { ControlEvent } from '../../input/controls';
import type { Loop } from '../../loop/core';
import { parseRecording } from '../../recording/format';
import { type Coroutine, type GameFunction, runCoroutine } from '../harness';
import { Playback, type PlayOptions } from './playback';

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
  requireKnownOptions(CALL, options, ['verify', 'viewPauses']);

  const values: T[] = [];
  const playback = new Playback(CALL, parseRecording(CALL, text), options);
  yield* playback.run(game, (value) => values.push(value));
  return values;
}
