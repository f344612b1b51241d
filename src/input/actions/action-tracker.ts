import { type ControlEvent, isRelative } from '../controls';
import type { ControlValues } from './analog';
import { type Binding, namesOf } from './bindings';
import { type ButtonEdges, ButtonLatch } from './button-latch';
import type { ControlChoice } from './control-choice';
import { ControlRouter } from './control-router';
import { type DistancesByEpoch, sumDistances, TickActions } from './tick-actions';

/** A control's change, with the epoch in which it arrived. See `PauseGate`. */
export interface ControlChange extends Required<Omit<ControlEvent, 'timeStamp'>> {
  readonly epoch: number;
  readonly duringPause: boolean;
}

/** Turns changes of controls into the state of actions. The tracker knows nothing of time. */
export class ActionTracker {
  readonly bindings = new Map<string, Binding>();
  readonly router = new ControlRouter();
  /** Set while the player chooses a control. The choice sees each change before the actions do. */
  choice: ControlChoice | undefined;
  readonly #latches = new Map<string, ButtonLatch>();
  /** How far each relative control has moved since `take`, by epoch. */
  #distances = new Map<number, Map<string, number>>();

  /** Sets actions' bindings. A control that is already down holds its action without a press. */
  bind(bindings: Iterable<readonly [string, Binding]>): void {
    for (const [name, binding] of bindings) this.bindings.set(name, binding);
    this.router.setNames(this.boundNames());
    this.#updateButtons(undefined);
  }

  /** The controls, chords and directions in all the bindings. */
  boundNames(): string[] {
    return [...this.bindings.values()].flatMap(namesOf);
  }

  /** Applies a control's change. A muted change can hold or release, but not press or move. */
  apply(change: ControlChange, mute: boolean): void {
    const { control, value, alreadyDown, epoch, duringPause } = change;
    const { router } = this;
    const isMuted = mute || duringPause || alreadyDown;
    const isHidden = !!this.choice?.see(change, router.sentValue(control));
    if (!isRelative(control)) {
      router.set(control, value, isHidden);
      if (router.isUsed(control)) this.#updateButtons(isMuted ? undefined : epoch);
    } else if (!isMuted && !isHidden) {
      for (const [name, distance] of router.routeMove(control, value))
        this.#move(name, distance, epoch);
    }
  }

  /** The distances that the next tick would get, if these changes came before it. */
  distancesAfter(changes: readonly ControlChange[], firstEpoch: number): ControlValues {
    const distances = sumDistances(this.#distances, firstEpoch);
    if (!changes.length) return distances;
    const router = this.router.forkForMoves();
    for (const { control, value, alreadyDown, epoch, duringPause } of changes) {
      if (!isRelative(control)) router.set(control, value, false);
      else if (epoch >= firstEpoch && !duringPause && !alreadyDown) {
        for (const [name, distance] of router.routeMove(control, value)) {
          distances.set(name, (distances.get(name) ?? 0) + distance);
        }
      }
    }
    return distances;
  }

  /** Mutes, after the fact, every change that was applied since `take`. */
  mute(): void {
    this.#distances.clear();
    for (const latch of this.#latches.values()) latch.forgetPress();
  }

  /** Forgets every control. */
  clear(): void {
    this.router.clear();
    this.#distances.clear();
    this.#latches.clear();
  }

  /** Returns a tick's input, and uses up the edges and distances. */
  take(seconds: number): TickActions {
    const distances = this.#distances;
    this.#distances = new Map();
    return this.#read(distances, seconds, (latch) => latch.take());
  }

  /** Returns the held state alone, without edges or distances. */
  peek(): TickActions {
    return this.#read(new Map(), 0, ({ held }) => ({
      held,
      wasHeld: held,
      released: false,
      pressEpoch: undefined,
    }));
  }

  #read(
    distances: DistancesByEpoch,
    seconds: number,
    edgesOf: (latch: ButtonLatch) => ButtonEdges,
  ): TickActions {
    const actions = Array.from(this.bindings, ([name, binding]) => ({
      name,
      source: binding.kind === 'button' ? edgesOf(this.#latch(name)) : binding,
    }));
    return new TickActions(actions, this.router.positions, distances, seconds);
  }

  #move(control: string, distance: number, epoch: number): void {
    let distances = this.#distances.get(epoch);
    if (!distances) this.#distances.set(epoch, (distances = new Map()));
    distances.set(control, (distances.get(control) ?? 0) + distance);
    if (!this.router.isUsed(control)) return;
    for (const [name, binding] of this.bindings) {
      if (binding.kind === 'button') this.#latch(name).tap(binding, control, distance, epoch);
    }
  }

  #updateButtons(epoch: number | undefined): void {
    for (const [name, binding] of this.bindings) {
      if (binding.kind === 'button')
        this.#latch(name).update(binding, this.router.positions, epoch);
    }
  }

  #latch(name: string): ButtonLatch {
    let latch = this.#latches.get(name);
    if (!latch) this.#latches.set(name, (latch = new ButtonLatch()));
    return latch;
  }
}
