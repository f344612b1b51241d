import type { Observable } from 'rxjs';
import { describe, requireFunction, requireKnownOptions } from '../../internal/validate';
import type { ControlEvent } from '../../input/controls';
import { type Loop, loopOf } from '../../loop/core';
import { channelsOf } from '../../recording/channels';
import { encodeValue, entriesThrough, parseRecording } from '../../recording/format';
import type { Trace } from '../../recording/recorder';
import { type Coroutine, type GameFunction, runCoroutine } from '../harness';
import { Playback, type PlayOptions } from '../playback';
import { layOutTest } from './compose-test';
import { type GameImport, readGameImport, requireStretch } from './test-options';

export interface WriteTestOptions extends PlayOptions {
  /** The index of the first tick to draw. */
  from: number;
  /** The index of the last tick to draw. A test draws up to 300 ticks. */
  to: number;
  /** The export and the module that the test imports; `createGame` from './game' by default. */
  import?: GameImport;
}

const CALL = 'writeTest';

/**
 * Plays a recording, and returns the text of a Vitest file with a marble diagram of the ticks `from`
 * to `to`: the input, and what the game's `traced` streams emitted. The test passes as it is,
 * unless the game threw: then the test fails with that error until it is mended.
 *
 * @example
 * writeFileSync('bug.test.ts', writeTest(recording, createGame, { from: 400, to: 440 }));
 */
export function writeTest(
  recording: string,
  game: (loop: Loop, input$: Observable<ControlEvent>) => Observable<unknown>,
  options: WriteTestOptions,
): string;
/** The same for a game whose set-up is async. Await the result. */
export function writeTest(
  recording: string,
  game: (loop: Loop, input$: Observable<ControlEvent>) => PromiseLike<Observable<unknown>>,
  options: WriteTestOptions,
): Promise<string>;
export function writeTest(
  recording: string,
  game: GameFunction<unknown>,
  options: WriteTestOptions,
): string | Promise<string> {
  return runCoroutine(write(recording, game, options));
}

function* write(
  text: string,
  game: GameFunction<unknown>,
  options: WriteTestOptions,
): Coroutine<string> {
  requireFunction(CALL, 'game', game);
  requireKnownOptions(CALL, options, ['from', 'to', 'import', 'verify', 'viewPauses']);
  const { from, to, viewPauses = false } = options;
  const gameImport = readGameImport(CALL, 'import', options.import);
  const { settings, entries, ticks } = parseRecording(CALL, text);
  requireStretch(CALL, options, ticks);

  const recording = { settings, entries: entriesThrough(entries, to) };
  const playback = new Playback(CALL, recording, options);
  const traces = new Map<string, Trace[]>();
  let failure: Error | undefined;
  channelsOf(loopOf(playback.harness.loop)).traceListeners.add((name, notification) => {
    const { tick } = playback;
    if (tick > to) return;
    if (!traces.has(name)) traces.set(name, []);
    if (tick < from || notification?.kind !== 'N') return;
    try {
      const call = `${CALL}: traced(${describe(name)}) at tick ${tick}`;
      traces.get(name)!.push({ tick, name, text: encodeValue(call, notification.value) });
    } catch (error) {
      // Thrown from here, the error would go into the game's own stream.
      failure ??= error as Error;
    }
  });
  yield* playback.runThrough(to, game, { ignoresErrors: true });
  if (failure) throw failure;
  return layOutTest(CALL, recording, traces, { from, to }, { game: gameImport, viewPauses });
}
