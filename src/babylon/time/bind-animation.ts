import { defer, endWith, ignoreElements, merge, of, type Subscription } from 'rxjs';
import { fail } from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import {
  type BabylonObservable,
  type DisposableLike,
  disposed,
  fromBabylon,
  isBabylonObservable,
} from '../observables';
import { type Animatable, replaceClock } from './animatable-clock';
import { bindToTime } from './time-binding';

/** The part of Babylon's `AnimationGroup` that `bindAnimation` uses. */
export interface AnimationGroupLike {
  readonly animatables: readonly object[];
  readonly targetedAnimations: readonly object[];
  readonly onAnimationGroupPlayObservable: BabylonObservable<unknown>;
  getScene(): DisposableLike & {
    readonly animationsEnabled: boolean;
    readonly animatables: readonly object[];
    readonly animationGroups: readonly object[];
  };
}

/** The scene's animation clock. It is private to Babylon, and pinned by bind-animation.test.ts. */
interface SceneClock {
  readonly _animationTime: number;
}

/** The scene's clock reading from which a group counts its virtual frames. Also private. */
interface VirtualTimeline {
  _virtualFrameStartTime?: number;
}

/**
 * Plays an animation group on a time source. The group advances by that source's frame deltas,
 * times its own `speedRatio`. Start, pause, weight and seek the group as usual. The scene's clock
 * is left alone.
 *
 *     bindAnimation(enemies, walk);
 *     walk.play(true);
 *     enemies.scale = 0.5;
 *
 * The binding ends when it is unsubscribed, when the group is bound again, or when the group, its
 * scene or the time source is disposed. The group then continues from its position, at normal
 * speed.
 */
export function bindAnimation(time: TimeSource, group: AnimationGroupLike): Subscription {
  requireTimeSource('bindAnimation', time);
  requireGroup('bindAnimation', 'group', group);

  const scene = group.getScene();
  const play$ = fromBabylon(group.onAnimationGroupPlayObservable);
  // A group does not announce its disposal: it empties itself, leaves and clears its observables.
  const groupDisposed$ = defer(() =>
    group.targetedAnimations.length || scene.animationGroups.includes(group)
      ? play$.pipe(ignoreElements(), endWith(undefined))
      : of(undefined),
  );

  return bindToTime(time, group, merge(disposed(scene), groupDisposed$), (binding) => {
    const clock = new GroupClock(group);
    clock.attachAnimatables();
    binding.add(play$.subscribe(() => clock.attachAnimatables()));
    const frames = time.frames({ name: 'bind-animation' });
    binding.add(frames.subscribe(({ delta }) => clock.advance(delta)));
    binding.add(() => clock.release());
  });
}

export function requireGroup(call: string, name: string, group: AnimationGroupLike): void {
  if (!isBabylonObservable(group?.onAnimationGroupPlayObservable)) {
    fail(call, name, 'a Babylon animation group', group);
  }
}

/** The clock that a bound group's animatables read. Babylon makes new animatables at each start. */
class GroupClock {
  readonly #group: AnimationGroupLike & VirtualTimeline;
  readonly #scene: ReturnType<AnimationGroupLike['getScene']>;
  readonly #restorers = new Map<object, () => void>();
  #timeMs = 0;
  /** How far the scene's clock was ahead of this clock at the latest pose. */
  #lagMs = 0;

  constructor(group: AnimationGroupLike) {
    this.#group = group;
    this.#scene = group.getScene();
  }

  advance(delta: number): void {
    if (this.#scene.animationsEnabled) this.#timeMs += delta;
  }

  attachAnimatables(): void {
    // The list comes from the scene, since a group that is started from its end callback forgets
    // what it runs.
    const running = new Set(this.#restorers.size ? this.#scene.animatables : []);
    for (const [animatable, restore] of this.#restorers) {
      if (running.has(animatable)) continue;
      this.#restorers.delete(animatable);
      restore();
    }
    this.#lagMs = this.#sceneNow() - this.#timeMs;
    for (const animatable of this.#group.animatables as Animatable[]) {
      if (this.#restorers.has(animatable)) continue;
      const restore = replaceClock(animatable, this.#sceneNow, this.#now, this.#shiftVirtualFrames);
      this.#restorers.set(animatable, restore);
    }
  }

  release(): void {
    for (const restore of this.#restorers.values()) restore();
    this.#restorers.clear();
  }

  readonly #now = (): number => this.#timeMs;

  readonly #sceneNow = (): number => (this.#scene as object as SceneClock)._animationTime;

  readonly #shiftVirtualFrames = (): void => {
    const group = this.#group;
    const lagMs = this.#sceneNow() - this.#timeMs;
    if (group._virtualFrameStartTime !== undefined)
      group._virtualFrameStartTime += lagMs - this.#lagMs;
    this.#lagMs = lagMs;
  };
}
