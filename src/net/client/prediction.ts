import type { GameEvent } from '../../sim/definition';
import type { TickStates } from '../../sim/drivers';
import type { PackedCommand, SeatInput } from '../../sim/input';
import type { RunnerSnapshot, SimulationRunner } from '../../sim/runner';
import { type KnownInput, LatestStates } from '../snapshots';
import { readUntrusted } from '../wire';

/** How far a client goes past its newest snapshot before it stalls. */
const MAX_PREDICTION_SECONDS = 1.5;

/** Receives the events and inputs of predicted ticks. */
export interface PredictionListener<Event> {
  /** Called with each of the player's events, every time that its tick is run. */
  event(tick: number, event: Event): void;
  /** Called with the player's input, once for each new tick. */
  input(tick: number, input: SeatInput): void;
}

/** A client's game: the newest snapshot, with the player's later inputs stepped on top of it. */
export class Prediction<State, Event extends GameEvent> {
  /** The tick of the latest input. The runner is there too, unless prediction is off. */
  tick = 0;
  isEnabled = true;
  readonly #latest: LatestStates<State>;
  /** The player's inputs for the ticks up to `tick`, without gaps. */
  #inputs: SeatInput[] = [];
  /** Each seat's input in the runner's tick, as the snapshot had it or as it was guessed since. */
  #others: readonly KnownInput[] = [];
  #commandsAt: (tick: number) => readonly PackedCommand[] | undefined = () => undefined;
  #snapshotTick = 0;

  constructor(
    private readonly runner: SimulationRunner<State, unknown, Event>,
    private readonly seat: number,
    private readonly listener: PredictionListener<Event>,
  ) {
    runner.isAuthority = false;
    this.#latest = new LatestStates(runner);
  }

  /** Sets where the player's commands come from. They are asked for each time that a tick is run. */
  setCommands(commandsAt: (tick: number) => readonly PackedCommand[] | undefined): void {
    this.#commandsAt = commandsAt;
  }

  /** The last tick that may be reached without another snapshot. */
  get maxTick(): number {
    return this.#snapshotTick + Math.ceil(MAX_PREDICTION_SECONDS * this.runner.game.hz);
  }

  /**
   * Starts again from a snapshot, and steps the inputs that came after it.
   *
   * @param others - What the snapshot says of each seat's input, from `inputsIn`.
   */
  reconcile(snapshot: RunnerSnapshot, others: readonly KnownInput[]): void {
    readUntrusted('a snapshot', () => this.runner.load(snapshot));
    this.#others = others;
    this.#snapshotTick = snapshot.tick;
    if (snapshot.tick > this.tick) [this.tick, this.#inputs] = [snapshot.tick, []];
    // The latest input is always kept, for a jump to repeat.
    const needed = Math.max(this.tick - snapshot.tick, 1);
    this.#inputs.splice(0, this.#inputs.length - needed);
    this.#catchUp();
  }

  /** Fills the ticks up to `tick` as though the player had held still. */
  jumpTo(tick: number): void {
    const layout = this.runner.game.input;
    if (this.tick >= tick) return;
    const bytes = layout.withoutPresses(this.#inputs.at(-1)?.bytes ?? layout.packedNeutral);
    while (this.tick < tick) {
      this.#inputs.push({ bytes });
      this.listener.input(++this.tick, { bytes });
    }
    this.#catchUp();
  }

  /** Runs the next tick. */
  step(input: SeatInput): TickStates<State> {
    this.#catchUp();
    this.#latest.restart();
    this.#inputs.push(input);
    this.tick++;
    this.#catchUp();
    this.listener.input(this.tick, input);
    return this.#latest.states();
  }

  #catchUp(): void {
    const { runner, seat } = this;
    const layout = runner.game.input;
    while (this.isEnabled && runner.tick < this.tick) {
      const own = this.#inputs.at(runner.tick - this.tick);
      const commands = this.#commandsAt(runner.tick + 1);
      // A revealed input is guessed onwards, as the room does. Any other player's is neutral.
      this.#others = this.#others.map((other) =>
        other.bytes ? { ...other, bytes: layout.guess(other.bytes) } : other,
      );
      const inputs = runner.meta.seated.map((isSeated, each): SeatInput | undefined => {
        if (each === seat) return own && commands?.length ? { ...own, commands } : own;
        const { bytes = layout.packedNeutral, isAway } = this.#others[each] ?? {};
        return isSeated ? { bytes, isAway } : undefined;
      });
      for (const event of runner.advance(inputs)) {
        const isOurs = (event.owner ?? seat) === seat && (event.audience?.includes(seat) ?? true);
        if (isOurs) this.listener.event(runner.tick, event);
      }
    }
  }
}
