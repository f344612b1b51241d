import { nodeOf, type Timeline, type TimelineNode, type TimeSource } from '../core';
import { freeName } from './placed-timeline';

const NAME = 'local time';
/** Siblings advance by name. The group goes last, since a thing may follow one of its siblings. */
const LAST_CHARACTER = '\uffff';

/**
 * The one child of a timeline under which its things' timelines are kept. The group lists no
 * children, so hundreds of things are a single row of the overlay.
 */
export class ThingGroup {
  readonly handle: Timeline;
  readonly node: TimelineNode;
  /** For each name in use, how many things have it now, and how many have had it. */
  readonly #names = new Map<string, { live: number; total: number }>();

  constructor(parent: TimeSource) {
    this.handle = parent.timeline(freeName(nodeOf(parent), LAST_CHARACTER + NAME));
    this.node = nodeOf(this.handle);
    Object.defineProperties(this.handle, { name: { value: NAME }, children: { get: () => [] } });
  }

  /**
   * A name for a new timeline. Siblings' timers fire by name, so each name is numbered on its own:
   * things that only the view makes then do not change the order of the others.
   */
  takeName(name: string): string {
    const count = this.#names.get(name) ?? { live: 0, total: 0 };
    this.#names.set(name, count);
    count.live++;
    return `${name} #${++count.total}`;
  }

  releaseName(name: string): void {
    if (--this.#names.get(name)!.live === 0) this.#names.delete(name);
  }
}
