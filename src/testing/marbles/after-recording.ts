import type { Observable } from 'rxjs';
import {
  fail,
  requireFunction,
  requireKnownOptions,
  requireObject,
  requireWhole,
} from '../../internal/validate';
import type { ControlEvent } from '../../input/controls';
import type { Loop } from '../../loop/core';
import { parseRecording } from '../../recording/format';
import type { Coroutine } from '../harness';
import { Playback, type PlayOptions } from '../playback';
import { assertRows } from './assert-rows';
import type { MarbleContext } from './context';
import { controlsOf, type ControlTables, isControlRow, planInput } from './control-rows';
import { tracksOf } from './control-tracks';
import { malformed, type Row } from './diagram';
import { EditedInput } from './edited-input';
import { RowBindings } from './row-bindings';

/** The recorded game that a diagram goes on from. */
export interface AfterRecording<
  Result = Observable<unknown> | PromiseLike<Observable<unknown>>,
> extends Pick<PlayOptions, 'viewPauses'> {
  /** The text of `recorder.save()`. */
  recording: string;
  /** Builds the game, as for `playRecording`. */
  game: (loop: Loop, input$: Observable<ControlEvent>) => Result;
  /** The index of the loop's tick that is the diagram's first column. */
  tick: number;
}

const CALL = 'marbles';

/** Plays a recording, with a diagram whose columns are the ticks from `after.tick` on. */
export function* playAfterRecording(
  rows: readonly Row[],
  setUp: (context: MarbleContext) => void,
  after: AfterRecording,
  tables: ControlTables,
): Coroutine<void> {
  requireObject(CALL, 'after', after);
  requireKnownOptions(`${CALL}: after`, after, ['recording', 'game', 'tick', 'viewPauses']);
  const { game, tick: firstTick, viewPauses = false } = after;
  requireFunction(CALL, 'after.game', game);
  requireWhole(CALL, 'after.tick', firstTick, 0);
  const recording = parseRecording(CALL, after.recording);
  const { entries, ticks } = recording;
  if (firstTick > ticks)
    fail(CALL, 'after.tick', `at most ${ticks}, where the recording ends`, firstTick);
  const stray = rows.find(
    (row) => !isControlRow(row) && row.kind !== 'output' && row.kind !== 'ticks',
  );
  if (stray) {
    malformed(
      stray.label,
      undefined,
      'after a recording, the rows are key, axis, stick, ticks and output',
    );
  }

  const width = rows[0]!.columns.length;
  const tracks = tracksOf(entries, firstTick, width);
  const columns = planInput(rows, tables, { tracks, length: ticks - firstTick });
  // The rules are about to change, so the recording's checksums are not verified.
  const playback = new Playback(CALL, recording, { verify: false, viewPauses });
  const { harness } = playback;
  const controls = new Set(rows.filter(isControlRow).flatMap(controlsOf));
  new EditedInput(playback, entries, { firstTick, columns, controls }).connect();

  const bindings = new RowBindings(rows, harness, () => playback.tick - firstTick);
  const context: MarbleContext = {
    loop: harness.loop,
    input$: harness.input$,
    source: () => refuse('source'),
    inTicks: () => refuse('inTicks'),
    simulate: () => refuse('simulate'),
    traced: (name) => bindings.traced(name),
    output: (name, stream, as) => bindings.output(name, stream, as),
  };
  yield* playback.runThrough(firstTick + width - 1, game, {
    prepare() {
      bindings.runSetUp(() => setUp(context));
      bindings.start();
    },
  });
  bindings.requireTimelines();
  bindings.requireTraced(entries.flatMap((entry) => (entry.kind === 'checksum' ? entry.name : [])));
  assertRows(
    rows,
    bindings.recordings,
    (column) => `tick ${firstTick + column} (column ${column})`,
  );
}

function refuse(call: string): never {
  throw new Error(
    `${call}: after a recording, the game takes everything from the recording and input$`,
  );
}
