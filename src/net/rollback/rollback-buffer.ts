import type { GameEvent } from '../../sim/definition';
import { SnapshotRing, type TickStates } from '../../sim/drivers';
import { sameTickInput, type TickInput } from '../../sim/input';
import { CHECKSUM_INTERVAL_TICKS, Recorder } from '../../sim/replay';
import type { SimulationRunner, RunnerSnapshot } from '../../sim/runner';
import { hashState } from '../../sim/state';
import type { EventRecord, EventReporter } from '../events';
import { readForeign } from '../wire';
import { Checkpoints } from './checkpoints';
import { InputLog } from './input-queue';
import { MAX_PEERS } from './peer-protocol';

/** How many seconds of confirmed inputs are kept. A peer that lacks older ones needs a snapshot. */
const KEPT_SECONDS = 10;

export interface HistorySettings<Event extends GameEvent> {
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

/**
 * One peer's run of the match: certain up to `confirmed`, and from there on made with guesses that
 * it corrects as inputs arrive. It knows nothing of messages or time.
 *
 *     logs[0]    a a a b b b b
 *     logs[1]    c c d d
 *     used       . . . . d? d? d?
 *                      ^ confirmed   ^ tick
 */
export class History<State, Input, Event extends GameEvent> {
  /** By seat, the inputs that the host has made final. */
  readonly logs: readonly InputLog<Input>[];
  /** A guest's own inputs, which it knows before the host does. */
  readonly own: InputLog<Input>;
  readonly checkpoints: Checkpoints<State, Input, Event>;
  readonly recorder: Recorder<State, Input, Event> | undefined;
  readonly events: EventReporter<Event>;
  /** Hears all the events of each confirmed tick, whoever they are for, before the player does. */
  onEvents: ((tick: number, events: readonly Event[]) => void) | undefined;
  /** How many ticks of confirmed inputs are kept. */
  readonly span: number;
  confirmed = 0;
  /** Inputs from this tick on are kept however old they are, for a repair that is slow to come. */
  keptFrom = Infinity;

  readonly #ring: SnapshotRing<State, Input, Event>;
  /** How far the run may go past `confirmed`. */
  readonly #depth: number;
  /** What each tick from `confirmed` on was last run with, and what it emitted. */
  readonly #runs = new Map<number, { input: TickInput; events: readonly Event[] }>();
  /** The last tick that subscribers have been told is confirmed. A repair does not take it back. */
  #told = 0;

  constructor(
    readonly runner: SimulationRunner<State, Input, Event>,
    private readonly settings: HistorySettings<Event>,
  ) {
    const { game, seed } = runner;
    this.logs = Array.from({ length: Math.min(game.seats, MAX_PEERS) }, () => new InputLog(game));
    this.events = settings.events;
    this.own = new InputLog(game);
    this.span = Math.max(Math.ceil(KEPT_SECONDS * game.hz), 10 * CHECKSUM_INTERVAL_TICKS);
    // A guest's own inputs are confirmed a round trip after they are made.
    this.#depth = 2 * (settings.rollbackTicks + settings.inputDelayTicks) + 2;
    this.#ring = new SnapshotRing(runner, this.#depth);
    // A `checksum` hook would hide, until a guest needs it, that what is saved cannot be sent.
    if (game.checksum) hashState(runner.call, runner.keeper.toData(this.#ring.at(0).saved));
    this.checkpoints = new Checkpoints(runner);
    const { checksum } = this.#startFrom(this.#ring.at(0));
    this.recorder = settings.record ? new Recorder(game, seed, checksum) : undefined;
  }

  get tick(): number {
    return this.runner.tick;
  }

  /** The last tick for which every seat's input is final. */
  get complete(): number {
    return this.logs.reduce((least, { last }) => Math.min(least, last), Infinity);
  }

  /** The seats whose inputs the next tick has to wait for. */
  get waitingFor(): number[] {
    const { seat: ownSeat, rollbackTicks } = this.settings;
    const seats: number[] = [];
    this.logs.forEach(({ last }, seat) => {
      const known = seat === ownSeat ? Math.max(last, this.own.last) : last;
      if (this.tick >= Math.min(known + rollbackTicks, last + this.#depth)) seats.push(seat);
    });
    return seats;
  }

  /** Runs again from the first tick whose input was guessed wrong, and tells how many ticks that was. */
  correct(): number {
    const { tick } = this;
    let good = this.confirmed;
    while (
      good < tick &&
      sameTickInput(this.#inputFor(good + 1), this.#runs.get(good + 1)!.input)
    ) {
      good++;
    }
    if (good === tick) this.#confirm();
    else {
      this.settings.ease(() => {
        this.runner.load(this.#ring.at(good));
        this.#confirm();
        while (this.tick < tick) this.step();
      });
    }
    return tick - good;
  }

  /** Runs the next tick. Every earlier one must be correct. */
  step(): void {
    const { runner } = this;
    const input = this.#inputFor(runner.tick + 1);
    const events = runner.advance(input);
    const { tick } = this.#ring.save();
    this.#runs.set(tick, { input, events });
    this.events.predict(tick, events);
    this.#confirm();
  }

  states(hasStepped: boolean): TickStates<State> {
    return this.#ring.states(hasStepped ? this.tick - 1 : this.tick);
  }

  /** Replaces the run with the host's at a checkpoint, and goes on to where it was, if it can. */
  install(snapshot: RunnerSnapshot, record: EventRecord<Event>): void {
    this.settings.ease(() => this.#install(snapshot, record));
    this.events.verify(snapshot.tick);
  }

  #install(snapshot: RunnerSnapshot, record: EventRecord<Event>): void {
    const { tick: start } = snapshot;
    const { tick } = this;
    const isRepair = start <= this.confirmed && this.logs.every((log) => log.has(start));
    const { checksum } = readForeign('a snapshot', () => {
      this.runner.load(snapshot);
      this.#ring.restart();
      return this.#startFrom(this.#ring.at(start));
    });

    if (isRepair) {
      this.recorder?.cut(start - 1);
      this.recorder?.add(this.#inputFor(start), () => checksum);
    } else this.recorder?.abandon();
    this.#told = Math.max(this.#told, start);
    this.events.adopt(record);
    while (this.tick < tick && this.tick < this.complete + this.#depth) this.step();
  }

  #startFrom(snapshot: RunnerSnapshot): { checksum: number } {
    const idle = { bytes: this.runner.game.input.packedNeutral };
    const input = snapshot.around.seated.map((isSeated) => (isSeated ? idle : undefined));
    this.confirmed = snapshot.tick;
    this.#runs.clear();
    this.#runs.set(snapshot.tick, { input, events: [] });
    return this.checkpoints.add(snapshot);
  }

  /** What is known of a tick, with guesses from the tick before for the rest. */
  #inputFor(tick: number): TickInput {
    const { game, around } = this.runner;
    return around.seated.map((_, seat) => {
      const log = this.logs[seat];
      if (!log || log.has(tick)) return log?.at(tick);
      if (seat === this.settings.seat && this.own.has(tick)) return this.own.at(tick);
      const before = this.#runs.get(tick - 1)!.input[seat];
      return before && { bytes: game.input.guess(before.bytes) };
    });
  }

  #confirm(): void {
    for (const last = Math.min(this.complete, this.tick); this.confirmed < last;) {
      this.#runs.delete(this.confirmed);
      const tick = ++this.confirmed;
      const { input, events } = this.#runs.get(tick)!;
      const snapshot = this.#ring.at(tick);
      const checkpoint =
        tick % CHECKSUM_INTERVAL_TICKS ? undefined : this.checkpoints.add(snapshot);
      this.recorder?.add(input, () => checkpoint!.checksum);
      this.onEvents?.(tick, events);
      this.events.confirm(tick, events);
      if (tick <= this.#told) continue;

      this.#told = tick;
      this.settings.onConfirmed(snapshot);
    }
    for (const log of this.logs) log.forget(Math.min(this.confirmed - this.span, this.keptFrom));
    this.own.forget(this.confirmed);
  }

  /** That of the last confirmed tick. */
  checksum(): number {
    return this.runner.checksum(this.#ring.at(this.confirmed));
  }
}
