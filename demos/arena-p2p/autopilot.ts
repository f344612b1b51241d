import { map, type Observable, scan } from 'rxjs';
import type { TimeSource } from 'tickstream';
import type { Input } from '../arena/rules/state';

const TICKS_TO_TURN = 25;
const TICKS_TO_JUMP = 150;

/**
 * A stand-in for a second player, who runs about and fires ahead. Unlike the arena's bots it is
 * outside the rules, so its input has to cross the network, and each turn is a wrong guess there.
 */
export function autopilot(time: TimeSource): Observable<Input> {
  const oneIn = (count: number): boolean => Math.random() * count < 1;
  return time.ticks({ name: 'autopilot', phase: 'input' }).pipe(
    scan((aim) => (oneIn(TICKS_TO_TURN) ? (2 * Math.random() - 1) * Math.PI : aim), -2),
    map((aim) => ({
      move: { x: Math.cos(aim), y: Math.sin(aim) },
      aim,
      jump: oneIn(TICKS_TO_JUMP),
      fire: true,
    })),
  );
}
