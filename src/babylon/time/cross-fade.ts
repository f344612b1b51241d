import { distinctUntilChanged, merge, type MonoTypeOperatorFunction, noop, Observable } from 'rxjs';
import { subscribeFor } from '../../internal/emitter';
import {
  fail,
  requireKnownOptions,
  requireNonNegative,
  requireObject,
  requireOneOf,
} from '../../internal/validate';
import { afterDisposal, requireTimeSource, type TimeSource } from '../../loop/core';
import { lerp } from '../../math/geometry';
import { disposed } from '../observables';
import { bindAnimation, requireGroup } from './bind-animation';
import { Clip, type ClipLike } from './clip';

export interface CrossFadeOptions<Name extends string> {
  /**
   * How long a fade takes, in milliseconds of the time source's time; 200 by default. A function
   * chooses the length of each fade.
   */
  duration?: number | ((to: Name, from: Name) => number);
  /** The groups that play once and then hold their last pose. The others loop. */
  once?: readonly Name[];
}

/**
 * Plays the animation group that the latest value names, and fades the others out. The groups and
 * the fades run on `time`, so both slow down and pause with it. Each new name is passed on, and a
 * repeated name does nothing.
 *
 *     names         idle----run--------------
 *     idle's weight    1    1  0.5  0
 *     run's weight          0  0.5  1
 *
 * The last group plays on after the source has completed. The groups stop when the result is
 * unsubscribed, or when the time source or their scene is disposed, which completes it.
 *
 * @example
 * move$.pipe(crossFade(world, { idle, run, jump }, { once: ['jump'] })).subscribe();
 */
export function crossFade<Name extends string>(
  time: TimeSource,
  groups: Readonly<Record<Name, ClipLike>>,
  options: CrossFadeOptions<NoInfer<Name>> = {},
): MonoTypeOperatorFunction<Name> {
  requireTimeSource('crossFade', time);
  requireObject('crossFade', 'groups', groups);
  requireKnownOptions('crossFade', options, ['duration', 'once']);
  const { duration = 200, once = [] } = options;
  const names = Object.keys(groups) as Name[];
  for (const name of names) {
    requireGroup('crossFade', `groups.${name}`, groups[name]);
    const first = names.find((other) => groups[other] === groups[name]);
    if (first !== name) throw new Error(`crossFade: "${first}" and "${name}" are the same group`);
  }
  if (typeof duration !== 'function') requireNonNegative('crossFade', 'duration', duration);
  if (!Array.isArray(once)) fail('crossFade', 'once', 'an array of names', once);
  for (const name of once) requireOneOf('crossFade', 'each name in once', name, names);

  const durationOf = (to: Name, from: Name): number => {
    const length = typeof duration === 'function' ? duration(to, from) : duration;
    requireNonNegative('crossFade', `the duration from "${from}" to "${to}"`, length);
    return length;
  };
  const sceneEnds = names.map((name) => disposed(groups[name].getScene()));

  return (source) =>
    new Observable((subscriber) => {
      subscribeFor(subscriber, merge(afterDisposal(time), ...sceneEnds), () =>
        subscriber.complete(),
      );
      if (subscriber.closed) return;

      const mixer = new Mixer();
      const clips = new Map(
        names.map((name) => [name, new Clip(groups[name], once.includes(name))]),
      );
      subscriber.add(() => mixer.stop());
      for (const name of names) subscriber.add(bindAnimation(time, groups[name]));

      let previous: Name | undefined;
      const play = (name: Name): void => {
        requireOneOf('crossFade', 'each value', name, names);
        mixer.fadeTo(clips.get(name)!, previous === undefined ? 0 : durationOf(name, previous));
        previous = name;
        subscriber.next(name);
      };
      // The 'late' phase comes after the slots that choose a name in a frame.
      const frames = time.frames({ name: 'cross-fade', phase: 'late' });
      subscribeFor(subscriber, frames, ({ delta }) => mixer.advance(delta), noop);
      subscribeFor(subscriber, source.pipe(distinctUntilChanged()), play, noop);
    });
}

/** Weights the playing clips. The weights always add up to 1, also when a fade interrupts another. */
class Mixer {
  /** Each playing clip, with the weight that it had when the current fade began. */
  readonly #startWeights = new Map<Clip, number>();
  #target: Clip | undefined;
  #durationMs = 0;
  #elapsedMs = 0;

  fadeTo(target: Clip, durationMs: number): void {
    target.play();
    for (const clip of [...this.#startWeights.keys(), target])
      this.#startWeights.set(clip, clip.weight);
    this.#target = target;
    this.#durationMs = durationMs;
    this.#elapsedMs = 0;
    this.#weigh();
  }

  advance(deltaMs: number): void {
    if (this.#elapsedMs < this.#durationMs) {
      this.#elapsedMs += deltaMs;
      return this.#weigh();
    }
    // A clip is stopped a frame after its fade, so that its pose at weight 0 has been written.
    for (const clip of this.#startWeights.keys()) if (clip !== this.#target) this.#remove(clip);
  }

  stop(): void {
    for (const clip of this.#startWeights.keys()) this.#remove(clip);
  }

  #weigh(): void {
    const progress = this.#elapsedMs < this.#durationMs ? this.#elapsedMs / this.#durationMs : 1;
    for (const [clip, start] of this.#startWeights)
      clip.weight = lerp(start, clip === this.#target ? 1 : 0, progress);
  }

  #remove(clip: Clip): void {
    this.#startWeights.delete(clip);
    clip.stop();
  }
}
