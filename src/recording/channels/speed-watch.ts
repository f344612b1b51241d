import type { TimelineNode } from '../../loop/core';
import type { Speed } from '../format';

/** Describes what `LoopObserver.speedChanged` reports, and knows which calls have changed nothing. */
export class SpeedWatch {
  readonly #known = new WeakMap<TimelineNode, { scale: number; readonly reasons: Set<string> }>();

  /** Call this for every report. It returns whether the report differs from what was known. */
  update(timeline: TimelineNode, reason: string | undefined): boolean {
    let known = this.#known.get(timeline);
    if (!known) this.#known.set(timeline, (known = { scale: 1, reasons: new Set() }));
    if (reason === undefined) {
      const isNew = known.scale !== timeline.scale;
      known.scale = timeline.scale;
      return isNew;
    }
    if (!timeline.pauseReasons?.has(reason)) return known.reasons.delete(reason);
    return known.reasons.size < known.reasons.add(reason).size;
  }
}

/** The change that a timeline has just reported. */
export function speedOf(timeline: TimelineNode, reason: string | undefined): Speed {
  const path: string[] = [];
  for (let node: TimelineNode | undefined = timeline; node; node = node.parent) {
    path.unshift(node.name);
  }
  if (reason === undefined) return { path, change: { kind: 'scale', scale: timeline.scale } };
  return {
    path,
    change: { kind: timeline.pauseReasons?.has(reason) ? 'pause' : 'resume', reason },
  };
}
