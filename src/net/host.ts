import { requireNonNegative, requireOneOf, requirePositive } from '../internal/check';
import { COMPLETED, type Ending } from '../internal/lifetime';
import type { GameEvent, Replay, Simulation } from '../sim';
import { copyState } from '../sim/copy-state';
import { MatchNode, requireLoop } from '../sim/match-node';
import { Recorder } from '../sim/recorder';
import type { RunnerNode } from '../sim/runner';
import { type Game, requireSimulation } from '../sim/simulation';
import { SnapshotRing } from '../sim/snapshot-ring';
import { NetError } from './net-error';
import { beforeTicks } from './pump';
import type { HostOptions, Room, RoomSettings, RoomStats, RoomStatus } from './room-types';
import { refuse, Seating, send } from './seating';
import { createSeed } from './secrets';
import { requireTransport, type Transport } from './transport';
import { requirePlainState, takeView, type View } from './view';

const CALL = 'host';

class RoomNode<State, Input, Event extends GameEvent>
  extends MatchNode<State, Input, Event, RoomStatus, RoomStats>
  implements Room<State, Event>
{
  readonly #runner: RunnerNode<State, Input, Event>;
  readonly #ring: SnapshotRing<State, Input, Event>;
  readonly #seating: Seating<State, Input, Event>;
  readonly #recorder: Recorder<State, Input, Event> | undefined;
  readonly #revealRandom: boolean;
  /** The ticks between snapshots. */
  readonly #interval: number;
  #farewell: NetError | undefined;

  constructor(game: Game<State, Input, Event>, options: HostOptions) {
    super(CALL, game, requireLoop(CALL, game, options), 'empty');
    const settings = readRoomSettings(CALL, game, options);
    [this.#runner, this.#ring, this.#recorder] = this.start(settings.seed, (runner) => [
      runner,
      new SnapshotRing(runner, 1),
      settings.record ? new Recorder(game, runner.seed, runner.checksum()) : undefined,
    ]);
    this.#seating = new Seating(game, settings);
    this.#revealRandom = settings.revealRandom;
    this.#interval = Math.max(Math.round(game.hz / settings.snapshotRate), 1);
    this.teardown.add(beforeTicks(this.loop, (delta) => this.attempt(() => this.#sweep(delta))));
    this.attach('always');
  }

  accept(transport: Transport): void {
    requireTransport('accept', transport);
    if (this.#farewell) refuse(transport, this.#farewell);
    else this.#seating.accept(transport);
  }

  replay(): Replay {
    if (!this.#recorder) throw new Error('replay: nothing was recorded. Give host record: true');
    return this.#recorder.replay(this.lifetime.ending ? undefined : () => this.#runner.checksum());
  }

  override dispose(reason?: string): void {
    if (typeof reason === 'string') this.#farewell ??= new NetError('closed', reason);
    super.dispose();
  }

  protected override end(ending: Ending): void {
    // What the game threw stays on the server.
    this.#farewell ??=
      ending === COMPLETED
        ? new NetError('closed', 'the room has closed')
        : new NetError('failed', 'the game has failed on the server');
    this.#seating.closeAll(this.#farewell);
    super.end(ending);
  }

  protected onTick(): void {
    const runner = this.#runner;
    const input = this.#seating.take();
    const events = runner.advance(input);
    this.#ring.save();
    this.#recorder?.add(input, () => runner.checksum());
    for (const event of events) this.#post(copyState(event));
    if (runner.tick % this.#interval === 0) this.#sendSnapshots();
    this.tellCertain(runner.tick, events);
    this.show(this.#ring.states());
  }

  protected measure(): RoomStats {
    const players = Array.from(this.#seating.members, ([{ seat, lag, inputs }, link]) => ({
      seat,
      connected: typeof link === 'object',
      roundTrip: lag.roundTrip * this.loop.step,
      buffered: inputs.size,
    }));
    return { tick: this.#runner.tick, players: players.sort((a, b) => a.seat - b.seat) };
  }

  #sweep(delta: number): void {
    this.#seating.sweep(delta);
    this.status = this.#seating.members.size ? 'occupied' : 'empty';
  }

  #post(event: Event): void {
    for (const member of this.#seating.members.keys()) {
      const refusal = member.post(this.#runner.tick, event);
      if (refusal) this.#seating.expel(member, refusal);
    }
  }

  #sendSnapshots(): void {
    let view: View | undefined;
    for (const [member, link] of this.#seating.members) {
      if (typeof link !== 'object' || !member.isListening) continue;
      if (!view || this.game.view) view = takeView(this.#runner, member.seat, this.#revealRandom);
      send(link.transport, member.snapshot(view));
    }
  }
}

/** Checks a room's settings, and fills in the defaults. */
export function readRoomSettings<State, Input, Event extends GameEvent>(
  call: string,
  game: Simulation<State, Input, Event>,
  options: RoomSettings,
): Required<RoomSettings> {
  requirePlainState(call, game);
  const {
    seed = createSeed(),
    snapshotRate = 20,
    timeout = 5000,
    reconnectWindow = 30_000,
    maxDelay = 250,
    revealRandom = !game.view,
    record = false,
  } = options;
  requirePositive(call, 'snapshotRate', snapshotRate);
  requirePositive(call, 'timeout', timeout);
  requireNonNegative(call, 'reconnectWindow', reconnectWindow);
  requireNonNegative(call, 'maxDelay', maxDelay);
  requireOneOf(call, 'revealRandom', revealRandom, [true, false]);
  requireOneOf(call, 'record', record, [true, false]);
  return { seed, snapshotRate, timeout, reconnectWindow, maxDelay, revealRandom, record };
}

/**
 * Runs a game as the authority for clients that `predict` it. `serveRooms`, from
 * `tickstream/server`, does this for you over WebSockets.
 *
 * @example
 * const room = host(arena, { loop });
 * connection$.subscribe((transport) => room.accept(transport));
 */
export function host<State, Input, Event extends GameEvent>(
  game: Simulation<State, Input, Event>,
  options: HostOptions,
): Room<State, Event> {
  return new RoomNode(requireSimulation(CALL, game), options);
}
