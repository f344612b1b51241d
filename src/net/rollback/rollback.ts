import { defer, finalize, map, type Observable, type OperatorFunction } from 'rxjs';
import { COMPLETED, Emitter, ValueEmitter } from '../../internal/emitter';
import { nodeOf } from '../../loop/core';
import {
  type GameEvent,
  requireSimulation,
  type Simulation,
  type ValidatedSimulation,
} from '../../sim/definition';
import { BaseMatch, requireMatchLoop, type TickStates } from '../../sim/drivers';
import type { Entity } from '../../sim/entities';
import { InputLatch } from '../../sim/input';
import type { Replay } from '../../sim/replay';
import { EventReporter } from '../events';
import {
  afterFrameTicks,
  beforeFrameTicks,
  type DownloadProgress,
  keepAwake,
  type SeatClaim,
  steerLoop,
  streamClaims,
} from '../session';
import { CorrectionSmoother } from '../smoothing';
import { brakeFor } from './frame-advantage';
import type { Driving, Side } from './peer-role';
import { History } from './rollback-buffer';
import { GuestSide } from './rollback-guest';
import { HostSide } from './rollback-host';
import { readRollbackOptions, type RollbackSettings } from './rollback-options';
import type { Desync, PeerMatch, PeerStats, PeerStatus, RollbackOptions } from './rollback-types';

const CALL = 'rollback';
/** A stall of more milliseconds than this is an interruption. */
const INTERRUPTION = 500;
/** How many ticks a peer that is catching up runs in one of the loop's. */
const HURRY = 16;

class PeerNode<State, Input, Event extends GameEvent>
  extends BaseMatch<State, Input, Event, PeerStatus, PeerStats>
  implements PeerMatch<State, Input, Event>
{
  readonly run: OperatorFunction<Input, TickStates<State>>;
  readonly #claim = new ValueEmitter<SeatClaim | undefined>(undefined, this.lifetime);
  readonly #confirmed = new Emitter<{ tick: number; state: State }>(this.lifetime);
  readonly #desyncs = new Emitter<Desync>(this.lifetime);
  readonly #downloads = new Emitter<DownloadProgress>(this.lifetime);
  readonly download$ = this.#downloads.asObservable();
  readonly desync$ = this.#desyncs.asObservable();
  readonly seat$ = streamClaims(this.#claim);
  readonly confirmed$ = defer(() => {
    if (!this.game.save) return this.#confirmed.asObservable();
    throw new Error(`${CALL}: confirmed$ needs plain data or tables. With hooks, use event$`);
  });

  readonly #settings: RollbackSettings;
  readonly #latch: InputLatch<Input>;
  readonly #side: Side<Input>;
  #history: History<State, Input, Event> | undefined;
  #smoother: CorrectionSmoother | undefined;
  /** How many subscribers `entities$` has. Without any, corrections are not measured. */
  #viewers = 0;
  /** What the latest tick did. */
  #rollback = 0;
  #waitingFor: readonly number[] = [];
  /** The ticks stalled in all, and in a row. */
  #stalls = 0;
  #streak = 0;

  constructor(game: ValidatedSimulation<State, Input, Event>, options: RollbackOptions) {
    super(CALL, game, requireMatchLoop(CALL, game, options), 'connecting');
    const settings = (this.#settings = readRollbackOptions(game, options));
    const { loop, peers } = settings;
    this.#latch = new InputLatch(game.input);
    this.run = this.feed(this.#latch);

    const driving: Driving<State, Input, Event> = {
      begin: (seat, seed) => this.#begin(seat, seed),
      claim: (claim) => this.#claim.emit(claim),
      download: (progress) => this.#downloads.emit(progress),
      desync: (desync) => this.#desyncs.emit(desync),
      fail: (error) => this.end({ error }),
    };
    const side =
      'guest$' in peers
        ? new HostSide(peers.guest$, settings, driving)
        : new GuestSide(peers.host, settings, driving);
    this.#side = side;
    this.status = side.status;

    this.teardown.add(() => side.close(this.lifetime.closeReason !== COMPLETED));
    this.teardown.add(steerLoop(this.loop, () => brakeFor(side.advantage)));
    this.teardown.add(keepAwake(this.loop));
    this.teardown.add(
      beforeFrameTicks(loop, (delta) => this.attempt(() => this.#startFrame(delta))),
    );
    this.teardown.add(afterFrameTicks(loop, () => this.attempt(() => this.#endFrame())));
    this.attach();
  }

  replay(): Replay {
    const history = this.#history;
    if (!history && this.#settings.record)
      throw new Error('replay: the host has not been reached yet');
    const replay = this.replayOf(history?.recorder, () => history!.checksum());
    if (replay.whole || replay.ticks) return replay;
    throw new Error(
      'replay: this guest joined from a snapshot, and a replay must start at tick 0. ' +
        "Save the host's replay, which is whole",
    );
  }

  protected onTick(): void {
    const side = this.#side;
    const mayRun = side.prepare();
    const history = this.#history;
    // A press made outside the match is not kept for it.
    if (!mayRun || !side.outbox) this.#latch.take();
    if (!history) return;
    if (!mayRun) {
      if (history.tick) this.show(history.states(false));
      return;
    }

    this.#takeInput(history);
    this.#rollback = history.correct();
    this.#waitingFor = history.waitingFor;
    const isStalled = this.#waitingFor.length > 0;
    this.#streak = isStalled ? this.#streak + 1 : 0;
    if (isStalled) this.#stalls++;
    else history.step();
    for (let i = 1; i < HURRY && history.tick < side.goal && !history.waitingFor.length; i++) {
      history.step();
    }
    this.show(history.states(!isStalled));
  }

  protected measure(): PeerStats {
    const { tick, confirmed } = this.#history!;
    return {
      tick,
      confirmedTick: confirmed,
      rollbackTicks: this.#rollback,
      waitingFor: this.#waitingFor,
      stalls: this.#stalls,
      connected: this.#side.connected,
      roundTrip: this.#side.roundTrip,
      advantageTicks: this.#side.advantage,
    };
  }

  protected override drawEntities(): Observable<readonly Entity[]> {
    const blended = super.drawEntities();
    this.#viewers++;
    return blended.pipe(
      map((entities) => entities.map((entity) => this.#smoother!.apply(entity))),
      finalize(() => this.#viewers--),
    );
  }

  /** Runs a correction of the present state, and has the picture ease out what that moves. */
  #ease(correct: () => void): void {
    if (!this.#viewers) return correct();
    const { runner } = this.#history!;
    const { tick } = runner;
    const before = new Map(this.game.entities!(runner.state).map((each) => [each.id, each]));
    correct();
    if (runner.tick !== tick) return;
    for (const corrected of this.game.entities!(runner.state)) {
      const predicted = before.get(corrected.id);
      if (predicted) this.#smoother!.correct(predicted, corrected);
    }
  }

  #begin(seat: number, seed: number): History<State, Input, Event> {
    this.#history?.runner.dispose();
    this.#smoother = new CorrectionSmoother(this.#settings.halfLife, this.#settings.snap);
    const [history] = this.start(seed, (runner) => [
      new History(runner, {
        ...this.#settings,
        seat,
        events: new EventReporter<Event>(this.game.hz, seat, (report) => this.tell(report)),
        ease: (correct) => this.#ease(correct),
        onConfirmed: (snapshot) => {
          if (!this.#confirmed.observed) return;
          this.#confirmed.emit({ tick: snapshot.tick, state: runner.read(snapshot) });
        },
      }),
    ]);
    this.#history = history;
    return history;
  }

  #startFrame(delta: number): void {
    this.#side.receive(delta);
    const { status } = this.#side;
    const isStuck = status === 'playing' && this.#streak * this.loop.step > INTERRUPTION;
    this.status = isStuck ? 'interrupted' : status;
  }

  #endFrame(): void {
    this.#smoother?.advance(nodeOf(this.loop.real).counter.delta);
    this.#side.send();
  }

  /** One input for each step, so that in a stall presses wait. Ticks that were missed get none. */
  #takeInput({ tick }: History<State, Input, Event>): void {
    const { outbox } = this.#side;
    const due = tick + 1 + this.#settings.inputDelayTicks;
    if (!outbox || outbox.last >= due) return;
    const idle = this.game.input.packedNeutral;
    outbox.fill(due - 1, { bytes: idle });
    outbox.push({ bytes: this.#latch.take() ?? idle });
  }
}

/**
 * Plays a game between two to four peers. Each runs all of it, guesses the others' inputs, and runs
 * it again when a guess was wrong. A guest's streams fail with a `NetError` when the host refuses it
 * or is lost.
 *
 * @example
 * const loop = createLoop({ hz: arena.hz });
 * const match = rollback(arena, { loop, peers });
 * merge(input$.pipe(match.run), match.entities$.pipe(tap(draw))).subscribe({ error: showError });
 * loop.start();
 */
export function rollback<State, Input, Event extends GameEvent, Data = unknown>(
  game: Simulation<State, Input, Event, Data>,
  options: RollbackOptions,
): PeerMatch<State, Input, Event, Data> {
  return new PeerNode(requireSimulation(CALL, game), options) as PeerMatch<
    State,
    Input,
    Event,
    Data
  >;
}
