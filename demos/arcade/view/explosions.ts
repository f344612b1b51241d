import { Color3, MeshBuilder, type Mesh, type Scene } from 'babylonjs';
import { finalize, map, merge, scan, type Observable } from 'rxjs';
import { withEvents } from 'tickstream';
import { eventsOf, type Showing } from '../game';
import { add, polar, TURN, type Point } from '../rules/plane';
import { shipModel, type Model } from './models';
import { COLORS } from './palette';
import { additive, radialTexture } from './scenery';

interface Burst {
  readonly at: Point;
  readonly color: Color3;
  /** How far it spreads. Larger ones have more sparks and last longer. */
  readonly reach: number;
  readonly sparks: number;
  /** From 0 to 1. */
  readonly age: number;
}

const CAPACITY = 800;

/** Builds the meshes once. The result draws a level's sparks and shock waves on that level's time. */
export function buildExplosions(scene: Scene): (showing: Showing) => void {
  const [sparks, rings] = [quads(scene, 'sparks'), quads(scene, 'rings')];
  sparks.mesh.material = additive(scene, '#ffffff');
  rings.mesh.material = additive(
    scene,
    '#ffffff',
    radialTexture(scene, [
      [0.5, 0],
      [0.86, 0.2],
      [0.95, 0.9],
      [1, 0],
    ]),
  );

  const draw = (bursts: readonly Burst[]): void => {
    for (const { at, color, reach, sparks: count, age } of bursts) {
      const radius = reach * (1 - (1 - age) ** 3);
      rings.put(at, 0, 1.4 * radius, 1.4 * radius, color, (1 - age) ** 2);
      for (let i = 0; i < count; i++) {
        // Golden-ratio steps scatter the sparks evenly, without storing any of them.
        const angle = i * 0.618 * TURN + reach;
        const place = add(at, polar(angle, radius * (0.35 + ((i * 0.377) % 0.8))));
        sparks.put(place, angle, 0.15 + 0.8 * (1 - age), 0.09, color, 2 * (1 - age));
      }
    }
    sparks.flush();
    rings.flush();
  };

  return (showing) =>
    showing.world.frame$
      .pipe(
        withEvents(burstsOf(showing)),
        scan(
          (bursts: readonly Burst[], [{ delta }, fresh]) =>
            [...bursts, ...fresh]
              .map((burst) => ({ ...burst, age: burst.age + delta / (350 + 70 * burst.reach) }))
              .filter(({ age }) => age < 1),
          [],
        ),
        finalize(() => draw([])),
      )
      .subscribe(draw);
}

function burstsOf(showing: Showing): Observable<Burst> {
  const burst = (at: Point, model: Model, reach: number, sparks = 7 * reach): Burst => ({
    at,
    color: Color3.FromHexString(COLORS[model]),
    reach,
    sparks,
    age: 0.05,
  });
  return merge(
    eventsOf(showing, 'spawn').pipe(map(({ at, kind }) => burst(at, kind, 2, 0))),
    eventsOf(showing, 'hit').pipe(map(({ at }) => burst(at, 'shot', 0.8))),
    eventsOf(showing, 'kill').pipe(map(({ at, kind, radius }) => burst(at, kind, 5 * radius))),
    eventsOf(showing, 'pickup').pipe(map(({ at }) => burst(at, 'gem', 1.3, 0))),
    eventsOf(showing, 'nova').pipe(map(({ at }) => burst(at, 'shot', 9, 0))),
    eventsOf(showing, 'hurt').pipe(map(({ at, seat }) => burst(at, shipModel(seat), 9))),
  );
}

/** Flat rectangles in one draw call: `put` each one, then `flush`. */
function quads(scene: Scene, name: string) {
  const mesh: Mesh = MeshBuilder.CreateGround(name, { width: 1, height: 1 }, scene);
  const [matrices, colors] = [new Float32Array(16 * CAPACITY), new Float32Array(4 * CAPACITY)];
  mesh.thinInstanceSetBuffer('matrix', matrices, 16, false);
  mesh.thinInstanceSetBuffer('color', colors, 4, false);
  mesh.alwaysSelectAsActiveMesh = true;
  mesh.isVisible = false;
  let count = 0;

  return {
    mesh,
    put(
      at: Point,
      angle: number,
      length: number,
      width: number,
      color: Color3,
      glow: number,
    ): void {
      if (count === CAPACITY) return;
      const [along, across] = [polar(angle, length), polar(angle + TURN / 4, width)];
      matrices.set(
        [along.x, 0, along.y, 0, 0, 1, 0, 0, across.x, 0, across.y, 0, at.x, 0, at.y, 1],
        16 * count,
      );
      colors.set([color.r * glow, color.g * glow, color.b * glow, 1], 4 * count++);
    },
    flush(): void {
      mesh.thinInstanceCount = count;
      mesh.isVisible = count > 0;
      mesh.thinInstanceBufferUpdated('matrix');
      mesh.thinInstanceBufferUpdated('color');
      count = 0;
    },
  };
}
