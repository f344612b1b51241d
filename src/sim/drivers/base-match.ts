import { defer, distinctUntilChanged, Observable, type OperatorFunction } from 'rxjs';
import { AsyncSubject, map, share, Subscription } from 'rxjs';
import {
  type CloseReason,
  COMPLETED,
  Emitter,
  Lifetime,
  ReentrancyQueue,
  reportUnhandledError,
  tryOrReport,
  ValueEmitter,
} from '../../internal/emitter';
import { fail, requireObject } from '../../internal/validate';
import { isLoop, type Loop, loopOf } from '../../loop/core';
import { relaySystems } from '../../loop/schedule';
import { type CommandOutcome, isRefusal, packCommand, refusal, type Sender } from '../commands';
import type { GameEvent, ValidatedSimulation } from '../definition';
import { blendEntities, type Entity } from '../entities';
import type { InputLatch, PackedCommand, PackedData } from '../input';
import type { Recorder, Replay } from '../replay';
import { SimulationRunner } from '../runner';
import { blendStates } from './blend-states';
import type { EventReport, Match, TickStates } from './match';
import type { MatchHistory } from './match-history';
import { listMatch } from './open-matches';
import { PendingOutcomes, type Settle } from './pending-outcomes';

/**
 * The base class of every driver. It owns the streams of a `Match`, the slot in the loop's tick,
 * and the clean-up.
 */
export abstract class BaseMatch<
  State,
  Input,
  Event extends GameEvent,
  Status,
  Stats,
> implements Match<State, Event, Status, Stats> {
  protected readonly lifetime = new Lifetime((error) => this.reportUnheard(error));
  /** The resources to release when the match ends, after its streams have closed. */
  protected readonly teardown = new Subscription();
  readonly #states = new Emitter<TickStates<State>>(this.lifetime);
  readonly #events = new Emitter<EventReport<Event>>(this.lifetime);
  readonly #stats = new Emitter<Stats>(this.lifetime);
  readonly #status: ValueEmitter<Status>;
  readonly #queue = new ReentrancyQueue();
  readonly #outcomes = new PendingOutcomes();
  readonly #result = new AsyncSubject<unknown>();
  /** Whose commands `send` sends. */
  protected readonly sender: Sender = 'player';
  #runsWithoutSubscribers = false;
  #latestStates: TickStates<State> | undefined;

  readonly state$ = this.#states.asObservable();
  readonly event$ = this.#events.asObservable();
  readonly stats$ = this.#stats.asObservable();
  readonly result$ = this.#result.asObservable();
  readonly entities$ = defer(() => this.drawEntities());
  readonly status$: Observable<Status>;

  constructor(
    protected readonly call: string,
    protected readonly game: ValidatedSimulation<State, Input, Event>,
    protected readonly loop: Loop,
    status: Status,
  ) {
    this.#status = new ValueEmitter(status, this.lifetime);
    this.status$ = this.#status.asObservable().pipe(distinctUntilChanged());
  }

  /** Runs in each of the loop's ticks while `state$` has subscribers. */
  protected abstract onTick(): void;

  protected abstract collectStats(): Stats;

  send(type: string, data?: unknown): Observable<CommandOutcome> {
    return this.sendThrough(this.sender, type, data, (sent, settle) => this.submit(sent, settle));
  }

  /**
   * Takes a command from `send` to the authority. A driver that has a player overrides it.
   *
   * @param _sent - The command as it was given: within the limits, but not yet parsed.
   */
  protected submit(_sent: PackedCommand, settle: Settle): void {
    settle(refusal(`a match from ${this.call} takes no commands`));
  }

  /** Packs a command for `submit`, unless it is refused at once, and returns its outcome. */
  protected sendThrough(
    sender: Sender,
    type: string,
    data: unknown,
    submit: (sent: PackedCommand, settle: Settle) => void,
  ): Observable<CommandOutcome> {
    const [outcome$, settle] = this.#outcomes.open();
    const sent = this.lifetime.closeReason
      ? refusal('the match has ended')
      : packCommand(this.game, type, data, sender);
    if (isRefusal(sent)) settle(sent);
    else submit(sent, settle);
    return outcome$;
  }

  /** Gives `result$` its one value. Call it before `stop`. */
  protected emitResult(result: unknown): void {
    this.#result.next(result);
    this.#result.complete();
  }

  /**
   * Whether the game is inside a loop tick, so that a seek or a rewind should wait for `onTick`.
   */
  protected get isTicking(): boolean {
    return this.loop.ticking && this.#isRunning;
  }

  get #isRunning(): boolean {
    return this.#runsWithoutSubscribers || this.#states.observed;
  }

  /**
   * Creates the runner, and passes it to `setUp`. The runner is disposed when the match ends, or at
   * once if `setUp` throws. That error is rethrown.
   */
  protected start<Parts extends [unknown, ...unknown[]]>(
    seed: number,
    setUp: (runner: SimulationRunner<State, Input, Event>) => Parts,
    startsRules = true,
    settings?: PackedData,
  ): Parts {
    const runner = new SimulationRunner(this.call, this.game, seed, startsRules, settings);
    try {
      const parts = setUp(runner);
      this.teardown.add(() => runner.dispose());
      this.teardown.add(relaySystems(runner.observers, loopOf(this.loop).observers));
      return parts;
    } catch (error) {
      runner.dispose();
      throw error;
    }
  }

  /**
   * Subscribes the match to the loop's ticks. A subclass calls `attach` last in its constructor.
   *
   * @param when - 'watched' runs the game only while `state$` is subscribed.
   * @param history - The match's past, if the overlay can look through it.
   */
  protected attach(when: 'watched' | 'always' = 'watched', history?: MatchHistory): void {
    this.#runsWithoutSubscribers = when === 'always';
    const ticks = this.loop.ticks({ name: 'simulation', phase: 'physics' });
    this.teardown.add(
      ticks.subscribe({
        next: () => {
          if (this.#isRunning) this.runOrFail(() => this.onTick());
        },
        error: (error: unknown) => this.stop({ error }),
        complete: () => this.dispose(),
      }),
    );
    this.teardown.add(
      listMatch(this.loop, this, {
        gameId: this.game.id,
        history,
        latestState: () => this.#latestStates?.current,
        isWatched: () => this.#states.observed,
      }),
    );
  }

  dispose(): void {
    this.stop(COMPLETED);
  }

  /**
   * Runs work that steps the game or notifies subscribers. An error from the work ends the match.
   * Work that a subscriber requests meanwhile is queued, so that every subscriber sees the same
   * state.
   */
  protected runOrFail(work: () => void): void {
    this.#queue.run(() => {
      try {
        if (!this.lifetime.closeReason) work();
      } catch (error) {
        this.stop({ error });
      }
    });
  }

  protected stop(reason: CloseReason): void {
    if (this.lifetime.closeReason) return;
    this.lifetime.end(reason);
    this.#queue.run(() => {
      // A driver's teardown refuses the commands that it knows have reached no tick.
      tryOrReport(() => this.teardown.unsubscribe());
      this.#outcomes.settleAll({ status: 'unknown', reason: 'the match ended before the answer' });
      this.#result.complete();
    });
  }

  /** Reports the error that ended the match, if none of its streams had a subscriber. */
  protected reportUnheard(error: unknown): void {
    reportUnhandledError(error);
  }

  protected get status(): Status {
    return this.#status.value;
  }

  protected set status(status: Status) {
    if (status !== this.#status.value) this.#status.emit(status);
  }

  protected emitStates(states: TickStates<State>): void {
    this.#latestStates = states;
    this.showStates(states);
    if (this.#stats.observed) this.#stats.emit(this.collectStats());
  }

  /** Emits states that are only to be drawn, and are no news of the run. */
  protected showStates(states: TickStates<State>): void {
    this.#states.emit(states);
  }

  protected emitEvent(report: EventReport<Event>): void {
    this.#events.emit(report);
  }

  /**
   * Reports a tick's events as predicted and at once as confirmed, for a tick that nothing can
   * correct.
   */
  protected emitConfirmedEvents(tick: number, events: readonly Event[]): void {
    for (const event of events) {
      this.emitEvent({ status: 'predicted', tick, event });
      this.emitEvent({ status: 'confirmed', tick, event });
    }
  }

  /**
   * Returns the recording so far. An ended match has no state left to hash, so its replay has no
   * final checksum.
   */
  protected replayOf(recorder: Recorder | undefined, checksum: () => number): Replay {
    if (!recorder) throw new Error(`replay: nothing was recorded. Give ${this.call} record: true`);
    return recorder.replay(this.lifetime.closeReason ? undefined : checksum);
  }

  /**
   * Creates a `run` operator that feeds `latch`. An invalid input fails that pipeline, and not the
   * match.
   */
  protected createRunOperator(
    latch: InputLatch<Input>,
  ): OperatorFunction<Input, TickStates<State>> {
    return (inputs) =>
      new Observable<TickStates<State>>((subscriber) => {
        this.state$.subscribe(subscriber);
        if (subscriber.closed) return undefined;
        return latch
          .follow(inputs)
          .subscribe({ error: (error: unknown) => subscriber.error(error) });
      }).pipe(share());
  }

  protected drawEntities(): Observable<readonly Entity[]> {
    const { game } = this;
    if (!game.entities) throw new Error(`${this.call}: the game has no \`entities\` to draw`);
    const toEntities = ({
      tick,
      previous,
      current,
    }: TickStates<State>): TickStates<readonly Entity[]> => ({
      tick,
      previous: game.entities!(previous),
      current: game.entities!(current),
    });
    return this.state$.pipe(map(toEntities), blendStates(this.loop, blendEntities));
  }
}

/** Checks a driver's options for a loop that ticks at the game's rate. */
export function requireMatchLoop(
  call: string,
  { hz }: { readonly hz: number },
  options: { readonly loop: Loop },
): Loop {
  requireObject(call, 'options', options);
  const { loop } = options;
  if (!isLoop(loop)) fail(call, 'loop', 'a loop from createLoop', loop);
  if (Math.abs(loop.step * hz - 1000) > 1e-6) {
    const found = Number((1000 / loop.step).toPrecision(9));
    fail(call, "the loop's hz", `the game's, ${hz}`, found);
  }
  return loop;
}
