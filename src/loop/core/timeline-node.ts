import type { Observable } from 'rxjs';
import { COMPLETED, forEachOrReport } from '../../internal/emitter';
import { requireFunction, requireNonNegative, requireString } from '../../internal/validate';
import { EffectStack, type TimeEffect } from '../../time/effects';
import { TimeNode } from './timeline';
import type { Timeline } from './types';

/** A `TimeNode` with a speed of its own. */
export class TimelineNode extends TimeNode implements Timeline {
  #scale = 1;
  #pauses: Set<string> | undefined;
  #effects: EffectStack | undefined;

  get scale(): number {
    return this.#scale;
  }

  set scale(scale: number) {
    requireNonNegative(this.name, 'scale', scale);
    this.#scale = scale;
    this.announce();
  }

  get paused(): boolean {
    return !!this.#pauses?.size;
  }

  override speed(): number {
    return this.paused ? 0 : this.#scale * (this.#effects?.factor ?? 1);
  }

  pause(reason = 'default'): void {
    requireString('pause', 'reason', reason);
    const wasPaused = this.paused;
    (this.#pauses ??= new Set()).add(reason);
    this.#announcePause(wasPaused);
  }

  resume(reason = 'default'): void {
    requireString('resume', 'reason', reason);
    const wasPaused = this.paused;
    this.#pauses?.delete(reason);
    this.#announcePause(wasPaused);
  }

  warp(effect: TimeEffect): Observable<number> {
    requireFunction('warp', 'effect', effect);
    return this.lifetime.stream((subscriber) => {
      const { news } = this.group.commons;
      (this.#effects ??= new EffectStack()).add(effect, subscriber, news, () => this.announce());
    });
  }

  dispose(): void {
    TimeNode.end([this], COMPLETED);
  }

  /** A child takes its share of the parent's tick, or sits this one out. */
  override follow(): void {
    const { parent } = this;
    if (parent) {
      this.ticked = false;
      if (!parent.ticked || this.paused) return;
      const { delta, timestamp } = parent.counter;
      this.unrenderedTime += this.counter.add(this.scaled(delta, timestamp), timestamp).delta;
    }
    super.follow();
  }

  /** Runs the effects on one of the parent's advances, and returns our share of it. */
  protected scaled(delta: number, timestamp: number): number {
    return delta * this.#scale * (this.#effects?.advance(delta, timestamp) ?? 1);
  }

  #announcePause(wasPaused: boolean): void {
    if (this.paused !== wasPaused)
      forEachOrReport(this.group.pauseWatchers, (watcher) => watcher.next(this));
    this.announce();
  }
}

/** Whether a pause, its own or one above, keeps a time source from ticking. */
export function isHalted(time: TimeNode): boolean {
  for (let node: TimeNode | undefined = time; node; node = node.parent) {
    if (node instanceof TimelineNode && node.paused) return true;
  }
  return false;
}
