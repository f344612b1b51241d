import { isRelative } from '../controls';
import type { Binding } from './bindings';
import { type ButtonEdges, ButtonLatch } from './button-latch';
import { controlsOf } from './read-binding';
import { type DistancesByEpoch, TickInput } from './tick-input';

/** Turns changes of controls into the state of actions. It knows nothing of time. */
export class ActionTracker {
  readonly bindings = new Map<string, Binding>();
  readonly #latches = new Map<string, ButtonLatch>();
  /** Unbound controls are here too, since they may be bound while they are held. */
  readonly #positions = new Map<string, number>();
  /** How far each relative control has moved since `take`, by epoch. */
  #distances = new Map<number, Map<string, number>>();
  #bound: Set<string> | undefined;

  /** A control that is down already holds its new action, and does not press it. */
  bind(name: string, binding: Binding): void {
    this.bindings.set(name, binding);
    this.#bound = undefined;
    if (binding.kind === 'button') this.#latch(name).follow(binding, this.#positions, undefined);
  }

  isBound(control: string): boolean {
    return (this.#bound ??= new Set([...this.bindings.values()].flatMap(controlsOf))).has(control);
  }

  /** A muted change counts for what is held and released, but presses and moves nothing. */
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
      else this.#latch(name).follow(binding, this.#positions, isMuted ? undefined : epoch);
    }
  }

  /** Mutes, after the fact, all that was applied since `take`. */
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

  /** The input of a tick, which uses up the edges and distances. */
  take(): TickInput {
    const distances = this.#distances;
    this.#distances = new Map();
    return this.#read(distances, (latch) => latch.take());
  }

  /** What is held, without edges or distances. */
  peek(): TickInput {
    return this.#read(new Map(), ({ held }) => ({
      held,
      wasHeld: held,
      released: false,
      pressEpoch: undefined,
    }));
  }

  #read(distances: DistancesByEpoch, edgesOf: (latch: ButtonLatch) => ButtonEdges): TickInput {
    const actions = Array.from(this.bindings, ([name, binding]) => ({
      name,
      source: binding.kind === 'button' ? edgesOf(this.#latch(name)) : binding,
    }));
    return new TickInput(actions, this.#positions, distances);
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
