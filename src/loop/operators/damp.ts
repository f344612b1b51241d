import { type MonoTypeOperatorFunction, Observable } from 'rxjs';
import { subscribeFor } from '../../internal/emitter';
import { requireFunction, requireKnownOptions, requireNonNegative } from '../../internal/validate';
import type { Frame } from '../../time/frames';
import type { Lerp } from '../../time/operators';
import { requireTimeSource, type TimeSource } from '../core';
import { type FramePhase, frameSlot, type Slot, SLOT_OPTIONS } from '../schedule';

/** How quickly `damp` follows, and where. The phase is 'late' by default. */
export interface DampOptions<T = unknown> extends Slot<FramePhase> {
  /** The time in which half of the gap to the target is closed, in milliseconds. 0 follows at once. */
  halfLife: number;
  /** Whether the change from one target to the next is a jump, which is followed at once. */
  teleport?: (from: T, to: T) => boolean;
}

/**
 * Follows a target smoothly, at the same pace at any frame rate, and emits once a frame. Feed it
 * what is drawn, after `interpolate`, so that a camera and its subject never jitter apart.
 *
 *     targets                                0   80
 *     frames, 100 ms apart                     |    |    |    |
 *     damp(world, lerp, { halfLife: 100 })     0    40   60   70
 *
 * The value starts at the first target, and jumps to a teleport. When the targets complete, the
 * value settles on the last target, and then the stream completes.
 *
 * @example
 * drawnShip$.pipe(damp(world, lerpPose, { halfLife: 120 })).subscribe(applyPose(cameraRig));
 */
export function damp<T>(
  time: TimeSource,
  lerp: Lerp<T>,
  options: DampOptions<T>,
): MonoTypeOperatorFunction<T> {
  const node = requireTimeSource('damp', time);
  requireKnownOptions('damp', options, ['halfLife', 'teleport', ...SLOT_OPTIONS]);
  const frames = node.frames(frameSlot('damp', options, { phase: 'late' }));
  requireFunction('damp', 'lerp', lerp);
  const { halfLife, teleport = () => false } = options;
  requireNonNegative('damp', 'halfLife', halfLife);
  requireFunction('damp', 'teleport', teleport);

  return (targets) =>
    new Observable((subscriber) => {
      const damper = new Damper(lerp, halfLife, teleport);
      let targetsDone = false;

      const draw = ({ delta }: Frame): void => {
        if (!damper.started) return;
        subscriber.next(damper.advance(delta));
        if (targetsDone && damper.settled) subscriber.complete();
      };
      subscribeFor(subscriber, frames, draw);
      subscribeFor(
        subscriber,
        targets,
        (target) => damper.aim(target),
        () => {
          targetsDone = true;
          if (!damper.started) subscriber.complete();
        },
      );
    });
}

/** After this many half-lives, less than a millionth of the gap is left. */
const SETTLED_HALF_LIVES = 20;

/** Exponential decay towards a target, solved exactly over each frame. */
class Damper<T> {
  started = false;
  readonly #lerp: Lerp<T>;
  readonly #halfLife: number;
  readonly #teleport: (from: T, to: T) => boolean;
  #value!: T;
  #target!: T;
  /** The target as of the previous frame. */
  #earlier!: T;
  #aimed = false;
  #aimedBefore = false;
  #sinceAimed = Infinity;

  constructor(lerp: Lerp<T>, halfLife: number, teleport: (from: T, to: T) => boolean) {
    this.#lerp = lerp;
    this.#halfLife = halfLife;
    this.#teleport = teleport;
  }

  get settled(): boolean {
    return this.#sinceAimed >= SETTLED_HALF_LIVES * this.#halfLife;
  }

  aim(target: T): void {
    const jumps = !this.started || this.#teleport(this.#target, target);
    if (jumps) {
      this.#value = this.#earlier = target;
      this.#aimedBefore = false;
    }
    this.#sinceAimed = jumps ? Infinity : 0;
    this.#target = target;
    this.#aimed = !jumps;
    this.started = true;
  }

  advance(delta: number): T {
    this.#sinceAimed += delta;
    if (this.settled) this.#value = this.#target;
    else if (delta) this.#close(delta / this.#halfLife);
    this.#earlier = this.#target;
    this.#aimedBefore = this.#aimed;
    this.#aimed = false;
    return this.#value;
  }

  #close(halfLives: number): void {
    const rate = Math.LN2 * halfLives;
    const closed = -Math.expm1(-rate);
    // A target that comes every frame is a motion, sampled. The target was not at its new place for
    // the whole frame, and chasing it there would make the lag depend on the frame's length.
    const moving = this.#aimed && this.#aimedBefore;
    const progress = rate < 1e-6 ? 0.5 : 1 / closed - 1 / rate;
    const goal = moving ? this.#lerp(this.#earlier, this.#target, progress) : this.#target;
    this.#value = this.#lerp(this.#value, goal, closed);
  }
}
