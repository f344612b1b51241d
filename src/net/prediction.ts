import type { GameEvent, TickStates } from '../sim';
import type { RunnerNode, SnapshotNode } from '../sim/runner';
import { SnapshotRing } from '../sim/snapshot-ring';
import type { SeatInput } from '../sim/tick-input';
import { batchCapacity } from './input-batch';

/** How far a client goes past its newest snapshot before it stalls, in seconds. */
const WINDOW = 1.5;

/** A client's game: the newest snapshot, with the player's later inputs stepped on top of it. */
export class Prediction<State, Input, Event extends GameEvent> {
  /** The tick of the latest input. The runner is there too, unless prediction is off. */
  tick = 0;
  seat = 0;
  isOn = true;
  readonly #ring: SnapshotRing<State, Input, Event>;
  /** Those of the ticks up to `tick`, without gaps. */
  #inputs: SeatInput[] = [];
  #snapshotTick = 0;
  readonly #capacity: number;

  constructor(
    private readonly runner: RunnerNode<State, Input, Event>,
    private readonly onEvent: (tick: number, event: Event) => void,
  ) {
    this.#ring = new SnapshotRing(runner, 1);
    this.#capacity = batchCapacity(runner.game.input);
  }

  /** The last tick that may be reached without another snapshot. */
  get limit(): number {
    return this.#snapshotTick + Math.ceil(WINDOW * this.runner.game.hz);
  }

  /** Starts again from a snapshot, and steps the inputs that came after it. */
  reconcile(snapshot: SnapshotNode): void {
    this.runner.load(snapshot);
    this.#snapshotTick = snapshot.tick;
    if (snapshot.tick > this.tick) [this.tick, this.#inputs] = [snapshot.tick, []];
    const needed = Math.max(this.tick - snapshot.tick, this.#capacity);
    this.#inputs.splice(0, this.#inputs.length - needed);
    this.#catchUp();
  }

  /** Fills the ticks up to `tick` as though the player had held still. */
  jumpTo(tick: number): void {
    const layout = this.runner.game.input;
    if (this.tick >= tick) return;
    const bytes = layout.withoutPresses(this.#inputs.at(-1)?.bytes ?? layout.packedNeutral);
    for (; this.tick < tick; this.tick++) this.#inputs.push({ bytes });
    this.#catchUp();
  }

  /** Runs the next tick. */
  step(input: SeatInput): TickStates<State> {
    this.#catchUp();
    this.#ring.restart();
    this.#inputs.push(input);
    this.tick++;
    this.#catchUp();
    return this.#ring.states();
  }

  /** The latest inputs, of the ticks after `tick`, that fit in a message. */
  inputsAfter(tick: number): SeatInput[] {
    const count = Math.min(this.tick - tick, this.#capacity);
    return count > 0 ? this.#inputs.slice(-count) : [];
  }

  #catchUp(): void {
    const { runner, seat } = this;
    // What the others do is not known here, so they do nothing.
    const idle = { bytes: runner.game.input.packedNeutral };
    while (this.isOn && runner.tick < this.tick) {
      const own = this.#inputs.at(runner.tick - this.tick);
      const inputs = runner.around.seated.map((isSeated, each) =>
        each === seat ? own : isSeated ? idle : undefined,
      );
      for (const event of runner.advance(inputs)) {
        const isOurs = (event.owner ?? seat) === seat && (event.audience?.includes(seat) ?? true);
        if (isOurs) this.onEvent(runner.tick, event);
      }
    }
  }
}
