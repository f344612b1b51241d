import { defer, finalize, map, type Observable, type OperatorFunction } from 'rxjs';
import { COMPLETED, Emitter, ValueEmitter } from '../../internal/emitter';
import { fail, requireOneOf, requireString } from '../../internal/validate';
import { nodeOf } from '../../loop/core';
import { type CommandOutcome, parseResult } from '../../sim/commands';
import {
  type DataArgument,
  type GameEvent,
  type GameTypes,
  isServerOnly,
  requireSimulation,
  type Simulation,
  type ValidatedSimulation,
} from '../../sim/definition';
import { BaseMatch, type Driver, requireMatchLoop, type TickStates } from '../../sim/drivers';
import type { Entity } from '../../sim/entities';
import { InputLatch, type PackedData } from '../../sim/input';
import type { Replay } from '../../sim/replay';
import { EventReporter } from '../events';
import { NetworkProbe } from '../probe';
import {
  afterFrameTicks,
  beforeFrameTicks,
  type DownloadProgress,
  keepAwake,
  requireResult,
  type SeatClaim,
  steerLoop,
  streamClaims,
} from '../session';
import { EasedPicture } from '../smoothing';
import type { Desync } from './desync';
import type { DriverCallbacks, PeerRole, PeerStatus } from './peer-role';
import { RollbackGuest } from './rollback-guest';
import { RollbackHost } from './rollback-host';
import {
  readRollbackOptions,
  type RollbackOptions,
  type RollbackSettings,
} from './rollback-settings';
import { SyncLayer } from './sync-layer';
import { speedFactorFor } from './time-sync';

/** A {@link PeerMatch}'s figures for its connections and its rollbacks. */
export interface PeerStats {
  readonly tick: number;
  /** The latest tick that no input can change any more. */
  readonly confirmedTick: number;
  /** How many ticks were run again in this tick. */
  readonly rollbackTicks: number;
  /** The seats whose inputs a stall is waiting for; none while the match moves. */
  readonly waitingFor: readonly number[];
  /** How many of the loop's ticks have been stalls so far. */
  readonly stalls: number;
  /** The seats that this peer has a connection to: the guests' for the host, and 0 for a guest. */
  readonly connected: readonly number[];
  /** How many spectators the host has a connection to. Only the host counts them. */
  readonly spectators: number;
  /** The round trip to the host in milliseconds; for the host, the longest to a guest. */
  readonly roundTrip: number;
  /**
   * How many ticks this peer is ahead of the host. For the host, how far it is ahead of the guest
   * furthest behind.
   */
  readonly advantageTicks: number;
}

/** A game played between peers. `state$` starts when the match does. */
export interface PeerMatch<
  State,
  Input,
  Event extends GameEvent = GameEvent,
  Data = unknown,
  Types extends GameTypes = GameTypes,
> extends Driver<State, Input, Event, PeerStatus, PeerStats, Data, Types> {
  /** The result that the host ended the match with, in the type of the game's `result` parser. */
  readonly result$: Observable<Types['result']>;
  /** The player's seat, as soon as there is one. The host has seat 0, and a spectator none. */
  readonly seat$: Observable<SeatClaim>;
  /** The state of each tick once it is confirmed. For a state with hooks, this stream fails. */
  readonly confirmed$: Observable<{ readonly tick: number; readonly state: State }>;
  /**
   * Each desync, once it is repaired. The host gets every guest's desyncs, and a guest gets its
   * own.
   */
  readonly desync$: Observable<Desync>;
  /** The progress of each snapshot that a guest fetches, to catch up or to repair a desync. */
  readonly download$: Observable<DownloadProgress>;
  /**
   * Returns a replay of the confirmed ticks so far, which needs `record: true`. The host's replay
   * is always whole. A guest's replay ends where the guest first caught up from a snapshot. A
   * replay starts at tick 0, so this throws for a guest that joined from a snapshot.
   */
  replay(): Replay;
  /**
   * Sends a command to the rules of every peer. The result emits one outcome, once the command's
   * tick is confirmed, and never fails. Only the host can send a `serverOnly` command.
   */
  send<Type extends keyof Types['commands'] & string>(
    type: Type,
    ...data: DataArgument<Types['commands'][Type]>
  ): Observable<CommandOutcome>;
  /**
   * Ends the match at its confirmed tick. Every peer's `result$` gives the result, which is plain
   * data, and then its streams complete. Only the host can call this.
   */
  end(result?: Types['givenResult']): void;
  /** Puts out the guest in a seat, which fails with the fault `kicked`. Only the host can. */
  kick(seat: number, reason?: string): void;
  /** Whether new players are refused with the fault `locked`. Only the host can set this. */
  locked: boolean;
}

const CALL = 'rollback';
/** A stall that lasts longer than this sets the status to 'interrupted'. */
const INTERRUPTION_MS = 500;
/** The most ticks that a peer which is catching up runs in one tick of its loop. */
const MAX_CATCH_UP_TICKS = 16;

class RollbackMatch<State, Input, Event extends GameEvent>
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
  readonly #role: PeerRole;
  readonly #probe: NetworkProbe;
  #syncLayer: SyncLayer<State, Input, Event> | undefined;
  #picture: EasedPicture | undefined;
  /** How many subscribers `entities$` has. Without any, corrections are not measured. */
  #entitySubscribers = 0;
  /** How many ticks were run again in the latest tick. */
  #rollbackTicks = 0;
  /** The seats whose inputs the latest tick was waiting for. */
  #waitingFor: readonly number[] = [];
  /** How many ticks have stalled in a row. */
  #stallsInRow = 0;

  constructor(game: ValidatedSimulation<State, Input, Event>, options: RollbackOptions) {
    super(CALL, game, requireMatchLoop(CALL, game, options), 'connecting');
    const settings = (this.#settings = readRollbackOptions(game as ValidatedSimulation, options));
    const { loop, peers } = settings;
    this.#latch = new InputLatch(game.input);
    this.run = this.createRunOperator(this.#latch);

    this.#probe = new NetworkProbe(this, 'guest$' in peers ? 'rollback host' : 'rollback guest', {
      roundTrip: () => (this.#role.connected.length ? this.#role.roundTrip : undefined),
    });
    const driver: DriverCallbacks = {
      probe: this.#probe,
      begin: (seat, seed, gameSettings) =>
        this.#begin(seat, seed, gameSettings) as unknown as SyncLayer,
      claim: (claim) => this.#claim.emit(claim),
      download: (progress) => this.#downloads.emit(progress),
      desync: (desync) => this.#desyncs.emit(desync),
      fail: (error) => this.stop({ error }),
      finish: (result) => this.#finish(result),
    };
    const role =
      'guest$' in peers
        ? new RollbackHost(peers.guest$, settings, driver)
        : new RollbackGuest(peers.host, game as ValidatedSimulation, settings, driver);
    this.#role = role;
    this.status = role.status;

    this.teardown.add(() => role.close(this.lifetime.closeReason !== COMPLETED));
    this.teardown.add(steerLoop(this.loop, () => speedFactorFor(role.advantage)));
    this.teardown.add(keepAwake(this.loop));
    this.teardown.add(
      beforeFrameTicks(loop, (delta) => this.runOrFail(() => this.#startFrame(delta))),
    );
    this.teardown.add(afterFrameTicks(loop, () => this.runOrFail(() => this.#endFrame())));
    this.attach();
  }

  get locked(): boolean {
    return this.#role instanceof RollbackHost && this.#role.isLocked;
  }

  set locked(isLocked: boolean) {
    requireOneOf('match', 'locked', isLocked, [true, false]);
    this.#requireHost('match.locked').isLocked = isLocked;
  }

  override send(type: string, data?: unknown): Observable<CommandOutcome> {
    const { commands = {} } = this.game;
    const isForServer = Object.hasOwn(commands, type) && isServerOnly(commands[type]!);
    const sender = isForServer && this.#role instanceof RollbackHost ? 'server' : 'player';
    return this.sendThrough(sender, type, data, (sent, settle) =>
      this.#role.submit(sent, sender, settle),
    );
  }

  end(given?: unknown): void {
    const host = this.#requireHost('match.end');
    const result = parseResult('match.end', this.game, given);
    requireResult('match.end', result);
    this.runOrFail(() => {
      host.setResult(result);
      this.#finish(result);
    });
  }

  kick(seat: number, reason = 'the host has put this player out'): void {
    const host = this.#requireHost('match.kick');
    const last = this.#settings.seats - 1;
    if (!(Number.isInteger(seat) && seat >= 1 && seat <= last)) {
      fail('match.kick', 'seat', `a guest's seat, from 1 to ${last}`, seat);
    }
    requireString('match.kick', 'reason', reason);
    this.runOrFail(() => host.kick(seat, reason));
  }

  replay(): Replay {
    const syncLayer = this.#syncLayer;
    if (!syncLayer && this.#settings.record) {
      throw new Error('replay: the host has not been reached yet');
    }
    const replay = this.replayOf(syncLayer?.recorder, () => syncLayer!.checksum());
    if (replay.whole || replay.ticks) return replay;
    throw new Error(
      'replay: this guest joined from a snapshot, and a replay must start at tick 0. ' +
        "Save the host's replay, which is whole",
    );
  }

  protected onTick(): void {
    const role = this.#role;
    const mayRun = role.prepare();
    const syncLayer = this.#syncLayer;
    // A press made outside the match is not kept for it.
    if (!mayRun || !role.outbox) this.#latch.take();
    if (!syncLayer) return;
    if (!mayRun) {
      if (syncLayer.tick) this.emitStates(syncLayer.states(false));
      return;
    }

    this.#takeInput(syncLayer);
    this.#rollbackTicks = syncLayer.correct();
    if (this.#rollbackTicks) {
      this.#probe.corrections++;
      this.#probe.noteRollback(this.#rollbackTicks);
    }
    this.#waitingFor = syncLayer.waitingFor;
    const isStalled = this.#waitingFor.length > 0;
    this.#stallsInRow = isStalled ? this.#stallsInRow + 1 : 0;
    if (isStalled) this.#probe.stalls++;
    else syncLayer.step();
    for (
      let i = 1;
      i < MAX_CATCH_UP_TICKS && syncLayer.tick < role.catchUpTick && !syncLayer.waitingFor.length;
      i++
    ) {
      syncLayer.step();
    }
    this.emitStates(syncLayer.states(!isStalled));
  }

  protected collectStats(): PeerStats {
    const { tick, confirmed } = this.#syncLayer!;
    return {
      tick,
      confirmedTick: confirmed,
      rollbackTicks: this.#rollbackTicks,
      waitingFor: this.#waitingFor,
      stalls: this.#probe.stalls,
      connected: this.#role.connected,
      spectators: this.#role instanceof RollbackHost ? this.#role.spectators : 0,
      roundTrip: this.#role.roundTrip,
      advantageTicks: this.#role.advantage,
    };
  }

  protected override drawEntities(): Observable<readonly Entity[]> {
    const blended = super.drawEntities();
    this.#entitySubscribers++;
    return blended.pipe(
      map((entities) => this.#picture!.draw(entities)),
      finalize(() => this.#entitySubscribers--),
    );
  }

  #requireHost(call: string): RollbackHost {
    if (this.#role instanceof RollbackHost) return this.#role;
    throw new Error(`${call}: only the host can do this, and this peer is a guest`);
  }

  #finish(result: unknown): void {
    this.#syncLayer?.events.end();
    this.emitResult(result);
    this.dispose();
  }

  /** Runs a correction of the present state, and has the picture ease out what that moves. */
  #ease(correct: () => void): void {
    if (!this.#entitySubscribers) return correct();
    const { runner } = this.#syncLayer!;
    const { tick } = runner;
    const before = this.game.entities!(runner.state);
    correct();
    if (runner.tick === tick) this.#picture!.correct(before, this.game.entities!(runner.state));
  }

  #begin(
    seat: number,
    seed: number,
    gameSettings: PackedData | undefined,
  ): SyncLayer<State, Input, Event> {
    this.#syncLayer?.runner.dispose();
    this.#picture = new EasedPicture(this.#settings.halfLife, this.#settings.snap);
    const [syncLayer] = this.start(
      seed,
      (runner) => [
        new SyncLayer(runner, {
          ...this.#settings,
          seat,
          events: new EventReporter<Event>(this.game.hz, seat, (report) => this.emitEvent(report)),
          ease: (correct) => this.#ease(correct),
          onConfirmed: (snapshot) => {
            if (!this.#confirmed.observed) return;
            this.#confirmed.emit({ tick: snapshot.tick, state: runner.read(snapshot) });
          },
        }),
      ],
      true,
      gameSettings,
    );
    this.#syncLayer = syncLayer;
    return syncLayer;
  }

  #startFrame(delta: number): void {
    this.#role.receive(delta);
    const { status } = this.#role;
    const isStuck = status === 'playing' && this.#stallsInRow * this.loop.step > INTERRUPTION_MS;
    this.status = isStuck ? 'interrupted' : status;
  }

  #endFrame(): void {
    this.#picture?.advance(nodeOf(this.loop.real).counter.delta);
    this.#role.send();
  }

  /**
   * Queues one input for each step, so presses wait during a stall. Missed ticks get the neutral
   * input.
   */
  #takeInput({ tick }: SyncLayer<State, Input, Event>): void {
    const { outbox } = this.#role;
    const due = tick + 1 + this.#settings.inputDelayTicks;
    if (!outbox || outbox.last >= due) return;
    const idle = this.game.input.packedNeutral;
    outbox.fill(due - 1, { bytes: idle });
    outbox.push({ bytes: this.#latch.take() ?? idle });
  }
}

/**
 * Plays a game between two to four peers. Each peer runs the whole game, guesses the others'
 * inputs, and runs ticks again when a guess was wrong. A guest's streams fail with a `NetError`
 * when the host refuses the guest or is lost.
 *
 * @example
 * const loop = createLoop({ hz: arena.hz });
 * const match = rollback(arena, { loop, peers });
 * merge(input$.pipe(match.run), match.entities$.pipe(tap(draw))).subscribe({ error: showError });
 * loop.start();
 */
export function rollback<
  State,
  Input,
  Event extends GameEvent,
  Data = unknown,
  Types extends GameTypes = GameTypes,
>(
  game: Simulation<State, Input, Event, Data, unknown, Types>,
  options: RollbackOptions<NoInfer<Types>>,
): PeerMatch<State, Input, Event, Data, Types> {
  const match = new RollbackMatch(requireSimulation(CALL, game), options);
  return match as PeerMatch<State, Input, Event> as PeerMatch<State, Input, Event, Data, Types>;
}
