import { readAxis, readStick, type Values } from './analog';
import type { Binding, ButtonState } from './bindings';
import { ButtonLatch } from './button-latch';
import { isRelative } from './control-event';
import { controlsOf } from './read-binding';

type State = Record<string, unknown>;

/** Turns changes of controls into the state of actions. It knows nothing of time. */
export class ActionTracker {
  readonly bindings = new Map<string, Binding>();
  readonly #latches = new Map<string, ButtonLatch>();
  /** Unbound controls are here too, since they may be bound while they are held. */
  readonly #positions = new Map<string, number>();
  /** How far each relative control has moved since `take`. */
  readonly #distances = new Map<string, number>();
  #bound: Set<string> | undefined;

  /** A control that is down already holds its new action, and does not press it. */
  bind(name: string, binding: Binding): void {
    this.bindings.set(name, binding);
    this.#bound = undefined;
    if (binding.kind === 'button') this.#latch(name).follow(binding, this.#positions, true);
  }

  isBound(control: string): boolean {
    return (this.#bound ??= new Set([...this.bindings.values()].flatMap(controlsOf))).has(control);
  }

  /** A muted change counts for what is held and released, but presses and moves nothing. */
  apply(control: string, value: number, isMuted: boolean): void {
    const isMove = isRelative(control);
    if (isMove && isMuted) return;
    if (isMove) this.#distances.set(control, (this.#distances.get(control) ?? 0) + value);
    else if (value) this.#positions.set(control, value);
    else this.#positions.delete(control);

    if (!this.isBound(control)) return;
    for (const [name, binding] of this.bindings) {
      if (binding.kind !== 'button') continue;
      if (isMove) this.#latch(name).tap(binding, control, value);
      else this.#latch(name).follow(binding, this.#positions, isMuted);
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

  /** The state for a tick, which uses up the edges and distances. */
  take(): State {
    const state = this.#read(this.#distances, (latch) => latch.take());
    this.#distances.clear();
    return state;
  }

  /** What is held, without edges or distances. */
  peek(): State {
    return this.#read(new Map(), ({ held }) => ({ held, pressed: false, released: false }));
  }

  #read(distances: Values, readButton: (latch: ButtonLatch) => ButtonState): State {
    const read = (name: string, binding: Binding): unknown => {
      if (binding.kind === 'button') return readButton(this.#latch(name));
      if (binding.kind === 'axis') return readAxis(binding, this.#positions, distances);
      return readStick(binding, this.#positions, distances);
    };
    // Unlike assignment, `fromEntries` makes "__proto__" an ordinary field.
    return Object.fromEntries(
      Array.from(this.bindings, ([name, binding]) => [name, read(name, binding)]),
    );
  }

  #latch(name: string): ButtonLatch {
    let latch = this.#latches.get(name);
    if (!latch) this.#latches.set(name, (latch = new ButtonLatch()));
    return latch;
  }
}
