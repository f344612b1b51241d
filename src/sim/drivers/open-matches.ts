import { BehaviorSubject, type Observable } from 'rxjs';
import type { Loop } from '../../loop/core';
import type { GameEvent } from '../definition';
import type { Match } from './match';
import type { MatchHistory } from './match-history';

export type AnyMatch = Match<unknown, GameEvent, unknown, unknown>;

/** What the overlay may know of a match, without the subscription that would make it run. */
export interface MatchInspector {
  readonly gameId: string;
  /** Undefined unless the match can show its past. */
  readonly history: MatchHistory | undefined;
  /** The state that `state$` emitted last, if any. */
  latestState(): unknown;
  /** Whether `state$` has subscribers. */
  isWatched(): boolean;
}

const inspectors = /* @__PURE__ */ new WeakMap<AnyMatch, MatchInspector>();
const matchesByLoop = /* @__PURE__ */ new WeakMap<Loop, BehaviorSubject<readonly AnyMatch[]>>();

/** The matches on a loop that have not ended, oldest first: now, and after each change. */
export function openMatches(loop: Loop): Observable<readonly AnyMatch[]> {
  return listOf(loop).asObservable();
}

/** The inspector of a match that `openMatches` has listed. */
export function inspectorOf(match: AnyMatch): MatchInspector {
  return inspectors.get(match)!;
}

/** Lists a match for the overlay, until the returned function is called. */
export function listMatch(loop: Loop, match: AnyMatch, inspector: MatchInspector): () => void {
  inspectors.set(match, inspector);
  const list = listOf(loop);
  list.next([...list.value, match]);
  return () => list.next(list.value.filter((other) => other !== match));
}

function listOf(loop: Loop): BehaviorSubject<readonly AnyMatch[]> {
  let list = matchesByLoop.get(loop);
  if (!list) matchesByLoop.set(loop, (list = new BehaviorSubject<readonly AnyMatch[]>([])));
  return list;
}
