// What the client of a game with a `view` gets of the rules: the cells of its own `seatRules`, and
// the timelines that those use. Any other cell or timeline could hold a secret.
//
// The server first loads the seat's cells alone into a replica, just as the client will. Whatever
// that load touches is the seat's own. So the replica shows which timelines are in use, and can
// number the seat's timers without regard to anyone else's.
import { isObservable } from 'rxjs';
import { CellStream, originOf, runningHost } from '../../internal/cells';
import { isPlainArray, isPlainObject } from '../../internal/data';
import { isTimeline, nodeOf } from '../../loop/core';
import { type CellList, dataAt, ENTRIES_PER_CELL } from './cell-list';
import type { TreeCell } from './cell-tree';
import { type Forecast, forecastEffects } from './forecast';
import type { RulesTimeline } from './rules-timeline';
import { SavedEffect } from './saved-effect';

/** How far ahead a client is told what others' effects will do. */
const FORECAST_SECONDS = 1;

/** How many levels of arrays and objects in `game.shared` are searched for timelines and streams. */
const MAX_SHARED_DEPTH = 4;

/** A timeline that a seat is sent. */
export interface VisibleTimeline {
  /** The parent's place in the list, or -1 for the game itself. */
  readonly parent: number;
  /** The timeline in the replica, which has none but the seat's timers. */
  readonly twin: RulesTimeline;
  /** What the effects will do that the seat's own rules did not start. */
  readonly forecast: Forecast | null;
}

/** Remembers which timelines one player's rules have used. The seat's next holder starts afresh. */
export class SeatView {
  readonly #used = new WeakSet<RulesTimeline>();

  /** Notes a use of a timeline. Its time follows from its ancestors', so those are in use too. */
  noteUse(timeline: RulesTimeline): void {
    for (let node: RulesTimeline | undefined = timeline; node; node = node.parent)
      this.#used.add(node);
  }

  /**
   * Mirrors what `shared` returned, so as to note each timeline that the seat's rules take from it.
   * A replica cannot show a timeline that is only read in a callback, or kept for a later
   * projection.
   */
  watch(shared: unknown): unknown {
    if (isColdStream(shared)) {
      runningHost()?.refuse(
        'game.shared: seatRules take a stream whose operators would keep their values in this seat, and so send them past the view. End that stream with share() in shared',
      );
    }
    if (isTimeline(shared)) this.noteUse(nodeOf(shared) as RulesTimeline);
    if (isTimeline(shared) || isColdStream(shared) || !needsWatching(shared, MAX_SHARED_DEPTH))
      return shared;
    const mirror = Array.isArray(shared) ? [] : {};
    for (const key of Object.keys(shared as object)) {
      let part: unknown;
      const get = (): unknown => (part ??= this.watch((shared as Record<string, unknown>)[key]));
      Object.defineProperty(mirror, key, { get, enumerable: true });
    }
    return Object.freeze(mirror);
  }

  /** Notes the match's timelines whose twins in a replica are among `twins`. */
  noteTwins(root: RulesTimeline, twins: Iterable<RulesTimeline>): void {
    const find = ({ parent, name }: RulesTimeline): RulesTimeline | undefined =>
      parent ? find(parent)?.children.find((child) => child.name === name) : root;
    for (const twin of twins) {
      const node = twin.lifetime.closeReason ? undefined : find(twin);
      if (node) this.noteUse(node);
    }
  }

  /**
   * Lists the timelines in use, parents first.
   *
   * @param scope - The root cell of the seat's rules in the match.
   */
  timelines(
    root: RulesTimeline,
    replicaRoot: RulesTimeline,
    scope: TreeCell,
    hz: number,
  ): VisibleTimeline[] {
    const ownCells = new Set<unknown>([scope]);
    for (const cell of ownCells)
      for (const child of (cell as TreeCell).children) ownCells.add(child);

    const visible: VisibleTimeline[] = [];
    const add = (node: RulesTimeline, twin: RulesTimeline, parent: number): void => {
      const foreign = node.effects.filter(
        (each) => !(each instanceof SavedEffect && ownCells.has(each.cell)),
      );
      const forecast = forecastEffects(node, foreign, Math.ceil(FORECAST_SECONDS * hz));
      const place = visible.push({ parent, twin, forecast }) - 1;
      for (const child of node.children)
        if (this.#used.has(child)) add(child, twin.child(child.name), place);
    };
    add(root, replicaRoot, -1);
    return visible;
  }
}

/** Whether each subscriber of a value would run operators of its own, with cells of its own. */
function isColdStream(value: unknown): boolean {
  const origin = isObservable(value) ? originOf(value) : undefined;
  return origin instanceof CellStream && !origin.isOfPiece;
}

function needsWatching(value: unknown, depth: number): boolean {
  if (!isPlainObject(value) && !isPlainArray(value))
    return isTimeline(value) || isColdStream(value);
  return depth > 0 && Object.values(value).some((part) => needsWatching(part, depth - 1));
}

/**
 * Numbers a list's listeners from 0, in the same order. The gaps between their numbers would tell
 * how much the rest of the match has subscribed.
 */
export function renumberListeners(list: CellList): { cells: CellList; count: number } {
  // A listener's cell keeps its order as a bare number. Every other cell keeps a record, or
  // nothing.
  const places: number[] = [];
  for (let at = 0; at < list.length; at += ENTRIES_PER_CELL)
    if (typeof dataAt(list, at) === 'number') places.push(at);
  places.sort((a, b) => (dataAt(list, a) as number) - (dataAt(list, b) as number));

  const cells = [...list];
  places.forEach((at, order) => (cells[at + 1] = order));
  return { cells, count: places.length };
}
