import { filter, fromEvent, map, merge, scan, tap, type Observable } from 'rxjs';
import type { Stick } from './rules';

const LEFT = ['ArrowLeft', 'KeyA'];
const RIGHT = ['ArrowRight', 'KeyD'];
const UP = ['ArrowUp', 'KeyW'];
const DOWN = ['ArrowDown', 'KeyS'];
const KEYS = new Set([...LEFT, ...RIGHT, ...UP, ...DOWN]);

type Change = (held: readonly string[]) => readonly string[];
const press =
  (key: string): Change =>
  (held) =>
    held.includes(key) ? held : [...held, key];
const release =
  (key: string): Change =>
  (held) =>
    held.filter((other) => other !== key);
const releaseAll: Change = () => [];

/** The stick that the arrows, WASD and the on-screen buttons add up to. */
export function steering(): Observable<Stick> {
  const buttons = [...document.querySelectorAll<HTMLButtonElement>('.pad button')];
  return merge(
    fromEvent<KeyboardEvent>(window, 'keydown').pipe(
      filter(isSteering),
      tap((event) => event.preventDefault()),
      map((event) => press(event.code)),
    ),
    fromEvent<KeyboardEvent>(window, 'keyup').pipe(map((event) => release(event.code))),
    ...buttons.flatMap((button) => [
      fromEvent(button, 'pointerdown').pipe(map(() => press(button.value))),
      fromEvent(button, 'pointerup').pipe(map(() => release(button.value))),
      fromEvent(button, 'pointerleave').pipe(map(() => release(button.value))),
    ]),
    // A key that is let go in another window sends us no keyup.
    fromEvent(window, 'blur').pipe(map(() => releaseAll)),
  ).pipe(
    scan((held: readonly string[], change) => change(held), []),
    map(toStick),
  );
}

/** Shortcuts stay the browser's, and a focused slider keeps its arrow keys. */
function isSteering({ code, target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey || altKey) return false;
  return KEYS.has(code) && !(target instanceof HTMLInputElement && code.startsWith('Arrow'));
}

function toStick(held: readonly string[]): Stick {
  const any = (keys: string[]): number => (keys.some((key) => held.includes(key)) ? 1 : 0);
  const x = any(RIGHT) - any(LEFT);
  const z = any(UP) - any(DOWN);
  const length = Math.hypot(x, z) || 1;
  return { x: x / length, z: z / length };
}
