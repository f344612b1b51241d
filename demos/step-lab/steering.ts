import { fromEvent, map, merge, scan, type Observable } from 'rxjs';
import { keyboard, type ControlEvent } from 'tickstream';
import type { Stick } from './rules';

const LEFT = ['ArrowLeft', 'KeyA'];
const RIGHT = ['ArrowRight', 'KeyD'];
const UP = ['ArrowUp', 'KeyW'];
const DOWN = ['ArrowDown', 'KeyS'];

/**
 * The stick that the arrows, WASD and the on-screen buttons add up to. A game would use
 * `createActions`, which belongs to a loop; here a ship without one must read the same stick.
 */
export function steering(): Observable<Stick> {
  const buttons = [...document.querySelectorAll<HTMLButtonElement>('.pad button[value]')];
  const pad = (button: HTMLButtonElement, type: string, value: number): Observable<ControlEvent> =>
    fromEvent(button, type).pipe(map(() => ({ control: button.value, value })));

  return merge(
    keyboard({ preventDefault: [...LEFT, ...RIGHT, ...UP, ...DOWN] }),
    ...buttons.flatMap((button) => [
      pad(button, 'pointerdown', 1),
      pad(button, 'pointerup', 0),
      pad(button, 'pointerleave', 0),
    ]),
  ).pipe(readStick);
}

/** The stick that the held keys add up to. */
export function readStick(input$: Observable<ControlEvent>): Observable<Stick> {
  return input$.pipe(
    scan((held: readonly string[], { control, value }) => {
      const others = held.filter((key) => key !== control);
      return value ? [...others, control] : others;
    }, []),
    map(toStick),
  );
}

function toStick(held: readonly string[]): Stick {
  const any = (keys: string[]): number => (keys.some((key) => held.includes(key)) ? 1 : 0);
  const x = any(RIGHT) - any(LEFT);
  const z = any(UP) - any(DOWN);
  const length = Math.hypot(x, z) || 1;
  return { x: x / length, z: z / length };
}
