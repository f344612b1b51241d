import { COMPLETED, reportUnhandledError } from '../../internal/emitter';
import { TimelineNode } from '../core';
import { watchDisposal } from './things';

/** A child timeline that reads a place from the user's objects as each tick begins. */
export class PlacedTimeline extends TimelineNode {
  constructor(name: string, parent: TimelineNode) {
    super(name, parent.group, parent.frameSchedule, parent);
    parent.child(name, this);
  }

  dispose(): void {
    TimelineNode.end([this], COMPLETED);
  }

  /** Runs `release` at the end of this timeline's disposal, or at once afterwards. */
  onRelease(release: () => void): void {
    this.disposal.at('release').subscribe(release);
  }

  /** Disposes this timeline together with a thing. Returns the function that undoes this. */
  endWith(thing: object): () => void {
    return watchDisposal(thing, () => this.dispose());
  }

  /** Ends this timeline with an error, once all the other timelines have advanced. */
  protected fail(error: unknown): void {
    this.group.notifications.run(() => {
      if (this.lifetime.closeReason) return;
      if (!TimelineNode.end([this], { error })) reportUnhandledError(error);
    });
  }
}

/** Whether a timeline is `ancestor`, or lies below it. */
export function isWithin(timeline: TimelineNode | undefined, ancestor: TimelineNode): boolean {
  while (timeline && timeline !== ancestor) timeline = timeline.parent;
  return !!timeline;
}

/** `name`, or else `name` with the lowest number that no child of `parent` has. */
export function freeName(parent: TimelineNode, name: string): string {
  const taken = new Set(parent.children.map((child) => child.name));
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name} ${number}`;
  return free;
}

/** The delta of the current or latest tick, or 0 if the timeline sat that tick out. */
export function deltaOf(time: TimelineNode): number {
  return time.ticked ? time.counter.delta : 0;
}
