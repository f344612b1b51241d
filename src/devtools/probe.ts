import { fail } from '../internal/check';
import { report } from '../internal/report';
import type { Loop } from '../loop';
import type { Commons, Family } from '../loop/family';
import { LoopNode } from '../loop/loop-node';
import { FRAME_PHASES, type FramePhase, TICK_PHASES, type TickPhase } from '../loop/slot';
import type { SlotOrder } from '../loop/slot-order';
import type { TimeNode } from '../loop/time-node';

/** A part of the frame. */
export type Stage = 'timers' | TickPhase | FramePhase;

/** Told of a loop's progress. A listener added in mid-frame may hear an end without its start. */
export interface Listener {
  /** `delta` is by the clock's readings, which a pace cannot hide a stall from. */
  frameStarted?(index: number, delta: number): void;
  /** A slot, or a tick's timers, is about to run. These never nest. */
  entered?(name: string | undefined, stage: Stage): void;
  left?(): void;
  /** One of the loop's own ticks has run. */
  ticked?(): void;
  frameEnded?(): void;
}

const leave = (listener: Listener): void => listener.left?.();

const probes = new WeakMap<Loop, Probe>();

export function requireLoop(call: string, loop: Loop): LoopNode<unknown> {
  if (!(loop instanceof LoopNode)) fail(call, 'loop', 'a loop', loop);
  return loop;
}

/** Tells a listener what a loop does, until the returned function is called. */
export function listenTo(loop: LoopNode<unknown>, listener: Listener): () => void {
  const probe = probes.get(loop) ?? new Probe(loop);
  probes.set(loop, probe);
  probe.listeners = [...probe.listeners, listener];
  return () => {
    probe.listeners = probe.listeners.filter((other) => other !== listener);
    if (probe.listeners.length || probes.get(loop) !== probe) return;
    probes.delete(loop);
    probe.remove();
  };
}

/**
 * Shadows the methods that run one loop's ticks and slots with ones that report. The loop has no
 * hooks for this, so that it pays nothing while nobody is watching.
 */
class Probe {
  /** Replaced on each change, so that a dispatch in progress keeps its own. */
  listeners: readonly Listener[] = [];
  readonly #shadows: [owner: object, method: string][] = [];
  /** Those who have been told that timers are running. */
  #inTimers: readonly Listener[] = [];

  constructor(loop: LoopNode<unknown>) {
    const { family, real } = loop;
    const { commons } = family;
    let previous: Pick<Commons, 'clock' | 'now'> | undefined;
    this.#shadowTick(real.family, (run) => {
      const { clock, now } = commons;
      const { index } = real.counter;
      const isUnbroken = previous && previous.clock === clock;
      const delta = isUnbroken ? Math.max(0, now - previous!.now) : real.counter.delta;
      previous = { clock, now };
      this.#tell(this.listeners, (listener) => listener.frameStarted?.(index, delta));
      run();
    });
    this.#shadowTick(family, (run) => {
      run();
      this.#tell(this.listeners, (listener) => listener.ticked?.());
    });
    this.#shadow(real.family.ticks, 'dispatch', () =>
      this.#dispatch(real.family.ticks, TICK_PHASES),
    );
    this.#shadow(family.ticks, 'dispatch', () => this.#dispatch(family.ticks, TICK_PHASES));
    this.#shadow(family.commons.frames, 'dispatch', () => {
      this.#dispatch(family.commons.frames, FRAME_PHASES);
      this.#tell(this.listeners, (listener) => listener.frameEnded?.());
    });
  }

  remove(): void {
    for (const [owner, method] of this.#shadows) Reflect.deleteProperty(owner, method);
  }

  /** A listener that throws is reported once and dropped. It must not stop the game. */
  #tell(listeners: readonly Listener[], notify: (listener: Listener) => void): void {
    for (const listener of listeners) {
      try {
        notify(listener);
      } catch (error) {
        if (this.listeners.includes(listener)) report(error);
        this.listeners = this.listeners.filter((other) => other !== listener);
      }
    }
  }

  #shadow<Owner extends object, Method extends keyof Owner & string>(
    owner: Owner,
    method: Method,
    replacement: Owner[Method],
  ): void {
    owner[method] = replacement;
    this.#shadows.push([owner, method]);
  }

  #shadowTick(family: Family, around: (run: () => void) => void): void {
    const tick = family.tick.bind(family);
    this.#shadow(family, 'tick', (root: TimeNode) =>
      around(() => {
        const hasTimers = (family.nodes ??= root.subtree()).some((node) => node.timers);
        this.#inTimers = hasTimers ? this.listeners : [];
        this.#tell(this.#inTimers, (listener) => listener.entered?.('timers', 'timers'));
        tick(root);
      }),
    );
  }

  /** `SlotOrder.dispatch`, with each slot announced. */
  #dispatch<T>(order: SlotOrder<T>, phases: readonly Stage[]): void {
    this.#tell(this.#inTimers, leave);
    this.#inTimers = [];

    const { listeners } = this;
    const entries = order.entries();
    for (let i = 0, count = entries.length; i < count; i++) {
      const { outlet, subscriber, place } = entries[i]!;
      if (outlet.value === undefined || subscriber.closed) continue;
      this.#tell(listeners, (listener) => listener.entered?.(place.name, phases[place.phase]!));
      try {
        subscriber.next(outlet.value);
      } catch (error) {
        report(error);
      }
      this.#tell(listeners, leave);
    }
  }
}
