import { Color3, Color4, DirectionalLight, HemisphericLight, MeshBuilder } from 'babylonjs';
import { type TransformNode, Vector3 } from 'babylonjs';
import { fixedVec3 } from 'tickstream/math';
import { type ArenaMap, type Block, REACH, SPAWNS } from '../rules/map';
import { type Box, mergeBoxes, xyz } from './boxes';
import { drawTexture, lit, unlit } from './paints';
import { COLORS } from './palette';

const SUN = new Vector3(0.45, -1, 0.3);

/** Lights, the floor and the blocks: all that never changes on a map. */
export function buildScenery(root: TransformNode, map: ArenaMap): void {
  const scene = root.getScene();
  scene.clearColor = Color4.FromHexString(COLORS.night);
  const sky = new HemisphericLight('sky', Vector3.Up(), scene);
  const sun = new DirectionalLight('sun', SUN, scene);
  sky.groundColor = new Color3(0.8, 0.8, 1);
  sky.intensity = 0.6;
  sun.intensity = 0.55;

  const floor = MeshBuilder.CreateGround('floor', { width: 2 * REACH, height: 2 * REACH }, scene);
  const paint = unlit(scene);
  paint.emissiveColor = Color3.Black();
  paint.emissiveTexture = drawTexture(scene, 1024, (pen) => drawFloor(pen, map));
  floor.material = paint;

  const blocks = mergeBoxes(scene, 'blocks', map.blocks.flatMap(boxesOf));
  blocks.material = lit(scene);
  for (const node of [sky, sun, floor, blocks]) node.parent = root;
}

/** A block with a bright rim. Walls are drawn low, or the near one would hide the floor. */
function boxesOf({ kind, centre: { x, z }, size }: Block): Box[] {
  if (kind === 'wall') {
    const strip = (color: string, inner: number, width: number, height: number): Box => {
      const fit = (length: number): number => (length > 1 ? 2 * (inner + width) : width);
      const place = (at: number): number => Math.sign(at) * (inner + width / 2);
      return [color, xyz(fit(size.x), height, fit(size.z)), xyz(place(x), height / 2, place(z))];
    };
    return [strip('#2c3872', REACH, 0.5, 0.5), strip(COLORS.edge, REACH + 0.05, 0.08, 0.53)];
  }
  const color = kind === 'step' ? '#2c3872' : COLORS.block;
  return [
    [color, size, xyz(x, size.y / 2, z)],
    [COLORS.edge, xyz(size.x + 0.04, 0.08, size.z + 0.04), xyz(x, size.y - 0.02, z)],
    [color, xyz(size.x - 0.14, 0.08, size.z - 0.14), xyz(x, size.y, z)],
  ];
}

/** The blocks' shadows are painted in. */
function drawFloor(pen: CanvasRenderingContext2D, map: ArenaMap): void {
  pen.scale(1 / REACH, 1 / REACH);
  const light = pen.createRadialGradient(0, 0, 0, 0, 0, 1.4 * REACH);
  light.addColorStop(0, COLORS.floor);
  light.addColorStop(1, '#10152f');
  pen.fillStyle = light;
  pen.fillRect(-REACH, -REACH, 2 * REACH, 2 * REACH);

  pen.fillStyle = `${COLORS.edge}1c`;
  for (let line = -REACH; line <= REACH; line += 2) {
    pen.fillRect(line - 0.025, -REACH, 0.05, 2 * REACH);
    pen.fillRect(-REACH, line - 0.025, 2 * REACH, 0.05);
  }

  const ring = (x: number, z: number, radius: number): void => {
    pen.beginPath();
    pen.arc(x, z, radius, 0, 2 * Math.PI);
    pen.stroke();
  };
  pen.strokeStyle = `${COLORS.edge}38`;
  pen.lineWidth = 0.1;
  ring(0, 0, 3.2);
  for (const { x, z } of SPAWNS.map(fixedVec3.toVec3)) ring(x, z, 1.2);

  pen.fillStyle = '#05071412';
  for (const { kind, centre, size } of map.blocks) {
    for (let part = 0; part <= 1 && kind !== 'wall'; part += 0.1) {
      const [x, z] = [centre.x + SUN.x * size.y * part, centre.z + SUN.z * size.y * part];
      pen.fillRect(x - size.x / 2, z - size.z / 2, size.x, size.z);
    }
  }
}
