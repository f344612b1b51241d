import type { GameEvent } from '../../sim/definition';
import { type TickStates, unblendedStates } from '../../sim/drivers';
import type { RunnerSnapshot, SimulationRunner } from '../../sim/runner';
import type { NetworkProbe } from '../probe';
import { type SnapshotMessage, WaitingPresses } from '../room';
import type { LimitedTransport } from '../session';
import { inputsIn, type KnownInput } from '../snapshots';
import type { ClientStats, Misprediction, PredictSettings } from './client';
import type { PictureConfig } from './client-picture';
import type { PredictedCommands } from './predicted-commands';
import { Prediction } from './prediction';
import { ViewerSession, type ViewerSessionConfig } from './viewer-session';

/** What a player's session needs besides a viewer's. */
export interface ClientSessionConfig<State, Event extends GameEvent> extends ViewerSessionConfig<
  State,
  Event
> {
  readonly seat: number;
  readonly switches: PictureConfig['switches'] & { readonly lagCompensation: boolean };
  readonly commands: PredictedCommands;
  readonly probe: NetworkProbe;
  onMisprediction(misprediction: Misprediction): void;
}

/** A client's play in one seat: it predicts from each snapshot, and sends its inputs. */
export class ClientSession<State, Event extends GameEvent> extends ViewerSession<State, Event> {
  readonly #prediction: Prediction<State, Event>;
  /** The presses that were made while the client stalled. */
  readonly #heldPresses: WaitingPresses;
  /** How many ticks the loop has run, stalled ones included. A held press ages by this count. */
  #loopTicks = 0;
  /** The newest snapshot, until a tick starts again from it. */
  #pendingSnapshot: RunnerSnapshot | undefined;
  #knownInputs: readonly KnownInput[] = [];
  /** Whether the rules have cast one of the player's rays since the latest input was sent on. */
  #hasCastRay = false;

  constructor(
    runner: SimulationRunner<State, unknown, Event>,
    settings: PredictSettings,
    private readonly config: ClientSessionConfig<State, Event>,
  ) {
    super(runner, settings, config);
    const { game } = runner;
    this.#heldPresses = new WaitingPresses(game.input, game.hz);
    this.#prediction = new Prediction(runner, config.seat, {
      event: (tick, event) => this.reconciler.predict(tick, event),
      input: (tick, input) => {
        this.uplink.add(tick, input, this.#hasCastRay);
        this.#hasCastRay = false;
      },
    });
    config.commands.restart();
    this.#prediction.setCommands((tick) => config.commands.at(tick));
    runner.lagCompensatedEntities = (lag) => {
      this.#hasCastRay ||= runner.tick + 1 === this.#prediction.tick && !this.#pendingSnapshot;
      return this.picture.seen(lag);
    };
  }

  get stats(): ClientStats {
    const { factor } = this.timeSync;
    return { tick: this.#prediction.tick, snapshotTick: this.newest?.tick ?? 0, factor };
  }

  /** The first tick that has yet to be predicted, or undefined before the first snapshot. */
  get nextTick(): number | undefined {
    return this.newest && Math.max(this.#prediction.tick, this.newest.tick) + 1;
  }

  step(takeInput: () => Uint8Array): TickStates<State> | undefined {
    const prediction = this.#prediction;
    const { timeSync, picture, config } = this;
    if (!this.newest) return undefined;
    prediction.isEnabled = config.switches.prediction;
    const snapshot = this.#pendingSnapshot;
    if (snapshot) {
      const mispredictions = picture.correct(() =>
        prediction.reconcile(snapshot, this.#knownInputs),
      );
      config.probe.noteRollback(this.runner.tick - snapshot.tick);
      if (mispredictions.length) config.probe.corrections++;
      for (const each of mispredictions) config.onMisprediction(each);
    }
    this.#pendingSnapshot = undefined;

    prediction.jumpTo(Math.min(timeSync.jumpTick, prediction.maxTick - 1));
    const lag = config.switches.lagCompensation ? picture.lag : undefined;
    const presses = this.#heldPresses;
    const now = ++this.#loopTicks;
    const isStalled = timeSync.isHolding || prediction.tick >= prediction.maxTick;
    if (!isStalled) return prediction.step(presses.apply(now, { bytes: takeInput(), lag }));
    // Presses that are not taken stay in the latch, where those of one button count as one.
    if (!presses.isFull) presses.add(now, { bytes: takeInput(), lag });
    return unblendedStates(this.runner);
  }

  endFrame(delta: number, alpha: number, transport: LimitedTransport | undefined): void {
    const time = this.config.now();
    this.timeSync.steer(time, delta, this.#prediction.tick + alpha, this.uplink.batchDelay);
    this.picture.advance(delta, alpha);
    if (transport) this.flush(transport);
  }

  protected override get firstOpenTick(): number {
    return this.config.commands.firstOpenTick;
  }

  protected override onSnapshot(
    message: SnapshotMessage,
    snapshot: RunnerSnapshot,
    view: unknown,
  ): void {
    this.#pendingSnapshot = snapshot;
    this.#knownInputs = inputsIn(this.runner.game, view);
    this.config.commands.noteSnapshot(message.tick, message.commands ?? 0);
    this.uplink.acknowledge(message.input);
    this.uplink.measure(message.stamp, message.arrival);
  }
}
