import { isRelative } from '../controls';
import { type Binding, controlsOf } from './bindings';
import { type ButtonEdges, ButtonLatch } from './button-latch';
import { type DistancesByEpoch, TickActions } from './tick-actions';

/** Turns changes of controls into the state of actions. The tracker knows nothing of time. */
export class ActionTracker {
  readonly bindings = new Map<string, Binding>();
  readonly #latches = new Map<string, ButtonLatch>();
  /**
   * Each control's value, unless it is at rest. Unbound controls may be bound while they are held.
   */
  readonly #positions = new Map<string, number>();
  /** How far each relative control has moved since `take`, by epoch. */
  #distances = new Map<number, Map<string, number>>();
  #bound: Set<string> | undefined;

  /** Sets an action's binding. A control that is already down holds the action without a press. */
  bind(name: string, binding: Binding): void {
    this.bindings.set(name, binding);
    this.#bound = undefined;
    if (binding.kind === 'button') this.#latch(name).update(binding, this.#positions, undefined);
  }

  isBound(control: string): boolean {
    return (this.#bound ??= new Set([...this.bindings.values()].flatMap(controlsOf))).has(control);
  }

  /** Applies a control's change. A muted change can hold or release, but not press or move. */
  apply(control: string, value: number, epoch: number, isMuted: boolean): void {
    const isMove = isRelative(control);
    if (isMove && isMuted) return;
    if (isMove) this.#move(control, value, epoch);
    else if (value) this.#positions.set(control, value);
    else this.#positions.delete(control);

    if (!this.isBound(control)) return;
    for (const [name, binding] of this.bindings) {
      if (binding.kind !== 'button') continue;
      if (isMove) this.#latch(name).tap(binding, control, value, epoch);
      else this.#latch(name).update(binding, this.#positions, isMuted ? undefined : epoch);
    }
  }

  /** Mutes, after the fact, every change that was applied since `take`. */
  mute(): void {
    this.#distances.clear();
    for (const latch of this.#latches.values()) latch.forgetPress();
  }

  /** Forgets every control. */
  clear(): void {
    this.#positions.clear();
    this.#distances.clear();
    this.#latches.clear();
  }

  /** Returns a tick's input, and uses up the edges and distances. */
  take(): TickActions {
    const distances = this.#distances;
    this.#distances = new Map();
    return this.#read(distances, (latch) => latch.take());
  }

  /** Returns the held state alone, without edges or distances. */
  peek(): TickActions {
    return this.#read(new Map(), ({ held }) => ({
      held,
      wasHeld: held,
      released: false,
      pressEpoch: undefined,
    }));
  }

  #read(distances: DistancesByEpoch, edgesOf: (latch: ButtonLatch) => ButtonEdges): TickActions {
    const actions = Array.from(this.bindings, ([name, binding]) => ({
      name,
      source: binding.kind === 'button' ? edgesOf(this.#latch(name)) : binding,
    }));
    return new TickActions(actions, this.#positions, distances);
  }

  #move(control: string, distance: number, epoch: number): void {
    let distances = this.#distances.get(epoch);
    if (!distances) this.#distances.set(epoch, (distances = new Map()));
    distances.set(control, (distances.get(control) ?? 0) + distance);
  }

  #latch(name: string): ButtonLatch {
    let latch = this.#latches.get(name);
    if (!latch) this.#latches.set(name, (latch = new ButtonLatch()));
    return latch;
  }
}
