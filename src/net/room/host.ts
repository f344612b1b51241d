import { type CloseReason, COMPLETED } from '../../internal/emitter';
import { requireKnownOptions, requireOneOf, requireString } from '../../internal/validate';
import { packProfile, parseResult, requireSettings } from '../../sim/commands';
import {
  type GameEvent,
  type GameTypes,
  requireSeat,
  requireSimulation,
  type Simulation,
  type ValidatedSimulation,
} from '../../sim/definition';
import { BaseMatch, requireMatchLoop, type Settle } from '../../sim/drivers';
import type { PackedCommand } from '../../sim/input';
import { Recorder, type Replay } from '../../sim/replay';
import type { SimulationRunner } from '../../sim/runner';
import { beforeFrameTicks, type Departures, keepAwake, requireResult } from '../session';
import { LatestStates } from '../snapshots';
import { NetError, requireTransport, type Transport } from '../transport';
import { isolateRoomErrors } from './isolate-errors';
import {
  HOST_OPTIONS,
  type HostOptions,
  readRoomSettings,
  type Room,
  type RoomStats,
  type RoomStatus,
} from './room';
import { RoomInput } from './room-input';
import { RoomOutput } from './room-output';
import { readRoomSave, restoreRoom } from './room-restore';
import { formatRoomSave } from './room-save';
import { createRoomSessions, type RoomSessions } from './room-sessions';

const CALL = 'host';

/** The hooks that a server adds to each of its rooms. */
export interface RoomHooks {
  /**
   * Shared by the server's rooms, so that a player who comes back after a room's end learns of it.
   */
  readonly departures?: Departures;
  /**
   * Wraps each of the room's ticks. If the hook does not call `step`, the room falls a tick behind.
   */
  readonly runTick?: (step: () => void) => void;
  /** Called after `locked` has changed. */
  readonly onLockChange?: () => void;
}

/** The pieces that run a room. */
interface RoomParts<State, Input, Event extends GameEvent> {
  readonly runner: SimulationRunner<State, Input, Event>;
  readonly states: LatestStates<State>;
  readonly recorder: Recorder | undefined;
  readonly sessions: RoomSessions;
  readonly input: RoomInput;
  readonly output: RoomOutput;
}

/** Steps the game with its clients' inputs, and sends each client its snapshots and events. */
class AuthoritativeRoom<State, Input, Event extends GameEvent>
  extends BaseMatch<State, Input, Event, RoomStatus, RoomStats>
  implements Room<State, Event>
{
  protected override readonly sender = 'server';
  readonly #parts: RoomParts<State, Input, Event>;
  /** Whether the game's own code is running, so that the state is between two ticks. */
  #isInRules = false;
  /** Whether `end` has been called. It may still wait for the present tick to finish. */
  #hasResult = false;

  constructor(
    game: ValidatedSimulation<State, Input, Event>,
    options: HostOptions,
    private readonly hooks: RoomHooks,
  ) {
    super(CALL, game, requireMatchLoop(CALL, game, options), 'empty');
    requireKnownOptions(CALL, options, HOST_OPTIONS);
    const settings = readRoomSettings(CALL, game, options);
    const save = options.restore === undefined ? undefined : readRoomSave(game, options.restore);
    const setUp = (
      runner: SimulationRunner<State, Input, Event>,
    ): [RoomParts<State, Input, Event>] => {
      let restoredTick: number | undefined;
      const sessions = createRoomSessions(runner, settings, {
        departures: hooks.departures,
        restoredTick: () => restoredTick,
        onVacate: (seat) => input.vacate(seat),
      });
      let recorder = settings.record
        ? new Recorder(game, runner.seed, runner.checksum(), runner.settings)
        : undefined;
      if (save) {
        const replay = restoreRoom(save, runner, sessions);
        restoredTick = runner.tick;
        if (recorder && replay) recorder = Recorder.resume(game, replay);
        else recorder?.abandon();
      }
      runner.keepsPastHitboxes = true;
      const states = new LatestStates(runner);
      const output = new RoomOutput(runner, sessions, settings);
      const input: RoomInput = new RoomInput(runner, sessions, output);
      return [{ runner, states, recorder, sessions, input, output }];
    };
    const gameSettings = save ? save.settings : requireSettings(CALL, game, options.settings);
    [this.#parts] = this.start(save?.seed ?? settings.seed, setUp, true, gameSettings);
    this.#updateStatus();
    this.teardown.add(() => this.#parts.input.dispose());
    this.teardown.add(() => this.#parts.output.dispose());
    this.teardown.add(
      beforeFrameTicks(this.loop, (delta) => this.runOrFail(() => this.#startFrame(delta))),
    );
    this.teardown.add(keepAwake(this.loop));
    this.attach('always');
  }

  get locked(): boolean {
    return this.#parts.sessions.isLocked;
  }

  set locked(isLocked: boolean) {
    requireOneOf('room', 'locked', isLocked, [true, false]);
    if (isLocked === this.locked) return;
    this.#parts.sessions.isLocked = isLocked;
    this.hooks.onLockChange?.();
  }

  accept(transport: Transport, user?: string, profile?: unknown): void {
    requireTransport('accept', transport);
    if (user !== undefined) requireString('accept', 'user', user);
    this.#parts.sessions.accept(transport, user, packProfile('accept', profile));
  }

  kick(seat: number, reason = 'this player has been removed from the room'): void {
    requireSeat('room.kick', this.game, seat);
    requireString('room.kick', 'reason', reason);
    const { sessions } = this.#parts;
    const client = [...sessions.sessions].find((each) => each.seat === seat);
    if (client) sessions.kick(client, reason);
  }

  end(given: unknown): void {
    const result = parseResult('room.end', this.game, given);
    requireResult('room.end', result);
    const value = structuredClone(result);
    this.#hasResult = true;
    this.runOrFail(() => {
      this.#parts.output.conclude();
      this.#parts.sessions.closeAll(new NetError('closed', 'the match has ended'), { value });
      this.emitResult(value);
      this.stop(COMPLETED);
    });
  }

  save(): string {
    if (this.lifetime.closeReason || this.#hasResult)
      throw new Error('room.save: the room has ended');
    if (this.#isInRules) throw new Error('room.save: the rules are running. Save between ticks');
    return formatRoomSave(this.#parts);
  }

  suspend(): string {
    const text = this.save();
    this.#parts.sessions.suspend('the room is restarting');
    this.dispose();
    return text;
  }

  replay(): Replay {
    const { recorder, runner } = this.#parts;
    return this.replayOf(recorder, () => runner.checksum());
  }

  override dispose(reason?: string): void {
    if (this.#hasResult) return;
    if (typeof reason === 'string') this.#parts.sessions.closeAll(new NetError('closed', reason));
    super.dispose();
  }

  protected override submit(sent: PackedCommand, settle: Settle): void {
    this.#parts.input.submit(sent, settle);
  }

  protected override stop(reason: CloseReason): void {
    // The game's error stays on the server.
    this.#parts.sessions.closeAll(
      reason === COMPLETED
        ? new NetError('closed', 'the room has closed')
        : new NetError('failed', 'the game has failed on the server'),
    );
    super.stop(reason);
  }

  /** Logs the game's error. Left uncaught, it would end the process and every other room. */
  protected override reportUnheard(error: unknown): void {
    console.error('%s: the game failed:', CALL, error);
  }

  protected onTick(): void {
    if (this.hooks.runTick) this.hooks.runTick(() => this.#step());
    else this.#step();
  }

  protected collectStats(): RoomStats {
    const { runner, sessions } = this.#parts;
    const players = Array.from(sessions.sessions, (client) => ({
      seat: client.seat,
      user: client.user,
      connected: sessions.transportOf(client) !== undefined,
      roundTrip: client.lagLimit.roundTrip * this.loop.step,
      bufferedInputs: client.inputs.spareTicks,
    }));
    return {
      tick: runner.tick,
      players: players.sort((a, b) => a.seat - b.seat),
      spectators: [...sessions.spectators].filter((each) => sessions.transportOf(each)).length,
    };
  }

  #step(): void {
    const { runner, states, recorder, input, output } = this.#parts;
    const taken = input.take();
    this.#isInRules = true;
    const events = runner.advance(taken);
    this.#isInRules = false;
    states.save();
    recorder?.add(runner.withoutUnusedFields(taken), () => runner.checksum());
    output.noteTick(events);
    input.settle();
    output.sendDueSnapshots();
    this.emitConfirmedEvents(runner.tick, events);
    this.emitStates(states.states());
  }

  #startFrame(delta: number): void {
    this.#parts.sessions.update(delta);
    this.#parts.output.startFrame(delta);
    this.#updateStatus();
  }

  #updateStatus(): void {
    this.status = this.#parts.sessions.isEmpty ? 'empty' : 'occupied';
  }
}

/**
 * Runs a game as the authority for clients that `predict` it. `serveRooms`, from
 * `tickstream/server`, does this for you over WebSockets. A game that throws ends its own room, and
 * never the process: an error that no subscriber handles goes to `console.error`.
 *
 * @example
 * const room = host(arena, { loop });
 * connection$.subscribe((transport) => room.accept(transport));
 */
export function host<
  State,
  Input,
  Event extends GameEvent,
  Data = unknown,
  Types extends GameTypes = GameTypes,
>(
  game: Simulation<State, Input, Event, Data, unknown, Types>,
  options: HostOptions<NoInfer<Types>>,
): Room<State, Event, Data, Types> {
  return isolateRoomErrors(CALL, createRoom(game, options, {}));
}

/**
 * Creates a room as `host` does, but with a server's hooks and without isolating subscribers'
 * errors.
 */
export function createRoom<
  State,
  Input,
  Event extends GameEvent,
  Data = unknown,
  Types extends GameTypes = GameTypes,
>(
  game: Simulation<State, Input, Event, Data, unknown, Types>,
  options: HostOptions<NoInfer<Types>>,
  hooks: RoomHooks,
): Room<State, Event, Data, Types> {
  const room: Room<State, Event> = new AuthoritativeRoom(
    requireSimulation(CALL, game),
    options,
    hooks,
  );
  return room as Room<State, Event, Data, Types>;
}
