import { FreeCamera, Vector3, type Scene } from 'babylonjs';
import { endWith, map, merge, scan, startWith, switchMap, type Observable } from 'rxjs';
import { damp, hold, interpolate, withEvents, type TimeSource } from 'tickstream';
import { lerpVec3, type Vec3 } from 'tickstream/math';
import { eventsOf, type Showing } from '../game';
import { add, distance, ORIGIN, scale } from '../rules/plane';
import type { State } from '../rules/report';
import { inSpace } from './bodies';

/** The spot that the camera looks at, with its distance from there as y. */
const OVERVIEW: Vec3 = { x: 0, y: 33, z: 0 };
const CLOSE = 28;
/** A tilted camera sees less of the near side, so it aims a little short. */
const SOUTH = 2;

/** Trails the ships, and between levels pulls back over the arena. */
export function followCamera(scene: Scene, real: TimeSource, showing$: Observable<Showing>): void {
  const camera = new FreeCamera('camera', new Vector3(0, 0.85, -0.53), scene);
  camera.setTarget(Vector3.Zero());
  const back = camera.position.clone();
  const shake = hold(shaking(real, showing$), 0);

  showing$
    .pipe(
      switchMap(({ world, state$ }) =>
        state$.pipe(map(framing), interpolate(world, lerpVec3), endWith(OVERVIEW)),
      ),
      startWith(OVERVIEW),
      damp(real, lerpVec3, { halfLife: 160 }),
    )
    .subscribe(({ x, y, z }) => {
      // A tall screen needs more distance to show as much to the sides; a wide one less panning.
      const aspect = scene.getEngine().getAspectRatio(camera);
      const range = y * Math.max(1, 0.85 / aspect);
      const pan = x * Math.min(1, 0.8 / aspect);
      const jolt = (period: number): number => shake.value * Math.sin(real.time / period);
      camera.position.set(pan + jolt(11), back.y * range, z + back.z * range - SOUTH + jolt(17));
    });
}

/** A little ahead of the ships' course, and far enough back to show them all. */
function framing({ players }: State): Vec3 {
  const alive = players.filter(({ lives }) => lives > 0);
  const ships = alive.length > 0 ? alive : players;
  const spots = ships.map(({ at, velocity }) => add(scale(at, 0.75), velocity, 0.2));
  const middle = spots.reduce((sum, spot) => add(sum, spot, 1 / spots.length), ORIGIN);
  return { ...inSpace(middle), y: CLOSE + 1.5 * distance(spots[0] ?? middle, middle) };
}

/** How hard the picture shakes. It is on real time, so it goes on through a hit-stop. */
function shaking(real: TimeSource, showing$: Observable<Showing>): Observable<number> {
  const calm = matchMedia('(prefers-reduced-motion: reduce)');
  const blow$ = showing$.pipe(
    switchMap((showing) =>
      merge(
        eventsOf(showing, 'kill').pipe(map(({ radius }) => 0.3 * radius ** 2)),
        eventsOf(showing, 'nova').pipe(map(() => 0.3)),
        eventsOf(showing, 'hurt').pipe(map(() => 0.9)),
      ),
    ),
  );
  return real.tick$.pipe(
    withEvents(blow$),
    scan((shake, [{ delta }, blows]) => Math.max(shake * 0.5 ** (delta / 80), ...blows), 0),
    map((shake) => (calm.matches ? 0 : shake)),
  );
}
