import type { CommandOutcome } from '../../sim/commands';
import type { GameEvent } from '../../sim/definition';
import { SnapshotRing, type TickStates } from '../../sim/drivers';
import {
  hasCommands,
  type PackedCommand,
  sameTickInput,
  type SeatInput,
  type TickInput,
  withServerCommands,
} from '../../sim/input';
import { CHECKSUM_INTERVAL_TICKS, Recorder } from '../../sim/replay';
import type { RunnerSnapshot, SimulationRunner } from '../../sim/runner';
import { hashState } from '../../sim/state';
import type { EventRecord, EventReporter } from '../events';
import { readUntrusted } from '../wire';
import { Checkpoints } from './checkpoints';
import { InputQueue } from './input-queue';
import { MAX_PEERS } from './peer-protocol';

/** How many seconds of confirmed inputs are kept. A peer that lacks older ones needs a snapshot. */
const KEPT_SECONDS = 10;

export interface SyncLayerSettings<Event extends GameEvent> {
  readonly seat: number;
  readonly inputDelayTicks: number;
  readonly rollbackTicks: number;
  readonly record: boolean;
  readonly events: EventReporter<Event>;
  /** Runs `correct`, which replaces the present state, so that the picture can ease the jump. */
  ease(correct: () => void): void;
  /** Called once for each tick that is confirmed, in order. */
  onConfirmed(snapshot: RunnerSnapshot): void;
}

/** The latest run of one tick. */
interface TickRun<Event> {
  readonly input: TickInput;
  readonly events: readonly Event[];
  /** Only the host keeps these, and only for a tick that has commands. */
  readonly outcomes?: ReadonlyMap<PackedCommand, CommandOutcome> | undefined;
}

/**
 * One peer's run of the match. The run is certain up to `confirmed`. Later ticks use guessed
 * inputs, and are run again as the true inputs arrive. This class knows nothing of messages or
 * time.
 *
 *     queues[0]  a a a b b b b
 *     queues[1]  c c d d
 *     used       . . . . d? d? d?
 *                      ^ confirmed   ^ tick
 */
export class SyncLayer<State = unknown, Input = unknown, Event extends GameEvent = GameEvent> {
  /** By seat, the inputs that the host has made final. */
  readonly queues: readonly InputQueue[];
  /** A guest's own inputs, which the guest knows before the host does. */
  readonly localQueue: InputQueue;
  readonly checkpoints: Checkpoints;
  readonly recorder: Recorder | undefined;
  readonly events: EventReporter<Event>;
  /**
   * Called with all the events of each confirmed tick, whoever they are for, before the player gets
   * them.
   */
  onEvents: ((tick: number, events: readonly Event[]) => void) | undefined;
  /** Called with the outcomes of each confirmed tick that has commands. */
  onOutcomes: ((outcomes: ReadonlyMap<PackedCommand, CommandOutcome>) => void) | undefined;
  /** Adds to one of a guest's own inputs what the guest expects the host to add. */
  predictLocal: ((input: SeatInput, tick: number) => SeatInput) | undefined;
  /** How many ticks of confirmed inputs are kept. */
  readonly keptTicks: number;
  confirmed = 0;
  /** Inputs from this tick on are kept however old they are, for a slow resync or for spectators. */
  keptFrom = Infinity;

  readonly #ring: SnapshotRing<State>;
  /** How far the run may go past `confirmed`. */
  readonly #maxPredictionTicks: number;
  /** The input and the events of the latest run of each tick, from `confirmed` on. */
  #runs: TickRun<Event>[] = [];
  /** The last tick that was passed to `onConfirmed`. A resync does not take this tick back. */
  #reportedTick = 0;

  constructor(
    readonly runner: SimulationRunner<State, Input, Event>,
    private readonly settings: SyncLayerSettings<Event>,
  ) {
    const { game, seed } = runner;
    this.queues = Array.from(
      { length: Math.min(game.seats, MAX_PEERS) },
      () => new InputQueue(game),
    );
    this.events = settings.events;
    this.localQueue = new InputQueue(game);
    this.keptTicks = Math.max(Math.ceil(KEPT_SECONDS * game.hz), 10 * CHECKSUM_INTERVAL_TICKS);
    // A guest's own inputs are confirmed a round trip after they are made.
    this.#maxPredictionTicks = 2 * (settings.rollbackTicks + settings.inputDelayTicks) + 2;
    this.#ring = new SnapshotRing(runner, this.#maxPredictionTicks);
    // A `checksum` hook would hide, until a guest needs it, that what is saved cannot be sent.
    if (game.checksum) hashState(runner.call, runner.store.toData(this.#ring.at(0).saved));
    this.checkpoints = new Checkpoints(runner as SimulationRunner, (work) => {
      const present = this.#ring.at(this.tick);
      try {
        work();
      } finally {
        runner.load(present);
      }
    });
    const { checksum } = this.#startFrom(this.#ring.at(0));
    this.recorder = settings.record
      ? new Recorder(game, seed, checksum, runner.settings)
      : undefined;
  }

  get tick(): number {
    return this.runner.tick;
  }

  /** The last tick for which every seat's input is final. */
  get complete(): number {
    return this.queues.reduce((least, { last }) => Math.min(least, last), Infinity);
  }

  /** The seats whose inputs the next tick has to wait for. */
  get waitingFor(): number[] {
    const { seat: localSeat, rollbackTicks } = this.settings;
    const seats: number[] = [];
    this.queues.forEach(({ last }, seat) => {
      const known = seat === localSeat ? Math.max(last, this.localQueue.last) : last;
      if (this.tick >= Math.min(known + rollbackTicks, last + this.#maxPredictionTicks)) {
        seats.push(seat);
      }
    });
    return seats;
  }

  /**
   * Rolls back to the first wrong guess and runs up to the present. Returns how many ticks were run
   * again.
   */
  correct(): number {
    const { tick } = this;
    let lastCorrect = this.confirmed;
    while (
      lastCorrect < tick &&
      sameTickInput(this.#inputFor(lastCorrect + 1), this.#runOf(lastCorrect + 1).input)
    ) {
      lastCorrect++;
    }
    if (lastCorrect === tick) this.#confirm();
    else {
      this.settings.ease(() => {
        this.runner.load(this.#ring.at(lastCorrect));
        this.#confirm();
        while (this.tick < tick) this.step();
      });
    }
    return tick - lastCorrect;
  }

  /** Runs the next tick. Every earlier tick must be correct. */
  step(): void {
    const { runner } = this;
    const input = this.#inputFor(runner.tick + 1);
    const events = runner.advance(input);
    const { tick } = this.#ring.save();
    const outcomes = this.onOutcomes && hasCommands(input) ? this.#outcomesOf(input) : undefined;
    this.#runs[tick - this.confirmed] = { input, events, outcomes };
    this.events.predict(tick, events);
    this.#confirm();
  }

  states(hasStepped: boolean): TickStates<State> {
    return this.#ring.states(hasStepped ? this.tick - 1 : this.tick);
  }

  /**
   * Replaces the run with the host's at a checkpoint, and runs back up to the present as far as
   * inputs allow.
   */
  install(snapshot: RunnerSnapshot, record: EventRecord<Event>): void {
    this.settings.ease(() => this.#install(snapshot, record));
    this.events.verify(snapshot.tick);
  }

  #install(snapshot: RunnerSnapshot, record: EventRecord<Event>): void {
    const { tick: start } = snapshot;
    const { tick } = this;
    const isRepair = start <= this.confirmed && this.queues.every((queue) => queue.has(start));
    const { checksum } = readUntrusted('a snapshot', () => {
      this.runner.load(snapshot);
      this.#ring.restart();
      return this.#startFrom(this.#ring.at(start));
    });

    if (isRepair) {
      this.recorder?.truncate(start - 1);
      this.recorder?.add(this.#inputFor(start), () => checksum);
    } else this.recorder?.abandon();
    this.#reportedTick = Math.max(this.#reportedTick, start);
    this.events.adopt(record);
    while (this.tick < tick && this.tick < this.complete + this.#maxPredictionTicks) this.step();
  }

  #startFrom(snapshot: RunnerSnapshot): { checksum: number } {
    const idle = { bytes: this.runner.game.input.packedNeutral };
    const input = snapshot.meta.seated.map((isSeated) => (isSeated ? idle : undefined));
    this.confirmed = snapshot.tick;
    this.#runs = [{ input, events: [], outcomes: undefined }];
    return this.checkpoints.restart(snapshot);
  }

  #runOf(tick: number): TickRun<Event> {
    return this.#runs[tick - this.confirmed]!;
  }

  /** Returns a tick's known inputs, and guesses the others from the tick before. */
  #inputFor(tick: number): TickInput {
    const { game, meta } = this.runner;
    const seats = meta.seated.map((_, seat) => {
      const queue = this.queues[seat];
      if (!queue || queue.has(tick)) return queue?.at(tick);
      if (seat === this.settings.seat && this.localQueue.has(tick)) {
        const own = this.localQueue.at(tick);
        return own && this.predictLocal ? this.predictLocal(own, tick) : own;
      }
      const before = this.#runOf(tick - 1).input[seat];
      return before && { bytes: game.input.guess(before.bytes) };
    });
    return withServerCommands(seats, this.queues[0]!.at(tick)?.serverCommands);
  }

  #outcomesOf(input: TickInput): ReadonlyMap<PackedCommand, CommandOutcome> {
    const commands = [input.serverCommands, ...input.map((seat) => seat?.commands)];
    return new Map(
      commands.flatMap((list = []) => list.map((each) => [each, this.runner.outcomeOf(each)])),
    );
  }

  #confirm(): void {
    for (const last = Math.min(this.complete, this.tick); this.confirmed < last;) {
      this.#runs.shift();
      const tick = ++this.confirmed;
      const { input, events, outcomes } = this.#runOf(tick);
      const snapshot = this.#ring.at(tick);
      this.checkpoints.note(input, snapshot);
      const checkpoint =
        tick % CHECKSUM_INTERVAL_TICKS ? undefined : this.checkpoints.add(snapshot);
      this.recorder?.add(input, () => checkpoint!.checksum);
      this.onEvents?.(tick, events);
      this.events.confirm(tick, events);
      if (outcomes) this.onOutcomes?.(outcomes);
      if (tick <= this.#reportedTick) continue;

      this.#reportedTick = tick;
      this.settings.onConfirmed(snapshot);
    }
    for (const queue of this.queues) {
      queue.forget(Math.min(this.confirmed - this.keptTicks, this.keptFrom));
    }
    this.localQueue.forget(this.confirmed);
  }

  /** Returns the checksum of the last confirmed tick. */
  checksum(): number {
    return this.runner.checksum(this.#ring.at(this.confirmed));
  }
}
