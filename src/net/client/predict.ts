import { map, type Observable, type OperatorFunction } from 'rxjs';
import { Emitter, ValueEmitter } from '../../internal/emitter';
import { nodeOf } from '../../loop/core';
import {
  type GameEvent,
  requireSeat,
  requireSimulation,
  type Simulation,
  type ValidatedSimulation,
} from '../../sim/definition';
import { BaseMatch, requireMatchLoop, type TickStates } from '../../sim/drivers';
import type { Entity } from '../../sim/entities';
import { InputLatch } from '../../sim/input';
import type { SimulationRunner } from '../../sim/runner';
import type { RenderFrame } from '../../time/frames';
import type { SyncedTime } from '../clock-sync';
import { NetworkProbe } from '../probe';
import { fromServer, type RoomMessage } from '../room';
import {
  afterFrameTicks,
  beforeFrameTicks,
  ClientConnection,
  type DownloadProgress,
  type HostMessage,
  isStarted,
  keepAwake,
  MAX_SNAPSHOT_BYTES,
  type SeatClaim,
  type SeatStart,
  steerLoop,
  streamClaims,
  type Welcome,
} from '../session';
import { requirePlainState } from '../snapshots';
import { defaultLimits } from '../transport';
import { readUntrusted } from '../wire';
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

const CALL = 'predict';

/** A message from the room, with its size and its time of arrival on the transport's clock. */
type ReceivedMessage = RoomMessage & { readonly size: number; readonly arrivedAt: number };

/** Joins a loop and a connection to the `ClientSession` that plays the present seat. */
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
  readonly #runner: SimulationRunner<State, Input, Event>;
  readonly #latch: InputLatch<Input>;
  readonly #connection: ClientConnection<ReceivedMessage>;
  /** The session is undefined until the first welcome. */
  #session: ClientSession<State, Event> | undefined;
  #roundTrip: number | undefined;
  readonly #probe: NetworkProbe = new NetworkProbe(this, CALL, {
    roundTrip: () => this.#connection.transport && this.#roundTrip,
    interpolationDelay: () => this.#session?.picture.delay,
  });

  constructor(game: ValidatedSimulation<State, Input, Event>, options: PredictOptions) {
    super(CALL, game, requireMatchLoop(CALL, game, options), 'connecting');
    requirePlainState(CALL, game);
    const settings = (this.#settings = readPredictOptions(options, game.hz));
    [this.#runner] = this.start(0, (runner) => [runner], false);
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

  protected onTick(): void {
    const states = this.#session?.step(() => this.#latch.take() ?? this.game.input.packedNeutral);
    if (states) this.emitStates(states);
  }

  protected collectStats(): ClientStats {
    return this.#session!.stats;
  }

  protected override drawEntities(): Observable<readonly Entity[]> {
    return super.drawEntities().pipe(map((predicted) => this.#session!.picture.draw(predicted)));
  }

  #read(bytes: Uint8Array, now: number): HostMessage | ReceivedMessage | undefined {
    const message = fromServer.read(bytes);
    if (message.type === 'welcome' || message.type === 'goodbye' || message.type === 'pong') {
      return message;
    }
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

  #onWelcome({ seat, maxDelay = 0 }: Welcome, { isNew, cursor }: SeatStart): void {
    if (!isNew) return this.#session!.reconnect();
    readUntrusted('a welcome', () => requireSeat(CALL, this.game, seat));
    this.#session?.end();
    this.#session = new ClientSession(this.#runner, this.#settings, {
      seat,
      maxDelay,
      switches: this,
      eventsRead: cursor,
      now: () => this.loop.real.time,
      roundTrip: () => this.#roundTrip ?? 0,
      probe: this.#probe,
      onEvent: (report) => this.emitEvent(report),
      onSnapshot: (snapshot) => this.#snapshots.emit(snapshot),
      onMisprediction: (misprediction) => this.#mispredictions.emit(misprediction),
      onDownload: (progress) => this.#downloads.emit(progress),
    });
  }

  #startFrame(delta: number): void {
    try {
      this.#connection.poll(delta);
    } catch (error) {
      this.#session?.end();
      throw error;
    }
    this.status = this.#connection.status;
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
 * fail with a `NetError` when the server refuses it, ends the room or stays out of reach.
 *
 * @example
 * const loop = createLoop({ hz: arena.hz });
 * const server = connectWebSocket('wss://example.com/rooms/lobby');
 * const match = predict(arena, { loop, server });
 * merge(input$.pipe(match.run), match.entities$.pipe(tap(draw))).subscribe({ error: showError });
 * loop.start();
 */
export function predict<State, Input, Event extends GameEvent, Data = unknown>(
  game: Simulation<State, Input, Event, Data>,
  options: PredictOptions,
): Client<State, Input, Event, Data> {
  return new PredictingClient(requireSimulation(CALL, game), options) as Client<
    State,
    Input,
    Event,
    Data
  >;
}
