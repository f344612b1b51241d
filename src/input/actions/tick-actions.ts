import { addDistances, type ControlValues, readAxis, readLook, readStick } from './analog';
import type { AxisBinding, LookBinding, StickBinding } from './bindings';
import { type ButtonEdges, readButton } from './button-latch';

/** How far each relative control moved, by epoch (see `PauseGate`). */
export type DistancesByEpoch = ReadonlyMap<number, ControlValues>;

/** Adds up the movement from `firstEpoch` on. */
export function sumDistances(byEpoch: DistancesByEpoch, firstEpoch: number): Map<string, number> {
  if (!byEpoch.size) return new Map();
  return addDistances(
    ...[...byEpoch].map(([epoch, moves]) => (epoch < firstEpoch ? undefined : moves)),
  );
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
  #partialStates: Map<number, State> | undefined;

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
    this.#wholeState = this.#read(0);
  }

  /** Whether the tick has a press or movement from before this epoch. */
  hasChangeBefore(epoch: number): boolean {
    return this.#oldestEpoch < epoch;
  }

  /** The state of every action, without the presses and movement from before `firstEpoch`. */
  stateFrom(firstEpoch: number): State {
    if (!this.hasChangeBefore(firstEpoch)) return this.#wholeState;
    const states = (this.#partialStates ??= new Map<number, State>());
    if (!states.has(firstEpoch)) states.set(firstEpoch, this.#read(firstEpoch));
    return states.get(firstEpoch)!;
  }

  /** A copy of a state, in which the looks have moved by these distances instead. */
  withLooks(state: State, distances: ControlValues): State {
    for (const { name, source } of this.#actions) {
      if ('held' in source || source.kind !== 'look') continue;
      const turn = readLook(source, this.#positions, distances, this.#seconds);
      state = { ...state, [name]: turn };
    }
    return state;
  }

  distancesFrom(firstEpoch: number): ControlValues {
    return sumDistances(this.#distances, firstEpoch);
  }

  #read(firstEpoch: number): State {
    const distances = this.distancesFrom(firstEpoch);
    const read = ({ source }: Action): unknown => {
      if ('held' in source) return readButton(source, firstEpoch);
      if (source.kind === 'axis') return readAxis(source, this.#positions, distances);
      if (source.kind === 'look')
        return readLook(source, this.#positions, distances, this.#seconds);
      return readStick(source, this.#positions, distances);
    };
    // Unlike assignment, `fromEntries` makes "__proto__" an ordinary field.
    return Object.fromEntries(this.#actions.map((action) => [action.name, read(action)]));
  }
}
