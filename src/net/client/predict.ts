import { map, type Observable, type OperatorFunction } from 'rxjs';
import { Emitter, ValueEmitter } from '../../internal/emitter';
import { nodeOf } from '../../loop/core';
import { findPackedFault, MAX_SETTINGS_BYTES, refusalOfSpectator } from '../../sim/commands';
import {
  type GameEvent,
  type GameTypes,
  requireSeat,
  requireSimulation,
  type Simulation,
  type ValidatedSimulation,
  type ViewOf,
} from '../../sim/definition';
import { BaseMatch, requireMatchLoop, type Settle, type TickStates } from '../../sim/drivers';
import type { Entity } from '../../sim/entities';
import { InputLatch, type PackedCommand, type PackedData } from '../../sim/input';
import { type SimulationRunner, WITHHELD_SETTINGS } from '../../sim/runner';
import type { RenderFrame } from '../../time/frames';
import type { SyncedTime } from '../clock-sync';
import { ConfirmedEvents } from '../events';
import { NetworkProbe } from '../probe';
import { fromServer, readWelcomeDetails, type RoomMessage } from '../room';
import {
  afterFrameTicks,
  beforeFrameTicks,
  ClientConnection,
  type DownloadProgress,
  HOST_MESSAGES,
  type HostMessage,
  isStarted,
  keepAwake,
  MAX_SNAPSHOT_BYTES,
  type SeatClaim,
  type SeatStart,
  steerLoop,
  streamClaims,
  type WelcomeMessage,
} from '../session';
import { requirePlainState } from '../snapshots';
import { defaultLimits } from '../transport';
import { malformed, readUntrusted } from '../wire';
import {
  type Client,
  type ClientStats,
  type ClientStatus,
  type Misprediction,
  type PredictOptions,
  type PredictSettings,
  readPredictOptions,
} from './client';
import { ClientSession } from './client-session';
import { PredictedCommands } from './predicted-commands';
import { SpectatorSession } from './spectator-session';
import type { ViewerSession, ViewerSessionConfig } from './viewer-session';

const CALL = 'predict';

/** A message from the room, with its size and its time of arrival on the transport's clock. */
type ReceivedMessage = RoomMessage & { readonly size: number; readonly arrivedAt: number };

function isHostMessage(message: HostMessage | RoomMessage): message is HostMessage {
  return Object.hasOwn(HOST_MESSAGES, message.type);
}

/** Joins a loop and a connection to the session that plays the present seat, or watches. */
class PredictingClient<State, Input, Event extends GameEvent>
  extends BaseMatch<State, Input, Event, ClientStatus, ClientStats>
  implements Client<State, Input, Event>
{
  prediction = true;
  interpolation = true;
  lagCompensation = true;
  readonly run: OperatorFunction<Input, TickStates<State>>;
  readonly serverTime: SyncedTime;

  readonly #claim = new ValueEmitter<SeatClaim | undefined>(undefined, this.lifetime);
  readonly #snapshots = new Emitter<{ tick: number; state: State }>(this.lifetime);
  readonly #mispredictions = new Emitter<Misprediction>(this.lifetime);
  readonly #downloads = new Emitter<DownloadProgress>(this.lifetime);
  readonly snapshot$ = this.#snapshots.asObservable();
  readonly misprediction$ = this.#mispredictions.asObservable();
  readonly download$ = this.#downloads.asObservable();
  readonly seat$ = streamClaims(this.#claim);

  readonly #settings: PredictSettings;
  /** The runner is undefined until the first welcome, which has the settings for `create`. */
  #runner: SimulationRunner<State, Input, Event> | undefined;
  /** The runners of earlier rooms. Subscribers may read their tables until the next state. */
  readonly #retiredRunners: SimulationRunner<State, Input, Event>[] = [];
  readonly #commands = new PredictedCommands(this.game);
  readonly #confirmed = new ConfirmedEvents<Event>();
  /** The `instance` of the latest welcome, which changes whenever the room is restored. */
  #roomInstance: string | undefined;
  #following: number | null = null;
  readonly #latch: InputLatch<Input>;
  readonly #connection: ClientConnection<ReceivedMessage>;
  /** The session is undefined until the first welcome. */
  #session: ViewerSession<State, Event> | undefined;
  #roundTrip: number | undefined;
  readonly #probe: NetworkProbe = new NetworkProbe(this, CALL, {
    roundTrip: () => this.#connection.transport && this.#roundTrip,
    interpolationDelay: () => this.#session?.picture.delay,
  });

  constructor(game: ValidatedSimulation<State, Input, Event>, options: PredictOptions) {
    super(CALL, game, requireMatchLoop(CALL, game, options), 'connecting');
    requirePlainState(CALL, game);
    const settings = (this.#settings = readPredictOptions(options, game.hz));
    const { loop } = this;
    this.#latch = new InputLatch(game.input);
    const limits = defaultLimits(game, MAX_SNAPSHOT_BYTES);
    this.#connection = new ClientConnection<ReceivedMessage>({
      ...settings,
      identity: { id: game.id, version: game.version, driver: CALL },
      connector: settings.server,
      rejoinTimeMs: 2 * settings.timeout,
      // A server answers each message, and sends snapshots besides.
      limits: { ...limits, messageRate: 2 * limits.messageRate },
      probe: this.#probe,
      isStarted: () => isStarted(loop),
      read: (bytes, now) => this.#read(bytes, now),
      onWelcome: (welcome, start) => this.#onWelcome(welcome, start),
      onSpectate: (welcome, start) => this.#onWelcome(welcome, start),
      onMessage: (message) => this.#receive(message),
      cursor: () => this.#session!.eventsRead,
      onClaim: (claim) => this.#claim.emit(claim),
    });
    this.run = this.createRunOperator(this.#latch);
    this.serverTime = this.#connection.clock;
    this.serverTime.roundTrip$.subscribe((time) => (this.#roundTrip = time));

    this.teardown.add(() => this.#connection.leave());
    this.teardown.add(keepAwake(loop));
    this.teardown.add(steerLoop(loop, () => this.#session?.timeSync.factor ?? 1));
    this.teardown.add(
      beforeFrameTicks(loop, (delta) => this.runOrFail(() => this.#startFrame(delta))),
    );
    this.teardown.add(
      afterFrameTicks(loop, (frame) => this.runOrFail(() => this.#endFrame(frame))),
    );
    this.attach();
  }

  get extrapolating(): boolean {
    return this.#session?.picture.extrapolating ?? false;
  }

  get following(): number | null {
    return this.#following;
  }

  follow(seat: number | null): void {
    if (!this.#settings.spectate)
      throw new Error('match.follow: only a spectator can follow. Give predict spectate: true');
    if (seat !== null) requireSeat('match.follow', this.game, seat);
    this.#following = seat;
  }

  protected override submit(sent: PackedCommand, settle: Settle): void {
    if (this.#settings.spectate) return settle(refusalOfSpectator());
    const tick = this.#session instanceof ClientSession ? this.#session.nextTick : undefined;
    this.#commands.send(this.#connection, sent, tick, settle);
  }

  protected onTick(): void {
    const states = this.#session?.step(() => this.#latch.take() ?? this.game.input.packedNeutral);
    if (!states) return;
    this.emitStates(states);
    while (this.#retiredRunners.length) this.#retiredRunners.pop()!.dispose();
  }

  protected collectStats(): ClientStats {
    return this.#session!.stats;
  }

  protected override drawEntities(): Observable<readonly Entity[]> {
    let drawn: readonly Entity[] = [];
    // The last picture stands while a new session waits for its first snapshot.
    const draw = (predicted: readonly Entity[]): readonly Entity[] =>
      this.#session!.newest ? (drawn = this.#session!.picture.draw(predicted)) : drawn;
    return super.drawEntities().pipe(map(draw));
  }

  #read(bytes: Uint8Array, now: number): HostMessage | ReceivedMessage | undefined {
    const message = fromServer.read(bytes);
    if (isHostMessage(message)) return message;
    const received = Object.assign(message, { size: bytes.length, arrivedAt: now });
    // A probe needs no frame. If it waited for one, a hidden tab's inbox would fill up.
    if (received.type !== 'probe') return received;
    if (this.#connection.transport) this.#receive(received);
    return undefined;
  }

  #receive(message: ReceivedMessage): void {
    const session = this.#session!;
    if ('serial' in message)
      session.uplink.noteReceived(message.serial, message.size, message.arrivedAt);
    session.receive(message);
  }

  #onWelcome(welcome: WelcomeMessage, { isNew, cursor }: SeatStart): void {
    if (!isNew) return this.#session!.reconnect();
    const { seat, maxDelay = 0 } = welcome;
    const { restoredTick = Infinity, delayTicks = 0 } = readWelcomeDetails(welcome.details);
    if (seat !== null) readUntrusted('a welcome', () => requireSeat(CALL, this.game, seat));
    this.#session?.end();
    if (welcome.instance !== this.#roomInstance) {
      for (const report of this.#confirmed.revokeAfter(restoredTick)) this.emitEvent(report);
    }
    this.#roomInstance = welcome.instance;
    // A room that has never been restored may be another match, with other ticks.
    if (welcome.instance === undefined) this.#confirmed.clear();

    const runner = this.#runnerFor(welcome.settings);
    const config: ViewerSessionConfig<State, Event> = {
      seat: undefined,
      maxDelay,
      delayTicks,
      switches: this,
      eventsRead: cursor,
      now: () => this.loop.real.time,
      roundTrip: () => this.#roundTrip ?? 0,
      onEvent: (report) => {
        if (report.status === 'confirmed') this.#confirmed.add(report.tick, report.event);
        this.emitEvent(report);
      },
      onSnapshot: (snapshot) => this.#snapshots.emit(snapshot),
      onDownload: (progress) => this.#downloads.emit(progress),
    };
    this.#session =
      seat === null
        ? new SpectatorSession(runner, this.#settings, {
            ...config,
            following: () => this.following,
          })
        : new ClientSession(runner, this.#settings, {
            ...config,
            seat,
            switches: this,
            commands: this.#commands,
            probe: this.#probe,
            onMisprediction: (misprediction) => this.#mispredictions.emit(misprediction),
          });
  }

  /** Returns a runner whose state `create` has made from the room's settings. */
  #runnerFor(sent: unknown): SimulationRunner<State, Input, Event> {
    const runner = this.#runner;
    if (runner && runner.settings === sent) return runner;
    if (sent !== undefined && sent !== WITHHELD_SETTINGS) {
      const fault = findPackedFault("the welcome's settings", sent, MAX_SETTINGS_BYTES);
      if (fault) throw malformed(fault);
    }
    const settings = sent as PackedData | undefined;
    [this.#runner] = readUntrusted('a welcome', () =>
      this.start(0, (created) => [created], false, settings),
    );
    if (runner) this.#retiredRunners.push(runner);
    return this.#runner;
  }

  #startFrame(delta: number): void {
    try {
      this.#connection.poll(delta);
    } catch (error) {
      this.#session?.end();
      const { result } = this.#connection;
      if (!result) throw error;
      return this.#conclude(result.value);
    }
    this.status = this.#connection.status;
  }

  /** Ends on the room's last state, since nothing that was predicted past it has happened. */
  #conclude(result: unknown): void {
    const last = this.#session?.newest;
    if (last) this.emitStates(last);
    this.emitResult(result);
    this.dispose();
  }

  #endFrame({ alpha }: RenderFrame): void {
    this.#session?.endFrame(
      nodeOf(this.loop.real).counter.delta,
      alpha,
      this.#connection.transport,
    );
  }
}

/**
 * Plays a game on a server. Input acts at once, and each snapshot corrects the result. Its streams
 * complete when the room ends with a result. They fail with a `NetError` when the server refuses it,
 * closes the room or stays out of reach.
 *
 * @example
 * const loop = createLoop({ hz: arena.hz });
 * const server = connectWebSocket('wss://example.com/rooms/lobby');
 * const match = predict(arena, { loop, server });
 * merge(input$.pipe(match.run), match.entities$.pipe(tap(draw))).subscribe({ error: showError });
 * loop.start();
 */
export function predict<
  State,
  Input,
  Event extends GameEvent,
  Data = unknown,
  Types extends GameTypes = GameTypes,
>(
  game: Simulation<State, Input, Event, Data, unknown, Types>,
  options: PredictOptions<NoInfer<Types>>,
): Client<ViewOf<State, Types>, Input, Event, Data, Types> {
  const client: Client<unknown, Input, Event> = new PredictingClient(
    requireSimulation(CALL, game),
    options,
  );
  return client as Client<ViewOf<State, Types>, Input, Event, Data, Types>;
}
