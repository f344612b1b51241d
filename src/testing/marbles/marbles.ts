import { noop, type Observable } from 'rxjs';
import {
  fail,
  requireFunction,
  requireKnownOptions,
  requireOneOf,
  requirePositive,
} from '../../internal/validate';
import { readStepOptions, type StepOptions, TOLERANCE_MS } from '../../time/frames';
import {
  formatMs,
  type InputScript,
  inputScript,
  requireScript,
  runCoroutine,
  scheduleScript,
  TestHarness,
} from '../harness';
import { type AfterRecording, playAfterRecording } from './after-recording';
import { assertRows } from './assert-rows';
import type { MarbleContext } from './context';
import { type ControlTables, requireControlRows } from './control-rows';
import { parseDiagram, type Row } from './diagram';
import { MarbleTest } from './marble-test';

export interface MarbleOptions extends StepOptions {
  /**
   * A column's length, in milliseconds. By default the first tick of the `ticks` row sets the
   * length. Without that row, a column is one step.
   */
  column?: number;
  /** Further input for `input$`. */
  input?: InputScript;
  /** Exact values for the marks of `axis` and `stick` rows, under each row's name. */
  values?: ControlTables;
  /**
   * Whether the test's match rolls back before each tick: it saves, runs a stray step with random
   * input, and loads. Rules that can be saved draw the same diagram either way. Off by default.
   */
  rollback?: boolean;
}

const OPTIONS = [
  'input',
  'values',
  'column',
  'rollback',
  'hz',
  'step',
  'maxDelta',
  'stall',
] as const;

/**
 * Plays a recording up to a tick, and goes on with a diagram in which each column is one tick. The
 * diagram's input rows replace the recorded input wherever the two differ.
 *
 * @example
 * marbles(
 *   `
 *   key Space     -v=^-
 *   output jumps  -3---
 *   `,
 *   ({ output, traced }) => output('jumps', traced('jumps')),
 *   { after: { recording, game: createGame, tick: 412 } },
 * );
 */
export function marbles(
  diagram: string,
  setUp: (context: MarbleContext) => void,
  options: { after: AfterRecording<Observable<unknown>>; values?: ControlTables },
): void;
/** The same for a game whose set-up is async. Await the result. */
export function marbles(
  diagram: string,
  setUp: (context: MarbleContext) => void,
  options: { after: AfterRecording<PromiseLike<Observable<unknown>>>; values?: ControlTables },
): Promise<void>;
/**
 * Plays a diagram on a fresh loop, and throws unless its ticks and outputs are as drawn. A column
 * is a fixed span of clock time. A tick's values are drawn where that tick falls due, whichever
 * frame runs it. Values that share a column are stacked.
 *
 * @example
 * marbles(
 *   `
 *   frames        f-f---------f
 *   ticks         ----t---t---t
 *   source click  -a---bc------
 *   output shots  ----a---b----
 *                         c
 *   `,
 *   ({ loop, source, output }) => {
 *     output('shots', source('click').pipe(onTick(loop)), ({ value }) => value);
 *   },
 * );
 */
export function marbles(
  diagram: string,
  setUp: (context: MarbleContext) => void,
  options?: MarbleOptions,
): void;
export function marbles(
  diagram: string,
  setUp: (context: MarbleContext) => void,
  options: MarbleOptions & { after?: AfterRecording } = {},
): void | Promise<void> {
  const rows = parseDiagram(diagram);
  requireFunction('marbles', 'setUp', setUp);
  requireKnownOptions('marbles', options, [...OPTIONS, 'after']);
  const { after, values = {} } = options;
  requireControlRows(rows, values);
  if (after === undefined) return playAlone(rows, setUp, options);

  const stray = OPTIONS.find((name) => name !== 'values' && options[name] !== undefined);
  if (stray) fail('marbles', stray, 'left out after a recording', options[stray]);
  return runCoroutine(playAfterRecording(rows, setUp, after, values));
}

function playAlone(
  rows: readonly Row[],
  setUp: (context: MarbleContext) => void,
  options: MarbleOptions,
): void {
  const settings = readStepOptions('marbles', options);
  const { column = settings.step / columnsPerTick(rows), input = inputScript() } = options;
  requirePositive('marbles', 'column', column);
  const { rollback = false } = options;
  requireOneOf('marbles', 'rollback', rollback, [true, false]);
  const end = (rows[0]!.columns.length - 1) * column;
  requireScript('marbles', input);
  const late = scheduleScript(input, noop).find(({ time }) => time > end + TOLERANCE_MS);
  if (late) fail('marbles', 'input', `within the diagram's ${formatMs(end)}`, late.time);

  const harness = new TestHarness('marbles', settings);
  const test = new MarbleTest(rows, column, harness, rollback);
  const { bindings } = test;
  const context: MarbleContext = {
    loop: harness.loop,
    input$: harness.input$,
    source: (name, values) => test.source(name, values),
    inTicks: (name, values) => test.inTicks(name, values),
    simulate: test.simulate.bind(test) as MarbleContext['simulate'],
    traced: (name) => bindings.traced(name),
    output: (name, stream, as) => bindings.output(name, stream, as),
  };
  harness.run(() => {
    bindings.runSetUp(() => setUp(context));
    const script = scheduleScript(input, ({ control, value }) => harness.send(control, value));
    test.play(script, options.values ?? {});
    bindings.requireTraced();
    assertRows(
      rows,
      bindings.recordings,
      (index) => `column ${index} (${formatMs(index * column)})`,
    );
  });
}

function columnsPerTick(rows: readonly Row[]): number {
  const ticks = rows.find(({ label }) => label === 'ticks' || label === 'ticks loop');
  return Math.max(1, ticks?.columns.findIndex((marks) => marks.length) ?? 1);
}
