import { map, type Observable } from 'rxjs';
import type { TimeSource } from 'tickstream';
import { arena } from '../arena/rules/arena';
import type { Input } from '../arena/rules/state';

/** The input of a player with no screen, for a driver's `run`. */
export function walkInCircles(time: TimeSource): Observable<Input> {
  return time.tick$.pipe(
    map((_, tick) => ({ ...arena.input.neutral, move: { x: 0, y: 1 }, aim: tick / 30 })),
  );
}
