import { BehaviorSubject, type Observable } from 'rxjs';
import type { Loop } from '../../loop/core';
import type { GameEvent } from '../definition';
import type { Match } from './match';

export type AnyMatch = Match<unknown, GameEvent, unknown, unknown>;

const matchesByLoop = /* @__PURE__ */ new WeakMap<Loop, BehaviorSubject<readonly AnyMatch[]>>();

/** The matches on a loop that have not ended, oldest first: now, and after each change. */
export function openMatches(loop: Loop): Observable<readonly AnyMatch[]> {
  return listOf(loop).asObservable();
}

/** Lists a match for the overlay, until the returned function is called. */
export function listMatch(loop: Loop, match: AnyMatch): () => void {
  const list = listOf(loop);
  list.next([...list.value, match]);
  return () => list.next(list.value.filter((other) => other !== match));
}

function listOf(loop: Loop): BehaviorSubject<readonly AnyMatch[]> {
  let list = matchesByLoop.get(loop);
  if (!list) matchesByLoop.set(loop, (list = new BehaviorSubject<readonly AnyMatch[]>([])));
  return list;
}
