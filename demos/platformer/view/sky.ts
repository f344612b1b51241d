import { Color3, Color4, CreateSphere, Mesh, Scene, VertexBuffer } from 'babylonjs';
import type { Random } from 'tickstream/math';
import type { Materials } from './materials';
import { COLORS } from './palette';
import { ball, model, pebble } from './shapes';

const DOME_RADIUS_M = 300;

/** The dome of the sky, the haze, and the clouds below the islands. */
export function buildSky(scene: Scene, { unlit }: Materials, random: Random): void {
  const [haze, sky, zenith] = [COLORS.haze, COLORS.sky, COLORS.zenith].map((hex) =>
    Color3.FromHexString(hex),
  ) as [Color3, Color3, Color3];
  scene.clearColor = Color4.FromColor3(haze);
  scene.fogMode = Scene.FOGMODE_LINEAR;
  [scene.fogColor, scene.fogStart, scene.fogEnd] = [haze, 30, 150];

  // Only the upper half is drawn. Below the horizon, the clear colour is the haze.
  const shape = { diameter: 2 * DOME_RADIUS_M, segments: 8, slice: 0.54 };
  const dome = CreateSphere('sky', { ...shape, sideOrientation: Mesh.BACKSIDE }, scene);
  const colors = Array.from(dome.getVerticesData(VertexBuffer.PositionKind)!)
    .filter((_, index) => index % 3 === 1)
    .map((y) => Math.max(0, y / DOME_RADIUS_M + 0.12))
    .map((up) =>
      up < 0.25
        ? Color3.Lerp(haze, sky, up / 0.25)
        : Color3.Lerp(sky, zenith, Math.min(1, (up - 0.25) / 0.5)),
    );
  dome.setVerticesData(
    VertexBuffer.ColorKind,
    colors.flatMap(({ r, g, b }) => [r, g, b, 1]),
  );
  [dome.material, dome.applyFog, dome.infiniteDistance] = [unlit, false, true];

  const clouds = Array.from({ length: 26 }, (_, index) => {
    const [x, y, z] = [110 * random.float() - 55, -9 - 4 * random.float(), 7 * index - 25];
    const size = 5 + 6 * random.float();
    return [-1, 0, 1].map((side) => {
      const width = side ? 0.7 * size : size;
      const color = side ? '#ffeedd' : COLORS.cloud;
      return (side ? pebble : ball)(
        color,
        [1.3 * width, 0.5 * width, width],
        [x + 0.6 * side * size, y, z + side],
      );
    });
  });
  model('clouds', unlit, clouds.flat()).freezeWorldMatrix();
}
