import { type ControlValues, readAxis, readLook, readStick } from './analog';
import type { AxisBinding, LookBinding, StickBinding } from './bindings';
import { type ButtonEdges, readButton } from './button-latch';

/** How far each relative control moved, by epoch (see `PauseGate`). */
export type DistancesByEpoch = ReadonlyMap<number, ControlValues>;

/** Adds up the movement from `firstEpoch` on. */
export function sumDistances(byEpoch: DistancesByEpoch, firstEpoch: number): Map<string, number> {
  const distances = new Map<string, number>();
  for (const [epoch, moves] of byEpoch) {
    if (epoch < firstEpoch) continue;
    for (const [control, distance] of moves) {
      distances.set(control, (distances.get(control) ?? 0) + distance);
    }
  }
  return distances;
}

interface Action {
  readonly name: string;
  readonly source: ButtonEdges | AxisBinding | StickBinding | LookBinding;
}

type State = Record<string, unknown>;

/**
 * The actions of one tick. Nearly always, every reader gets the same state. A timeline that has
 * just been paused or resumed gets its own state, without the presses that were meant for the menu.
 */
export class TickActions {
  readonly #actions: readonly Action[];
  readonly #positions: ControlValues;
  readonly #distances: DistancesByEpoch;
  readonly #seconds: number;
  /** The earliest epoch of any press or movement; Infinity if there is none. */
  readonly #oldestEpoch: number;
  readonly #wholeState: State;
  #partialStates: Map<string, State> | undefined;

  /** @param seconds - For how long a look's stick turns. */
  constructor(
    actions: readonly Action[],
    positions: ControlValues,
    distances: DistancesByEpoch,
    seconds: number,
  ) {
    let oldestEpoch = Math.min(...distances.keys());
    for (const { source } of actions) {
      if ('held' in source) oldestEpoch = Math.min(oldestEpoch, source.pressEpoch ?? Infinity);
    }
    this.#actions = actions;
    // Only a tick with a press or movement is read again later, so only it needs a copy of the
    // positions.
    this.#positions = oldestEpoch < Infinity ? new Map(positions) : positions;
    this.#distances = distances;
    this.#seconds = seconds;
    this.#oldestEpoch = oldestEpoch;
    this.#wholeState = this.#read(0, 0);
  }

  /**
   * The state of every action, without the presses and movement from before `firstEpoch`.
   *
   * @param isClosed - Leaves out all presses and movement but a look's, which frames have shown.
   */
  stateFrom(firstEpoch: number, isClosed = false): State {
    const pressEpoch = isClosed ? Infinity : firstEpoch;
    if (pressEpoch <= this.#oldestEpoch) return this.#wholeState;
    const states = (this.#partialStates ??= new Map<string, State>());
    const key = `${pressEpoch} ${firstEpoch}`;
    if (!states.has(key)) states.set(key, this.#read(pressEpoch, firstEpoch));
    return states.get(key)!;
  }

  distancesFrom(firstEpoch: number): ControlValues {
    return sumDistances(this.#distances, firstEpoch);
  }

  #read(firstEpoch: number, lookEpoch: number): State {
    const distances = this.distancesFrom(firstEpoch);
    const lookDistances = lookEpoch === firstEpoch ? distances : this.distancesFrom(lookEpoch);
    const read = ({ source }: Action): unknown => {
      if ('held' in source) return readButton(source, firstEpoch);
      if (source.kind === 'axis') return readAxis(source, this.#positions, distances);
      if (source.kind === 'look')
        return readLook(source, this.#positions, lookDistances, this.#seconds);
      return readStick(source, this.#positions, distances);
    };
    // Unlike assignment, `fromEntries` makes "__proto__" an ordinary field.
    return Object.fromEntries(this.#actions.map((action) => [action.name, read(action)]));
  }
}
