import { noop, type Observable } from 'rxjs';
import {
  fail,
  requireFunction,
  requireKnownOptions,
  requireOneOf,
  requirePositive,
} from '../../internal/validate';
import type { ControlEvent } from '../../input/controls';
import type { Loop } from '../../loop/core';
import type { GameEvent, Simulation } from '../../sim/definition';
import type { Match } from '../../sim/drivers';
import { readStepOptions, type StepOptions, TOLERANCE_MS } from '../../time/frames';
import {
  formatMs,
  type InputScript,
  inputScript,
  requireScript,
  scheduleScript,
  TestHarness,
} from '../harness';
import { assertRows } from './assert-rows';
import { parseDiagram, type Row } from './diagram';
import type { Table } from './legend';
import type { MarbleMatchOptions } from './marble-match';
import { MarbleTest } from './marble-test';

export interface MarbleOptions extends StepOptions {
  /**
   * A column's length, in milliseconds. By default the first tick of the `ticks` row sets the
   * length. Without that row, a column is one step.
   */
  column?: number;
  /** Further input for `input$`, such as a stick's values. */
  input?: InputScript;
  /**
   * Whether the test's match rolls back before each tick: it saves, runs a stray step with random
   * input, and loads. Rules that can be saved draw the same diagram either way. Off by default.
   */
  rollback?: boolean;
}

/** The loop, sources and expectations that a marble test builds its pipelines from. */
export interface MarbleContext {
  /** A fresh loop, which is started and disposed for you. */
  readonly loop: Loop;
  /** The `key` rows and the `input` option, for `createActions`. */
  readonly input$: Observable<ControlEvent>;
  /** A `source` row as input from outside: stamped by its column, and sent between frames. */
  readonly source: <T = string | number>(
    name: string,
    values?: Table<T>,
  ) => Observable<{ value: T; timeStamp: number }>;
  /** A `source` row as game events: its bare values and its end arrive in the loop's ticks. */
  readonly inTicks: <T = string | number>(name: string, values?: Table<T>) => Observable<T>;
  /**
   * Runs a simulation on the loop, with the `seat` rows as its players.
   *
   * @example
   * marbles(
   *   `
   *   seat 0    -rr-r
   *   output x  -1223
   *   `,
   *   ({ simulate, output }) => {
   *     const { state$ } = simulate(race, { inputs: { r: { run: true } } });
   *     output('x', state$, ({ current }) => current[0]);
   *   },
   * );
   */
  readonly simulate: <State, Input, Event extends GameEvent, Data = unknown>(
    game: Simulation<State, Input, Event, Data>,
    options?: MarbleMatchOptions<NoInfer<State>, NoInfer<Input>>,
  ) => Match<State, Event, 'playing', { readonly tick: number }, Data>;
  /**
   * Expects a stream to match an `output` row. `as` is a table of the marks' values, or a function
   * that turns a value into a mark.
   */
  readonly output: <T>(
    name: string,
    stream: Observable<T>,
    as?: Table<NoInfer<T>> | ((value: T) => string | number),
  ) => void;
}

const OPTIONS = ['input', 'column', 'rollback', 'hz', 'step', 'maxDelta', 'stall'] as const;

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
  options: MarbleOptions = {},
): void {
  const rows = parseDiagram(diagram);
  requireFunction('marbles', 'setUp', setUp);
  requireKnownOptions('marbles', options, OPTIONS);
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
  const context: MarbleContext = {
    loop: harness.loop,
    input$: harness.input$,
    source: (name, values) => test.source(name, values),
    inTicks: (name, values) => test.inTicks(name, values),
    simulate: test.simulate.bind(test) as MarbleContext['simulate'],
    output: (name, stream, as) => test.output(name, stream, as),
  };
  harness.run(() => {
    let returned: unknown;
    harness.runUserCode(() => (returned = setUp(context)), 'in set-up');
    if (returned instanceof Promise) throw new TypeError('marbles: setUp must not be async');
    test.play(scheduleScript(input, ({ control, value }) => harness.send(control, value)));
    assertRows(rows, test.recordings, column);
  });
}

function columnsPerTick(rows: readonly Row[]): number {
  const ticks = rows.find(({ label }) => label === 'ticks' || label === 'ticks loop');
  return Math.max(1, ticks?.columns.findIndex((marks) => marks.length) ?? 1);
}
