import type { Scene } from 'babylonjs';
import { exhaustMap, filter, fromEvent, map, merge, type Observable, pairwise } from 'rxjs';
import { startWith, takeUntil } from 'rxjs';
import type { Cell } from 'tickstream/jobs';
import { cellAt, type Field, HEIGHT, WIDTH } from './field';
import type { Stroke } from './walls';

/** A drag over the ground builds walls, or knocks them down if it began on one. */
export function readPen(scene: Scene, { isBlocked }: Field): Observable<Stroke[]> {
  const canvas = scene.getEngine().getRenderingCanvas()!;
  const on = (target: EventTarget, type: string) => fromEvent<PointerEvent>(target, type);
  const cells = (type: string): Observable<Cell> =>
    on(canvas, type).pipe(
      map(({ offsetX, offsetY }) => scene.pick(offsetX, offsetY).pickedPoint),
      filter((point) => point !== null),
      map(({ x, z }) => cellAt(clamp(x, WIDTH - 1), clamp(z, HEIGHT - 1))),
    );

  return cells('pointerdown').pipe(
    exhaustMap((first) => {
      const build = !isBlocked(first.x, first.y);
      return cells('pointermove').pipe(
        startWith(first, first),
        pairwise(),
        map(([from, to]) => [{ from, to, build }]),
        takeUntil(merge(on(window, 'pointerup'), on(window, 'pointercancel'))),
      );
    }),
  );
}

const clamp = (value: number, most: number): number => Math.min(Math.max(value, 0), most);
