import type { Observable, OperatorFunction } from 'rxjs';
import { Emitter, reportUnhandledError } from '../../internal/emitter';
import { requireKnownOptions, requireOneOf, requireWhole } from '../../internal/validate';
import type { Loop } from '../../loop/core';
import { type CommandOutcome, requireProfiles, requireSettings } from '../commands';
import {
  type DataArgument,
  type GameEvent,
  type GameTypes,
  requireSeat,
  requireSimulation,
  type Simulation,
  type ValidatedSimulation,
} from '../definition';
import type { PackedCommand, PackedData, PackedProfile } from '../input';
import { Recorder, type Replay } from '../replay';
import type { RunnerSnapshot, SimulationRunner } from '../runner';
import { formatSave, loadSave, parseSave, type SavedMatch, SaveError } from '../saves';
import { BaseMatch, requireMatchLoop } from './base-match';
import { EventHistory } from './event-history';
import { LocalSeats } from './local-seats';
import type { Driver, TickStates } from './match';
import { MatchHistory } from './match-history';
import type { Settle } from './pending-outcomes';
import { SnapshotRing, unblendedStates } from './snapshot-ring';

export interface SimulateOptions<Types extends GameTypes = GameTypes> {
  /** The loop to run on, which must tick at the game's `hz`. */
  loop: Loop;
  /** The seed for `create` and the random generator; 0 by default. */
  seed?: number;
  /** The settings for `create`. */
  settings?: Types['givenSettings'];
  /** The players' profiles, by seat. The rules get them with the source 'server'. */
  profiles?: readonly (Types['givenProfile'] | undefined)[];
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
  Types extends GameTypes = GameTypes,
> extends Driver<State, Input, Event, LocalStatus, LocalStats, Data, Types> {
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
   * Like `send`, for any seat, or with null as the server, which can also send `serverOnly`
   * commands. A command from a seat that has had no player yet seats one, at rest.
   */
  sendAs<Type extends keyof Types['commands'] & string>(
    seat: number | null,
    type: Type,
    ...data: DataArgument<Types['commands'][Type]>
  ): Observable<CommandOutcome>;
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
  /**
   * Returns the latest finished tick as text, which `load` reads in any process. With `record:
   * true` the text also holds the recording.
   *
   * @example
   * localStorage.setItem('slot 1', match.save());
   */
  save(): string;
  /**
   * Continues from the text that `save` gave. Throws a `SaveError`, and changes nothing, if the
   * text is damaged, is of another game or version, or does not fit the rules' code.
   *
   * A load starts a new history: `rewind` stops at the loaded tick, and no event is reported or
   * cancelled. The save's recording replaces the match's. If the save has none, the match's
   * recording stops. A saved player keeps their seat, at rest, until that seat gets an input.
   *
   * Between ticks, a load emits the state at once. During a tick, a load replaces the next step.
   */
  load(text: string): void;
  /**
   * Emits the loaded state for each `load`, just before `state$` does. Whatever was counted from
   * `event$` belongs to the old history, so start it again from this state.
   */
  readonly load$: Observable<TickStates<State>>;
}

const CALL = 'simulate';

/**
 * Runs a game on a loop, on this machine alone.
 *
 * @example
 * const match = simulate(race, { loop, seed: 7 });
 * input$.pipe(match.run, blendStates(loop, lerpRace)).subscribe(draw);
 */
export function simulate<
  State,
  Input,
  Event extends GameEvent,
  Data = unknown,
  Types extends GameTypes = GameTypes,
>(
  game: Simulation<State, Input, Event, Data, unknown, Types>,
  options: SimulateOptions<NoInfer<Types>>,
): LocalMatch<State, Input, Event, Data, Types> {
  const validated = requireSimulation(CALL, game);
  const loop = requireMatchLoop(CALL, validated, options);
  requireKnownOptions(CALL, options, [
    'loop',
    'seed',
    'settings',
    'profiles',
    'historyTicks',
    'record',
  ]);
  const { seed = 0, historyTicks = 120, record = false } = options;
  requireWhole(CALL, 'historyTicks', historyTicks, 0);
  requireOneOf(CALL, 'record', record, [true, false]);
  const settings = requireSettings(CALL, validated, options.settings);
  const profiles = requireProfiles(CALL, validated, options.profiles);
  const match = new LocalDriver(validated, {
    loop,
    seed,
    historyTicks,
    record,
    settings,
    profiles,
  });
  return match as LocalMatch<State, Input, Event, Data, Types>;
}

interface CheckedOptions extends Required<Omit<SimulateOptions, 'settings' | 'profiles'>> {
  readonly settings: PackedData | undefined;
  readonly profiles: readonly (PackedProfile | undefined)[];
}

class LocalDriver<State, Input, Event extends GameEvent>
  extends BaseMatch<State, Input, Event, LocalStatus, LocalStats>
  implements LocalMatch<State, Input, Event>
{
  readonly run: OperatorFunction<Input, TickStates<State>>;
  readonly #runner: SimulationRunner<State, Input, Event>;
  readonly #ring: SnapshotRing<State>;
  readonly #seats: LocalSeats<Input>;
  /** The settings of the match in play, which after a load are the save's. */
  #settings: PackedData | undefined;
  #recorder: Recorder | undefined;
  /** The events of the ticks that can still be rewound. */
  readonly #events = new EventHistory<Event>();
  readonly #history: MatchHistory;
  /** The sum of the `rewind` calls that were made during a tick, and wait for `onTick`. */
  #pendingRewindTicks = 0;
  /** The save that `load` was given during a tick, which waits for `onTick`. */
  #pendingLoad: SavedMatch | undefined;
  /**
   * The latest finished tick. In a tick, or after an error, the runner itself may be part way
   * through.
   */
  #current: RunnerSnapshot;
  readonly #loads = new Emitter<TickStates<State>>(this.lifetime);

  readonly load$ = this.#loads.asObservable();

  constructor(game: ValidatedSimulation<State, Input, Event>, options: CheckedOptions) {
    const { loop, seed, historyTicks, record, settings, profiles } = options;
    super(CALL, game, loop, 'playing');
    [this.#runner, this.#ring, this.#recorder] = this.start(
      seed,
      (runner) => [
        runner,
        new SnapshotRing(runner, Math.max(historyTicks, 1)),
        record ? new Recorder(game, seed, runner.checksum(), settings) : undefined,
      ],
      true,
      settings,
    );
    this.#settings = settings;
    this.#current = this.#ring.at(0);
    this.#seats = new LocalSeats(this.#runner, profiles);
    this.teardown.add(() => this.#seats.dispose());
    this.run = this.runAs(0);
    this.#history = new MatchHistory({
      loop,
      runner: this.#runner,
      ring: this.#ring,
      maxTicks: historyTicks,
      run: (work) => this.runOrFail(work),
      showStates: (states) => this.showStates(states as TickStates<State>),
      rewind: (ticks) => this.#requestRewind(ticks),
      load: (text) => this.#requestLoad(text),
      send: (seat, sent) => this.#submitAs(seat, sent, () => undefined),
    });
    this.teardown.add(this.#history.listen());
    this.attach('watched', this.#history);
  }

  runAs(seat: number): OperatorFunction<Input, TickStates<State>> {
    requireSeat('runAs', this.game, seat);
    return this.createRunOperator(this.#seats.latches[seat]!);
  }

  override send(type: string, data?: unknown): Observable<CommandOutcome> {
    return this.sendAs(0, type, data);
  }

  sendAs(seat: number | null, type: string, data?: unknown): Observable<CommandOutcome> {
    if (seat !== null) requireSeat('sendAs', this.game, seat);
    return this.sendThrough(seat === null ? 'server' : 'player', type, data, (sent, settle) =>
      this.#history.runSend(seat, sent, settle, (tell) => this.#submitAs(seat, sent, tell)),
    );
  }

  #submitAs(seat: number | null, sent: PackedCommand, settle: Settle): void {
    // A recording is a file, and may name any seat.
    if (seat !== null) requireSeat('sendAs', this.game, seat);
    this.#seats.submit(seat, sent, settle);
  }

  rewind(ticks = 1): void {
    requireWhole('rewind', 'ticks', ticks, 0);
    this.#history.runCall(['rewind by', ticks], () => this.#requestRewind(ticks));
  }

  #requestRewind(ticks: number): void {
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
    return this.replayOf(this.#recorder, () => this.#runner.checksum(this.#current));
  }

  save(): string {
    if (this.#pendingLoad) return formatSave(this.#runner, this.#pendingLoad);
    const snapshot = this.#current;
    const replay = this.#recorder?.replay();
    const isRecorded = replay?.whole && replay.ticks === snapshot.tick;
    return formatSave(this.#runner, {
      snapshot,
      replay: isRecorded ? replay : undefined,
      settings: this.#settings,
    });
  }

  load(text: string): void {
    this.#history.runCall(['load', text], () => this.#requestLoad(text));
  }

  #requestLoad(text: string): void {
    if (this.lifetime.closeReason)
      throw new Error('match.load: the match has ended. Load the text into a new one');
    const save = parseSave(this.#runner, text);
    this.#pendingRewindTicks = 0;
    this.#pendingLoad = this.isTicking ? save : undefined;
    if (this.#pendingLoad) return;

    let refusal: SaveError | undefined;
    let onRefusal = (error: SaveError): void => void (refusal = error);
    this.runOrFail(() => this.#load(save, (error) => onRefusal(error)));
    // A load that a subscriber asked for is still waiting, and will have no caller to throw to.
    onRefusal = reportUnhandledError;
    if (refusal) throw refusal;
  }

  protected onTick(): void {
    this.#history.endLook();
    const save = this.#pendingLoad;
    this.#pendingLoad = undefined;
    if (save && this.#load(save, reportUnhandledError)) return;

    const runner = this.#runner;
    const from = runner.tick;
    if (this.#pendingRewindTicks) {
      const ticks = this.#pendingRewindTicks;
      this.#pendingRewindTicks = 0;
      this.#rewindBy(ticks);
    } else {
      const input = this.#seats.take();
      const events = runner.advance(input);
      this.#current = this.#ring.save();
      this.#history.noteTick();
      this.#events.set(runner.tick, events);
      this.#events.forget(this.#ring.oldest);
      this.#recorder?.add(input, () => runner.checksum());
      this.status = 'playing';
      this.emitConfirmedEvents(runner.tick, events);
    }
    this.emitStates(this.#ring.states(from));
    this.#seats.settleTaken();
    this.#history.noteOutcomes();
  }

  protected collectStats(): LocalStats {
    const { tick } = this.#runner;
    return { tick, historyTicks: tick - this.#history.oldest };
  }

  /** Loads a save and emits its state. Returns false if the game's own hooks refused the save. */
  #load(save: SavedMatch, onRefusal: (error: SaveError) => void): boolean {
    this.#history.endLook();
    try {
      loadSave(this.#runner, save, this.#current);
    } catch (error) {
      if (!(error instanceof SaveError)) throw error;
      onRefusal(error);
      return false;
    }
    const { tick, seated } = save.snapshot.meta;
    this.#ring.restart();
    this.#current = this.#ring.at(tick);
    this.#history.noteTick();
    this.#events.clear();
    if (this.#recorder && save.replay) this.#recorder = Recorder.resume(this.game, save.replay);
    else this.#recorder?.abandon();
    this.#seats.restore(seated);
    this.#settings = save.settings;

    const states = unblendedStates(this.#runner);
    this.status = 'playing';
    this.#loads.emit(states);
    this.emitStates(states);
    return true;
  }

  #rewindBy(ticks: number): void {
    this.#history.endLook();
    const { tick, historyTicks } = this.collectStats();
    const target = tick - Math.min(ticks, historyTicks);
    this.#current = this.#ring.at(target);
    if (target < tick) this.#runner.load(this.#current);
    this.#history.noteRewind();
    this.#recorder?.truncate(target);
    this.status = 'rewinding';
    for (const report of this.#events.reportJump(tick, target)) this.emitEvent(report);
  }
}
