import { noop, Subscription } from 'rxjs';
import type { LoopRunner } from '../../loop/core';
import { tickSlot } from '../../loop/schedule';
import { listPads } from './gamepads';

/** Each effect is this short, so that the motors stop by themselves when the frames do. */
const EFFECT_MS = 300;
/** An effect is renewed at this age, well before it runs out. */
const RENEWAL_MS = 100;

/** The strengths of a pad's two motors, from 0 to 1. */
interface Strengths {
  readonly strong: number;
  readonly weak: number;
}

/** One rumble that is under way. */
export interface MotorRequest extends Strengths {
  /** The index of the pad to shake now, if there is one. */
  pad(): number | undefined;
}

const motorsOfLoops = /* @__PURE__ */ new WeakMap<LoopRunner, PadMotors>();

/** Runs the motors for a request, until the result is unsubscribed. */
export function runMotors(loop: LoopRunner, request: MotorRequest): Subscription {
  let motors = motorsOfLoops.get(loop);
  if (!motors) motorsOfLoops.set(loop, (motors = new PadMotors(loop)));
  return motors.add(request);
}

/** Follows a change of the requests' pads now, and not in the next frame. */
export function updateMotors(loop: LoopRunner): void {
  motorsOfLoops.get(loop)?.update();
}

/** Mixes a loop's rumbles, since a pad plays one effect at a time. The strongest has each motor. */
class PadMotors {
  readonly #loop: LoopRunner;
  readonly #requests = new Set<MotorRequest>();
  /** The effect that each pad is playing, by the pad's index. */
  readonly #playing = new Map<number, Strengths & { readonly startedAt: number }>();
  #frames: Subscription | undefined;

  constructor(loop: LoopRunner) {
    this.#loop = loop;
  }

  add(request: MotorRequest): Subscription {
    this.#requests.add(request);
    this.#frames ??= this.#loop.real
      .ticks(tickSlot('rumble', { phase: 'post' }))
      .subscribe({ next: () => this.update(), error: noop });
    this.update();
    return new Subscription(() => {
      this.#requests.delete(request);
      this.update();
      if (this.#requests.size) return;
      this.#frames?.unsubscribe();
      this.#frames = undefined;
    });
  }

  update(): void {
    const wanted = this.#mix();
    const now = this.#loop.readings.latest;
    for (const pad of this.#playing.keys()) {
      if (wanted.has(pad)) continue;
      this.#playing.delete(pad);
      command(pad, (motors) => motors.reset());
    }
    for (const [pad, { strong, weak }] of wanted) {
      const playing = this.#playing.get(pad);
      const isSame = playing?.strong === strong && playing.weak === weak;
      if (isSame && Math.abs(now - playing.startedAt) < RENEWAL_MS) continue;
      this.#playing.set(pad, { strong, weak, startedAt: now });
      const effect = { duration: EFFECT_MS, strongMagnitude: strong, weakMagnitude: weak };
      command(pad, (motors) => motors.playEffect('dual-rumble', effect));
    }
  }

  #mix(): Map<number, Strengths> {
    const mixed = new Map<number, Strengths>();
    for (const request of this.#requests) {
      const pad = request.pad();
      if (pad === undefined) continue;
      const { strong = 0, weak = 0 } = mixed.get(pad) ?? {};
      mixed.set(pad, {
        strong: Math.max(strong, request.strong),
        weak: Math.max(weak, request.weak),
      });
    }
    return mixed;
  }
}

/** A browser refuses an effect in a hidden tab, or if the pad lacks it. Neither is the game's fault. */
function command(index: number, send: (motors: GamepadHapticActuator) => Promise<unknown>): void {
  const motors = listPads().find((pad) => pad?.index === index)?.vibrationActuator;
  if (motors) new Promise((resolve) => resolve(send(motors))).catch(noop);
}
