import { noop, type Observable } from 'rxjs';
import {
  fail,
  requireFunction,
  requireKnownOptions,
  requirePositive,
} from '../../internal/validate';
import type { ControlEvent } from '../../input/controls';
import type { Loop } from '../../loop/core';
import { readStepOptions, type StepOptions, TOLERANCE_MS } from '../../time/frames';
import { type InputScript, inputScript, milliseconds, readScript, Rig } from '../harness';
import { judge } from './assert-rows';
import { parseDiagram, type Row } from './diagram';
import type { Table } from './legend';
import { MarbleTest } from './marble-test';

export interface MarbleOptions extends StepOptions {
  /** A column's length. By default it fits the first tick of the `ticks` row, or is one step. */
  column?: number;
  /** More for `input$`, such as a stick's values. */
  input?: InputScript;
}

/** What a marble test builds its pipelines from. */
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
  /** A `source` row as events of the game: bare values and its end, in the loop's ticks. */
  readonly inTicks: <T = string | number>(name: string, values?: Table<T>) => Observable<T>;
  /** Expects a stream to match an `output` row, by a table of values or a function to marks. */
  readonly output: <T>(
    name: string,
    stream: Observable<T>,
    as?: Table<NoInfer<T>> | ((value: T) => string | number),
  ) => void;
}

const OPTIONS = ['input', 'column', 'hz', 'step', 'maxDelta', 'stall'] as const;

/**
 * Plays a diagram on a fresh loop, and throws unless its ticks and outputs are as drawn. A column is
 * a fixed span of clock time. What a tick emits is drawn where that tick falls due, whichever frame
 * runs it, and values that share a column are stacked.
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
  const end = (rows[0]!.columns.length - 1) * column;
  const late = readScript('marbles', input, noop).find(({ time }) => time > end + TOLERANCE_MS);
  if (late) fail('marbles', 'input', `within the diagram's ${milliseconds(end)}`, late.time);

  const rig = new Rig('marbles', settings);
  const test = new MarbleTest(rows, column, rig);
  const context: MarbleContext = {
    loop: rig.loop,
    input$: rig.input$,
    source: (name, values) => test.source(name, values),
    inTicks: (name, values) => test.inTicks(name, values),
    output: (name, stream, as) => test.output(name, stream, as),
  };
  rig.run(() => {
    let returned: unknown;
    rig.guard(() => (returned = setUp(context)), 'in set-up');
    if (returned instanceof Promise) throw new TypeError('marbles: setUp must not be async');
    test.play(readScript('marbles', input, ({ control, value }) => rig.send(control, value)));
    judge(rows, test.recordings, column);
  });
}

function columnsPerTick(rows: readonly Row[]): number {
  const ticks = rows.find(({ label }) => label === 'ticks' || label === 'ticks loop');
  return Math.max(1, ticks?.columns.findIndex((marks) => marks.length) ?? 1);
}
