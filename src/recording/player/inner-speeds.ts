import { describe } from '../../internal/validate';
import type { TimelineNode } from '../../loop/core';
import { FRAME_PHASES } from '../../loop/schedule';
import { speedOf, SpeedWatch } from '../channels';
import { type Entry, isInnerSpeed, type Moment, type Speed, type SpeedEntry } from '../format';
import { describeTick, type Divergence } from './checksums';
import type { RecordedWorld } from './recorded-world';

/**
 * The pauses and scales that were made inside the loop. A recorder cannot tell the game's from a
 * view's. Rules do not run in a frame's phases, so a change from there is given back unless the played
 * game makes it. Any other change counts as a rule, since giving it back would hide the loss of that rule.
 */
export class InnerSpeeds {
  readonly #world: RecordedWorld;
  readonly #hasViewPauses: boolean;
  readonly #watch = new SpeedWatch();
  /** The played game's changes since the frame began, less those that an entry has accounted for. */
  #made: Speed[] = [];
  /** The entries of one moment, which wait for the end of that moment. */
  #waiting: SpeedEntry[] = [];
  /** The entries that only the game can make, since the last `findMissing`. */
  #expected: SpeedEntry[] = [];

  /** @param hasViewPauses - Whether the user has said that a view changed the loop's own speed. */
  constructor(world: RecordedWorld, hasViewPauses: boolean) {
    this.#world = world;
    this.#hasViewPauses = hasViewPauses;
  }

  /** The moment that `settle` must not be called before the end of. */
  get moment(): Moment | undefined {
    return this.#waiting[0]?.moment;
  }

  noteChange(timeline: TimelineNode, reason: string | undefined): void {
    const isGiven = this.#world.claimSpeedChange();
    if (this.#watch.update(timeline, reason) && !isGiven)
      this.#made.push(speedOf(timeline, reason));
  }

  startFrame(): void {
    this.#made.length = 0;
  }

  /** The player has come to this entry. */
  add(entry: SpeedEntry): void {
    const mayBeViews = isInFrame(entry) || (this.#hasViewPauses && needsViewPauses(entry));
    (mayBeViews ? this.#waiting : this.#expected).push(entry);
  }

  /** Gives back the waiting changes that the game has not made. */
  settle(): void {
    if (!this.#waiting.length) return;
    const entries = this.#waiting.splice(0);
    const missing = entries.filter((entry) => !this.#crossOff(entry));
    // A game that has set another scale has changed its rule.
    const owed = missing.filter(
      (entry) =>
        entry.change.kind !== 'scale' || !this.#made.some((made) => isSameSetting(made, entry)),
    );
    // The game's own later change of the same setting is made again, so that it stays the last.
    const given: SpeedEntry[] = [];
    for (const entry of entries) {
      if (!owed.includes(entry) && !given.some((other) => isSameSetting(other, entry))) continue;
      given.push(entry);
      this.#world.give(entry);
    }
  }

  /** Finds a change of speed that the game should have made by now. */
  findMissing(tick: number): Divergence | undefined {
    if (!this.#expected.length) return undefined;
    const missing = this.#expected
      .splice(0)
      .find((entry) => !this.#crossOff(entry) && this.#world.timelineAt(entry.path));
    if (!missing) return undefined;
    const { path, change } = missing;
    const what = change.kind === 'scale' ? `scaled to ${change.scale}` : `${change.kind}d`;
    const [subject, remedy] = needsViewPauses(missing)
      ? ['the loop', 'If it was a view, play with { viewPauses: true }']
      : [`the timeline ${describe(path.at(-1))}`, 'Move it into the game, or behind onFrame'];
    const message =
      `${subject} was ${what} ${describeTick(tick)} in the recording, and not by the played game. ` +
      `Either the rules have changed, or a view did that. ${remedy}`;
    return { tick, message };
  }

  #crossOff(entry: SpeedEntry): boolean {
    const index = this.#made.findIndex(
      (made) => isSameSetting(made, entry) && valueOf(made) === valueOf(entry),
    );
    if (index >= 0) this.#made.splice(index, 1);
    return index >= 0;
  }
}

/** Whether an entry is a change of the loop's own speed that only `viewPauses` gives back. */
export function needsViewPauses(entry: Entry): boolean {
  return isInnerSpeed(entry) && entry.path.length === 1 && !isInFrame(entry);
}

function isInFrame({ moment }: SpeedEntry): boolean {
  return (FRAME_PHASES as readonly Moment[]).includes(moment);
}

/** Whether both change the scale of one timeline, or its pause for one reason. */
function isSameSetting(a: Speed, b: Speed): boolean {
  const isSamePath =
    a.path.length === b.path.length && a.path.every((name, i) => name === b.path[i]);
  return isSamePath && reasonOf(a) === reasonOf(b);
}

function reasonOf({ change }: Speed): string | undefined {
  return change.kind === 'scale' ? undefined : change.reason;
}

function valueOf({ change }: Speed): string | number {
  return change.kind === 'scale' ? change.scale : change.kind;
}
