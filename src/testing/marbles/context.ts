import type { Observable } from 'rxjs';
import type { ControlEvent } from '../../input/controls';
import type { Loop } from '../../loop/core';
import type { GameEvent, GameTypes, Simulation } from '../../sim/definition';
import type { CommandOutcome } from '../../sim/commands';
import type { Match } from '../../sim/drivers';
import type { Table } from './legend';
import type { MarbleMatchOptions } from './marble-match';

/** The loop, sources and expectations that a marble test builds its pipelines from. */
export interface MarbleContext {
  /** A fresh loop, which is started and disposed for you. */
  readonly loop: Loop;
  /** The `key`, `axis` and `stick` rows and the `input` option, for `createActions`. */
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
  readonly simulate: <
    State,
    Input,
    Event extends GameEvent,
    Data = unknown,
    Types extends GameTypes = GameTypes,
  >(
    game: Simulation<State, Input, Event, Data, unknown, Types>,
    options?: MarbleMatchOptions<NoInfer<State>, NoInfer<Input>, NoInfer<Types>>,
  ) => Match<State, Event, 'playing', { readonly tick: number }, Data> & {
    /** What became of each command that the diagram draws, in that command's tick. */
    readonly outcome$: Observable<CommandOutcome>;
  };
  /** The values of the stream that the game has named with the operator `traced`, for `output`. */
  readonly traced: <T = unknown>(name: string) => Observable<T>;
  /**
   * Expects a stream to match an `output` row. `as` is a table of the marks' values, a list with a
   * value for each `*`, or a function that turns a value into a mark.
   */
  readonly output: <T>(
    name: string,
    stream: Observable<T>,
    as?: Table<NoInfer<T>> | readonly NoInfer<T>[] | ((value: T) => string | number),
  ) => void;
}
