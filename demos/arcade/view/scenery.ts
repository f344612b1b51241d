import {
  Color3,
  Color4,
  Constants,
  DirectionalLight,
  DynamicTexture,
  HemisphericLight,
  MeshBuilder,
  StandardMaterial,
  Vector3,
  type Scene,
} from 'babylonjs';
import { ARENA_RADIUS, polar, TURN } from '../rules/plane';
import { COLORS } from './palette';

/** A little outside the rules' wall, since models are larger than what collides. */
const WALL = ARENA_RADIUS + 0.6;
/** The floor reaches this far, to make room for the glow around the wall. */
const FLOOR_RADIUS = WALL + 2.5;

/** Lights, stars, the floor and the wall: all that never changes. */
export function buildScenery(scene: Scene): void {
  scene.clearColor = Color4.FromHexString(`${COLORS.space}ff`);
  scene.detachControl();
  new HemisphericLight('sky', Vector3.Up(), scene).intensity = 0.25;
  new DirectionalLight('sun', new Vector3(0.8, -0.7, 0.3), scene).intensity = 0.75;

  const floor = MeshBuilder.CreateDisc('floor', { radius: FLOOR_RADIUS, tessellation: 48 }, scene);
  floor.rotation.x = TURN / 4;
  floor.position.y = -0.5;
  const paint = unlit(scene, '#000000');
  paint.emissiveTexture = drawTexture(scene, 1536, drawFloor);
  floor.material = paint;

  const rail = { diameter: 2 * WALL, thickness: 0.14, tessellation: 64 };
  MeshBuilder.CreateTorus('wall', rail, scene).material = unlit(scene, '#9db8ff');

  const star = MeshBuilder.CreateGround('stars', { width: 0.13, height: 0.13 }, scene);
  star.material = unlit(scene, '#7f8fd0');
  const matrices = Array.from({ length: 500 }, () => {
    const { x, y } = polar(Math.random() * TURN, 16 + Math.random() * 45);
    return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, -3 - Math.random() * 20, y, 1];
  });
  star.thinInstanceSetBuffer('matrix', new Float32Array(matrices.flat()));
}

/** A flat colour that needs no light, which is cheap even where WebGL runs in software. */
export function unlit(scene: Scene, color: string): StandardMaterial {
  const material = new StandardMaterial(color, scene);
  material.disableLighting = true;
  material.emissiveColor = Color3.FromHexString(color);
  return material;
}

/** A colour that is added to what lies behind it: a glow without post-processing. */
export function additive(scene: Scene, color: string, shape?: DynamicTexture): StandardMaterial {
  const material = unlit(scene, color);
  material.alpha = 0.999;
  material.alphaMode = Constants.ALPHA_ADD;
  material.opacityTexture = shape ?? null;
  return material;
}

/** A white disc whose opacity, from the middle to the rim, goes through these stops. */
export function radialTexture(scene: Scene, stops: [at: number, alpha: number][]): DynamicTexture {
  return drawTexture(scene, 128, (pen) => {
    const fade = pen.createRadialGradient(0, 0, 0, 0, 0, 1);
    for (const [at, alpha] of stops) fade.addColorStop(at, `rgb(255 255 255 / ${alpha})`);
    pen.fillStyle = fade;
    pen.fillRect(-1, -1, 2, 2);
  });
}

/** The pen's coordinates run from -1 to 1. */
function drawTexture(
  scene: Scene,
  size: number,
  draw: (pen: CanvasRenderingContext2D) => void,
): DynamicTexture {
  const texture = new DynamicTexture(
    'drawn',
    size,
    scene,
    false,
    Constants.TEXTURE_BILINEAR_SAMPLINGMODE,
  );
  texture.anisotropicFilteringLevel = 1;
  const pen = texture.getContext() as CanvasRenderingContext2D;
  pen.setTransform(size / 2, 0, 0, size / 2, size / 2, size / 2);
  draw(pen);
  texture.update();
  return texture;
}

function drawFloor(pen: CanvasRenderingContext2D): void {
  pen.scale(1 / FLOOR_RADIUS, 1 / FLOOR_RADIUS);
  const wall = WALL / FLOOR_RADIUS;
  const light = pen.createRadialGradient(0, 0, 0, 0, 0, FLOOR_RADIUS);
  light.addColorStop(0, '#141a45');
  light.addColorStop(wall - 0.14, '#0a0d28');
  light.addColorStop(wall - 0.04, '#121a55');
  light.addColorStop(wall, '#3048d0');
  light.addColorStop(wall + 0.035, '#10164a');
  light.addColorStop(0.99, COLORS.space);
  pen.fillStyle = light;
  pen.fillRect(-FLOOR_RADIUS, -FLOOR_RADIUS, 2 * FLOOR_RADIUS, 2 * FLOOR_RADIUS);

  const circle = (radius: number): void => {
    pen.beginPath();
    pen.arc(0, 0, radius, 0, TURN);
  };
  pen.strokeStyle = '#5c7bff40';
  pen.lineWidth = 0.08;
  for (const radius of [3, 9]) {
    circle(radius);
    pen.stroke();
  }
  circle(WALL);
  pen.clip();
  pen.fillStyle = '#5c7bff2c';
  for (let line = -ARENA_RADIUS; line <= WALL; line += 1.5) {
    pen.fillRect(line - 0.025, -WALL, 0.05, 2 * WALL);
    pen.fillRect(-WALL, line - 0.025, 2 * WALL, 0.05);
  }
}
