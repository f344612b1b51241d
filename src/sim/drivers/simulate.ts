import type { OperatorFunction } from 'rxjs';
import { requireKnownOptions, requireOneOf, requireWhole } from '../../internal/validate';
import type { Loop } from '../../loop/core';
import {
  type GameEvent,
  requireSeat,
  requireSimulation,
  type Simulation,
  type ValidatedSimulation,
} from '../definition';
import { InputLatch } from '../input';
import { Recorder, type Replay } from '../replay';
import type { SimulationRunner } from '../runner';
import { BaseMatch, requireMatchLoop } from './base-match';
import { EventHistory } from './event-history';
import type { Driver, TickStates } from './match';
import { SnapshotRing, unblendedStates } from './snapshot-ring';

export interface SimulateOptions {
  /** The loop to run on, which must tick at the game's `hz`. */
  loop: Loop;
  /** The seed for `create` and the random generator; 0 by default. */
  seed?: number;
  /** How many ticks `rewind` can go back; 120 by default. Each of those ticks keeps a snapshot. */
  historyTicks?: number;
  /**
   * Whether to record the inputs for `replay`; false by default, since a recording keeps growing.
   */
  record?: boolean;
}

/** Whether a {@link LocalMatch} last went forward or back. */
export type LocalStatus = 'playing' | 'rewinding';

/** The current tick of a {@link LocalMatch}, and how much history the match holds. */
export interface LocalStats {
  readonly tick: number;
  /** How many ticks `rewind` can go back now. */
  readonly historyTicks: number;
}

/** A game on this machine alone. `run` occupies seat 0 from the first input until the last. */
export interface LocalMatch<
  State,
  Input,
  Event extends GameEvent = GameEvent,
  Data = unknown,
> extends Driver<State, Input, Event, LocalStatus, LocalStats, Data> {
  /**
   * Like `run`, for any seat, so that players can share a screen. Each seat has its own input, and
   * every seat gets the states of the same run.
   *
   *     input 0           -a---------------
   *     input 1           ------b-------c--
   *     ticks             ----1---2---3---4
   *     match.runAs(1)    ----a---x---x---y    (x: after a step with a and b; y: with a and c)
   *
   * @example
   * wasd$.pipe(match.run).subscribe(draw);
   * arrows$.pipe(match.runAs(1)).subscribe();
   */
  runAs(seat: number): OperatorFunction<Input, TickStates<State>>;
  /**
   * Goes back by `ticks` (1 by default), or as far as the history allows. Play continues from
   * there. The events that a rewind undoes are cancelled, newest first.
   *
   * Between ticks, a rewind emits the state at once. During a tick, a rewind replaces the next
   * step, so one call in each tick plays the game backwards.
   */
  rewind(ticks?: number): void;
  /**
   * Returns the match so far as a replay, without the ticks that were rewound. Needs
   * `record: true`.
   */
  replay(): Replay;
}

const CALL = 'simulate';

/**
 * Runs a game on a loop, on this machine alone.
 *
 * @example
 * const match = simulate(race, { loop, seed: 7 });
 * input$.pipe(match.run, blendStates(loop, lerpRace)).subscribe(draw);
 */
export function simulate<State, Input, Event extends GameEvent, Data = unknown>(
  game: Simulation<State, Input, Event, Data>,
  options: SimulateOptions,
): LocalMatch<State, Input, Event, Data> {
  const validated = requireSimulation(CALL, game);
  const loop = requireMatchLoop(CALL, validated, options);
  requireKnownOptions(CALL, options, ['loop', 'seed', 'historyTicks', 'record']);
  const { seed = 0, historyTicks = 120, record = false } = options;
  requireWhole(CALL, 'historyTicks', historyTicks, 0);
  requireOneOf(CALL, 'record', record, [true, false]);
  const match = new LocalDriver(validated, { loop, seed, historyTicks, record });
  return match as LocalMatch<State, Input, Event, Data>;
}

class LocalDriver<State, Input, Event extends GameEvent>
  extends BaseMatch<State, Input, Event, LocalStatus, LocalStats>
  implements LocalMatch<State, Input, Event>
{
  readonly run: OperatorFunction<Input, TickStates<State>>;
  readonly #runner: SimulationRunner<State, Input, Event>;
  readonly #ring: SnapshotRing<State>;
  readonly #latches: readonly InputLatch<Input>[];
  readonly #recorder: Recorder | undefined;
  /** The events of the ticks that can still be rewound. */
  readonly #events = new EventHistory<Event>();
  readonly #maxHistoryTicks: number;
  /** The sum of the `rewind` calls that were made during a tick, and wait for `onTick`. */
  #pendingRewindTicks = 0;

  constructor(game: ValidatedSimulation<State, Input, Event>, options: Required<SimulateOptions>) {
    const { loop, seed, historyTicks, record } = options;
    super(CALL, game, loop, 'playing');
    this.#maxHistoryTicks = historyTicks;
    [this.#runner, this.#ring, this.#recorder] = this.start(seed, (runner) => [
      runner,
      new SnapshotRing(runner, Math.max(historyTicks, 1)),
      record ? new Recorder(game, seed, runner.checksum()) : undefined,
    ]);
    this.#latches = Array.from({ length: game.seats }, () => new InputLatch(game.input));
    this.run = this.runAs(0);
    this.attach();
  }

  runAs(seat: number): OperatorFunction<Input, TickStates<State>> {
    requireSeat('runAs', this.game, seat);
    return this.createRunOperator(this.#latches[seat]!);
  }

  rewind(ticks = 1): void {
    requireWhole('rewind', 'ticks', ticks, 0);
    if (!ticks) return;
    if (this.isTicking) this.#pendingRewindTicks += ticks;
    else {
      this.runOrFail(() => {
        this.#rewindBy(ticks);
        this.emitStates(unblendedStates(this.#runner));
      });
    }
  }

  replay(): Replay {
    return this.replayOf(this.#recorder, () => this.#runner.checksum());
  }

  protected onTick(): void {
    const runner = this.#runner;
    const from = runner.tick;
    if (this.#pendingRewindTicks) {
      const ticks = this.#pendingRewindTicks;
      this.#pendingRewindTicks = 0;
      this.#rewindBy(ticks);
    } else {
      const input = this.#latches.map((latch) => latch.take()).map((bytes) => bytes && { bytes });
      const events = runner.advance(input);
      this.#ring.save();
      this.#events.set(runner.tick, events);
      this.#events.forget(this.#ring.oldest);
      this.#recorder?.add(input, () => runner.checksum());
      this.status = 'playing';
      this.emitConfirmedEvents(runner.tick, events);
    }
    this.emitStates(this.#ring.states(from));
  }

  protected collectStats(): LocalStats {
    const { tick } = this.#runner;
    return { tick, historyTicks: Math.min(tick - this.#ring.oldest, this.#maxHistoryTicks) };
  }

  #rewindBy(ticks: number): void {
    const { tick, historyTicks } = this.collectStats();
    const target = tick - Math.min(ticks, historyTicks);
    if (target < tick) this.#runner.load(this.#ring.at(target));
    this.#recorder?.truncate(target);
    this.status = 'rewinding';
    for (const report of this.#events.reportJump(tick, target)) this.emitEvent(report);
  }
}
