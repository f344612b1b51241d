import { map, type Observable, type OperatorFunction } from 'rxjs';
import { Cell } from '../internal/cell';
import { SubscriberList } from '../internal/subscriber-list';
import type { Entity, GameEvent, Simulation, TickStates } from '../sim';
import { InputLatch } from '../sim/input-latch';
import { MatchNode, requireLoop } from '../sim/match-node';
import type { RunnerNode, SnapshotNode } from '../sim/runner';
import { type Game, requireSeat, requireSimulation } from '../sim/simulation';
import { stillStates } from '../sim/snapshot-ring';
import type { RenderFrame } from '../time';
import type { SyncedTime } from './clock-types';
import { EventLedger } from './event-ledger';
import { HostLink } from './host-link';
import { writeBatch } from './input-batch';
import { usualLimits } from './limits';
import { readForeign } from './messages';
import { Pacer } from './pacer';
import { type PredictSettings, readPredictOptions } from './predict-options';
import type { Client, ClientStats, ClientStatus, Misprediction } from './predict-types';
import type { PredictOptions, SeatClaim } from './predict-types';
import { Prediction } from './prediction';
import { afterTicks, beforeTicks, steerLoop } from './pump';
import { fromClient, fromServer, type SnapshotMessage } from './room-protocol';
import { streamClaims } from './seat-claims';
import { exceeds, Smoother } from './smoother';
import { SnapshotBufferNode } from './snapshot-buffer';
import { SnapshotReader } from './snapshot-reader';
import { MAX_SNAPSHOT_BYTES } from './transfer';
import { readView, requirePlainState } from './view';

const CALL = 'predict';
/** The longest time between input messages, in milliseconds. They carry acknowledgements too. */
const HEARTBEAT = 50;

class ClientNode<State, Input, Event extends GameEvent>
  extends MatchNode<State, Input, Event, ClientStatus, ClientStats>
  implements Client<State, Input, Event>
{
  prediction = true;
  interpolation = true;
  lagCompensation = true;
  readonly run: OperatorFunction<Input, TickStates<State>>;
  readonly serverTime: SyncedTime;

  readonly #claim = new Cell<SeatClaim | undefined>(undefined);
  readonly #snapshots = new SubscriberList<{ tick: number; state: State }>();
  readonly #mispredictions = new SubscriberList<Misprediction>();
  readonly snapshot$ = this.listen(this.#snapshots);
  readonly misprediction$ = this.listen(this.#mispredictions);
  readonly seat$ = streamClaims(this.lifetime, this.#claim);

  readonly #settings: PredictSettings;
  readonly #runner: RunnerNode<State, Input, Event>;
  readonly #latch: InputLatch<Input>;
  readonly #link: HostLink<SnapshotMessage>;
  readonly #reader = new SnapshotReader<Event>();
  readonly #ledger: EventLedger<Event>;
  readonly #predicted: Prediction<State, Input, Event>;
  readonly #pacer: Pacer;
  readonly #remote: SnapshotBufferNode;
  readonly #smoother: Smoother;
  /** The newest snapshot, until a tick starts again from it. */
  #news: SnapshotNode | undefined;
  /** The latest tick that the server has an input for. */
  #delivered = 0;
  #sent = { tick: 0, time: -Infinity };

  constructor(game: Game<State, Input, Event>, options: PredictOptions) {
    super(CALL, game, requireLoop(CALL, game, options), 'connecting');
    requirePlainState(CALL, game);
    const settings = (this.#settings = readPredictOptions(options, game.hz));
    [this.#runner, this.#predicted] = this.start(0, (runner) => [
      runner,
      new Prediction(runner, (tick, event) => this.#ledger.predict(tick, event)),
    ]);
    const { loop } = this;
    this.#latch = new InputLatch(game.input);
    this.#ledger = new EventLedger(game.hz, (report) => this.tell(report));
    this.#pacer = new Pacer(loop.step, settings.spareTicks);
    this.#remote = new SnapshotBufferNode(settings);
    this.#smoother = new Smoother(settings.halfLife, settings.snap);
    const limits = usualLimits(game, MAX_SNAPSHOT_BYTES);
    this.#link = new HostLink<SnapshotMessage>({
      ...settings,
      identity: { id: game.id, version: game.version, driver: CALL },
      connector: settings.server,
      // A server answers all that it takes, and sends snapshots besides.
      limits: { ...limits, messageRate: 2 * limits.messageRate },
      read: (bytes) => fromServer.read(bytes),
      welcome: ({ seat, token }) => this.#sitDown({ seat, token }),
      receive: (message) => this.#receive(message),
    });
    this.#runner.sight = (lag) => this.#remote.seen(lag);
    this.run = this.feed(this.#latch);
    this.serverTime = this.#link.clock;

    this.teardown.add(() => this.#link.leave());
    this.teardown.add(steerLoop(loop, () => this.#pacer.factor));
    this.teardown.add(beforeTicks(loop, (delta) => this.attempt(() => this.#startFrame(delta))));
    this.teardown.add(afterTicks(loop, (frame) => this.attempt(() => this.#endFrame(frame))));
    this.attach();
  }

  get extrapolating(): boolean {
    return this.#remote.extrapolating;
  }

  protected onTick(): void {
    const predicted = this.#predicted;
    const pacer = this.#pacer;
    if (!this.#reader.tick) return;
    predicted.isOn = this.prediction;
    if (this.#news) this.#reconcile(this.#news);
    this.#news = undefined;

    predicted.jumpTo(Math.min(pacer.floor, predicted.limit - 1));
    if (pacer.isHolding || predicted.tick >= predicted.limit) {
      return this.show(stillStates(this.#runner));
    }
    const bytes = this.#latch.take() ?? this.game.input.packedNeutral;
    this.show(predicted.step({ bytes, lag: this.lagCompensation ? this.#remote.lag : undefined }));
  }

  protected measure(): ClientStats {
    return {
      tick: this.#predicted.tick,
      snapshotTick: this.#reader.tick,
      factor: this.#pacer.factor,
    };
  }

  protected override drawEntities(): Observable<readonly Entity[]> {
    const isOwn = (entity: Entity): boolean =>
      this.prediction && entity.owner === this.#predicted.seat;
    return super
      .drawEntities()
      .pipe(
        map((predicted) => [
          ...predicted.filter(isOwn).map((entity) => this.#smoother.apply(entity)),
          ...this.#remote.entities.filter((entity) => !isOwn(entity)),
        ]),
      );
  }

  #startFrame(delta: number): void {
    this.#link.pump(delta);
    this.status = this.#link.status;
  }

  #sitDown(claim: SeatClaim): void {
    readForeign('a welcome', () => requireSeat(CALL, this.game, claim.seat));
    this.#predicted.seat = claim.seat;
    this.#claim.set(claim);
  }

  #receive(message: SnapshotMessage): void {
    const news = this.#reader.read(message);
    if (!news) return;
    const { tick } = message;
    this.#news = readView(this.#runner, tick, news.view);
    const state = this.#runner.read(this.#news);
    this.#delivered = message.input;
    this.#pacer.measure(message.stamp, message.arrival);
    readForeign('a snapshot', () => this.#remote.add(tick, this.game.entities?.(state) ?? []));

    for (const [madeIn, event] of news.events) this.#ledger.confirm(madeIn, event);
    this.#ledger.settle(message.settled);
    this.#snapshots.emit({ tick, state });
  }

  #reconcile(snapshot: SnapshotNode): void {
    const runner = this.#runner;
    const owned = (): Entity[] =>
      runner.around.hitboxes
        ?.seen(undefined)
        .filter(({ owner }) => owner === this.#predicted.seat) ?? [];
    const [tick, before] = [runner.tick, owned()];
    this.#predicted.reconcile(snapshot);
    if (runner.tick !== tick) return;

    const after = new Map(owned().map((entity) => [entity.id, entity]));
    for (const entity of before) {
      const corrected = after.get(entity.id);
      const gap = corrected && this.#smoother.correct(entity, corrected);
      if (gap && exceeds(gap, this.#settings.tolerance)) {
        this.#mispredictions.emit({ tick, id: entity.id, ...gap });
      }
    }
  }

  #endFrame({ alpha }: RenderFrame): void {
    const { time, delta } = this.loop.real.counter;
    const { tick } = this.#predicted;
    this.#pacer.steer(time, delta, tick + alpha);
    this.#remote.isOn = this.interpolation;
    this.#remote.advance(delta);
    this.#smoother.advance(delta);

    const isDue = tick > this.#sent.tick || time >= this.#sent.time + HEARTBEAT;
    if (!isDue || this.#link.status !== 'playing') return;
    this.#sent = { tick, time };
    const message = fromClient.write({
      type: 'input',
      stamp: Math.round(time),
      snapshot: this.#reader.tick,
      events: this.#reader.events,
      tick,
      inputs: writeBatch(this.#predicted.inputsAfter(this.#delivered), tick),
    });
    this.#link.send(message);
  }
}

/**
 * Plays a game on a server. Input acts at once, and each snapshot corrects the result. Its streams
 * fail with a `NetError` when the server refuses it, ends the room or stays out of reach.
 *
 * @example
 * const loop = createLoop({ hz: arena.hz });
 * const server = connectWebSocket('wss://example.com/rooms/lobby');
 * const match = predict(arena, { loop, server, token: sessionStorage.getItem('seat') });
 * merge(
 *   input$.pipe(match.run),
 *   match.entities$.pipe(tap(draw)),
 *   match.seat$.pipe(tap(({ token }) => sessionStorage.setItem('seat', token))),
 * ).subscribe({ error: showError });
 * loop.start();
 */
export function predict<State, Input, Event extends GameEvent, Data = unknown>(
  game: Simulation<State, Input, Event, Data>,
  options: PredictOptions,
): Client<State, Input, Event, Data> {
  return new ClientNode(requireSimulation(CALL, game), options) as Client<
    State,
    Input,
    Event,
    Data
  >;
}
