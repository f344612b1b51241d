// All that never moves. It is built once, and outlives every restart.
import type { Scene } from 'babylonjs';
import { createRandom, type Random, type Vec3 } from 'tickstream/math';
import {
  ARENA,
  CHECKPOINTS,
  HORNS,
  type Island,
  ISLAND_HEIGHT_M,
  ISLANDS,
  SLAB,
} from '../rules/layout';
import { bakeLight, type Materials } from './materials';
import { COLORS } from './palette';
import { around, ball, drum, model, pebble, place, ring, sheet, spike } from './shapes';
import type { Solid, Triple } from './shapes';
import { buildSky } from './sky';

const { sin, cos, PI } = Math;
const { lawn, lawnLight, stone, clay, clayLight, rock, brass, bronze, ink } = COLORS;

/** Where a checkpoint's lamp hangs, as seen from the checkpoint. */
export const LAMP: Triple = [-2.6, 2.5, 0];

export function buildScenery(scene: Scene, materials: Materials): void {
  const random = createRandom(7);
  const add = (name: string, solids: Solid[]): unknown =>
    bakeLight(model(name, materials.unlit, solids));

  buildSky(scene, materials, random);
  for (const each of ISLANDS) add('island', island(each, random));
  add('arena', arena());
  add('fittings', [...CHECKPOINTS.flatMap(lampPost), ...HORNS.flatMap(horn), ...gantry()]);
  for (let index = 0; index < 14; index++) {
    const x = (index % 2 ? 1 : -1) * (17 + 22 * random.float());
    add('islet', islet([x, 10 * random.float() - 2 + index / 2, 11 * index + 2], random));
  }
}

/** An island is made of tiles. Only their outer faces are built. */
function island({ top: { x, y, z }, width, depth }: Island, random: Random): Solid[] {
  const solids: Solid[] = [];
  const [columns, rows] = [Math.round(width / 2), Math.round(depth / 2)];
  const [across, along] = [width / columns, depth / rows];
  for (let column = 0; column < columns; column++) {
    for (let row = 0; row < rows; row++) {
      const [east, north] = [column - (columns - 1) / 2, row - (rows - 1) / 2];
      const [tileX, tileZ] = [east * across, north * along];
      const isOdd = (column + row) % 2 === 1;
      solids.push(
        sheet(isOdd ? lawn : lawnLight, [across, along], [tileX, 0, tileZ]),
        spike(rock, [across, 2 + 4 * random.float(), along], [tileX, -ISLAND_HEIGHT_M, tileZ]),
      );
      // A tile gets a wall on each side that has no neighbour: north, east, south and west.
      [row === rows - 1, column === columns - 1, row === 0, column === 0].forEach(
        (isEdge, side) => {
          if (!isEdge) return;
          const [length, out] = side % 2 ? [along, across / 2] : [across, along / 2];
          for (const solid of wall(isOdd ? clay : clayLight, length, out)) {
            solids.push(place(solid, [1, 1, 1], [tileX, 0, tileZ], [0, (side * PI) / 2, 0]));
          }
        },
      );
      if (random.float() < 0.3) solids.push(...flowers(tileX, tileZ, random));
    }
  }
  // No tree grows on the last island, where it would hide the fight.
  if (width >= 8 && y < ARENA.center.y) {
    for (const side of [-1, 1]) {
      solids.push(...tree([side * (width / 2 - 0.3), 0, depth / 2 - 1.2], random));
      if (depth > 10) solids.push(...tree([side * (width / 2 - 0.3), 0, -1], random));
    }
  }
  return solids.map((solid) => place(solid, [1, 1, 1], [x, y, z]));
}

/** A piece of wall that faces +z from the distance `out`, with a ledge of stone. */
function wall(color: string, length: number, out: number): Solid[] {
  const upright: Triple = [PI / 2, 0, 0];
  return [
    sheet(stone, [length + 0.4, 0.2], [0, 0, out + 0.1]),
    sheet(stone, [length + 0.4, 0.4], [0, -0.2, out + 0.2], upright),
    sheet(color, [length, ISLAND_HEIGHT_M], [0, -ISLAND_HEIGHT_M / 2, out], upright),
  ];
}

function flowers(x: number, z: number, random: Random): Solid[] {
  const color = random.float() < 0.5 ? COLORS.white : brass;
  return around(3, (angle) => {
    const at: Triple = [x + random.float() - 0.5, 0.06, z + random.float() - 0.5];
    return sheet(color, [0.16, 0.16], at, [0, angle, 0]);
  });
}

function tree([x, y, z]: Triple, random: Random, crown: typeof pebble = ball): Solid[] {
  const height = 1.8 + random.float();
  return [
    drum(rock, [0.16, 0.34, height, 5], [x, y + height / 2, z]),
    crown(COLORS.leaf, [2.1, 1.2, 2.1], [x, y + height, z]),
    pebble(COLORS.leafLight, [1.4, 0.9, 1.4], [x, y + height + 0.7, z]),
  ];
}

function islet([x, y, z]: Triple, random: Random): Solid[] {
  const size = 3 + 4 * random.float();
  return [
    drum(lawn, [size, size, 0.3, 7], [x, y - 0.15, z]),
    drum(clay, [size, 0.8 * size, 1, 7], [x, y - 0.8, z]),
    drum(rock, [0.8 * size, 0, size, 7], [x, y - 1.3 - size / 2, z]),
    ...tree([x, y, z], random, pebble),
  ];
}

function lampPost({ x, y, z }: Vec3): Solid[] {
  const [east, up] = [x + LAMP[0], y + LAMP[1]];
  return [
    drum(stone, [2, 2, 0.04, 12], [x, y + 0.01, z]),
    drum(stone, [0.45, 0.7, 0.35, 6], [east, y + 0.17, z]),
    drum(ink, [0.09, 0.14, LAMP[1] - 0.3, 6], [east, y + LAMP[1] / 2 - 0.15, z]),
    drum(ink, [0, 0.8, 0.35, 6], [east, up + 0.42, z]),
  ];
}

function horn({ x, y, z }: Vec3): Solid[] {
  const side = Math.sign(x);
  const tilt: Triple = [0, 0, side * 1.05];
  return [
    drum(brass, [2.1, 1.1, 0.7], [x, y, z], tilt),
    drum(ink, [1.7, 1, 0.72], [x - side * 0.02, y + 0.01, z], tilt),
    drum(bronze, [1.2, 0.5, 1.8], [x + side * 1.05, y - 0.6, z], tilt),
    drum(stone, [3, 3, 0.4, 7], [x + side * 1.2, y - 1.4, z]),
    drum(rock, [2.8, 0, 4, 7], [x + side * 1.2, y - 3.6, z]),
  ];
}

/** The two rails between which the slab sinks. */
function gantry(): Solid[] {
  const { top, size, bottom } = SLAB;
  const height = top.y - bottom + 2;
  return [-1, 1].flatMap((side) => {
    const x = top.x + side * (size / 2 + 0.35);
    return [
      drum(stone, [0.35, 0.35, height, 6], [x, bottom + height / 2 - 1, top.z]),
      pebble(COLORS.rewind, [0.8, 0.8, 0.8], [x, top.y + 1.2, top.z]),
    ];
  });
}

/** The boss's arena is a sundial. */
function arena(): Solid[] {
  const { center, radius } = ARENA;
  const size = 2 * radius;
  const rim = (angle: number, distance: number, y: number): Triple => [
    distance * sin(angle),
    y,
    distance * cos(angle),
  ];
  return [
    drum(stone, [size, size, 0.5, 36], [0, -0.27, 0]),
    drum('#efd3ae', [size - 5, size - 5, 0.02, 36], [0, -0.02, 0]),
    drum(stone, [7, 7, 0.02, 24], [0, -0.005, 0]),
    drum(clay, [size - 0.3, size - 2, 2.5, 18], [0, -1.75, 0]),
    drum(rock, [size - 2, 1, 12, 9], [0, -9, 0]),
    ...around(12, (angle) => [
      sheet(clay, [0.3, 1.4], rim(angle, radius - 1.3, 0.01), [0, angle, 0]),
      sheet(brass, [0.14, 3.2], rim(angle, 5.7, 0.01), [0, angle, 0]),
    ]).flat(),
    // Columns stand around the far side, where they never come before the camera.
    ...[-2, -1, 0, 1, 2].flatMap((hour) => {
      const foot = (y: number): Triple => rim((hour * PI) / 6, radius + 1.2, y);
      const height = 6 - Math.abs(hour);
      return [
        drum(rock, [1.8, 0, 3, 6], foot(-1.5)),
        drum(stone, [0.9, 1.2, height, 6], foot(height / 2)),
        ring(brass, [1.3, 0.22], foot(height + 0.7), [PI / 2, (hour * PI) / 6, 0]),
      ];
    }),
  ].map((solid) => place(solid, [1, 1, 1], [center.x, center.y, center.z]));
}
