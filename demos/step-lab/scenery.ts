import {
  Camera,
  Color3,
  Color4,
  DirectionalLight,
  DynamicTexture,
  FreeCamera,
  HemisphericLight,
  MeshBuilder,
  Quaternion,
  StandardMaterial,
  TransformNode,
  Vector3,
  type Scene,
} from 'babylonjs';
import type { Pose } from 'tickstream/math';
import { REACH } from './rules';

export type Ships = Record<'stepped' | 'blended' | 'plain', TransformNode>;

const LANE = { width: 2 * REACH.x + 2, depth: 2 * REACH.z + 2, spacing: 4.7 };
const PIXELS_PER_UNIT = 96;

/** Three lanes with a ship each. A ship's pose is relative to its lane, so all take the same. */
export function buildScenery(scene: Scene): Ships {
  scene.clearColor = Color4.FromHexString('#0b1020ff');
  scene.detachControl();
  new HemisphericLight('sky', Vector3.Up(), scene).intensity = 0.65;
  new DirectionalLight('sun', new Vector3(0.7, -0.6, 0.6), scene).intensity = 0.7;
  addCamera(scene);

  return {
    stepped: addLane(scene, 'stepped', 'NO INTERPOLATION', '#ff7a59', LANE.spacing),
    blended: addLane(scene, 'blended', 'INTERPOLATED', '#3ee0b0', 0),
    plain: addLane(scene, 'plain', 'PLAIN OPERATORS', '#8f9dff', -LANE.spacing),
  };
}

/** A copy of where a ship is drawn. Babylon's vectors and quaternions make a pose as they are. */
export function poseOf(ship: TransformNode): Pose {
  return { position: ship.position.clone(), rotation: ship.rotationQuaternion?.clone() };
}

function addCamera(scene: Scene): void {
  const camera = new FreeCamera('camera', new Vector3(0, 19, -17), scene);
  camera.setTarget(new Vector3(0, 0, -0.9));

  // All three lanes stay in view, on a tall screen or a wide one.
  const engine = scene.getEngine();
  const fit = (): void => {
    const wide = engine.getAspectRatio(camera) > 1.4;
    camera.fovMode = wide ? Camera.FOVMODE_VERTICAL_FIXED : Camera.FOVMODE_HORIZONTAL_FIXED;
    camera.fov = wide ? 0.535 : 0.73;
  };
  engine.onResizeObservable.add(fit);
  fit();
}

function addLane(
  scene: Scene,
  name: string,
  label: string,
  color: string,
  z: number,
): TransformNode {
  const { width, depth } = LANE;
  const floor = MeshBuilder.CreateGround(`${name} lane`, { width, height: depth }, scene);
  const material = glow(scene, Color3.Black());
  material.emissiveTexture = paintFloor(scene, label, color);
  floor.material = material;
  floor.position.z = z;

  const edge = MeshBuilder.CreatePlane(`${name} edge`, { width, height: 0.3 }, scene);
  edge.material = glow(scene, Color3.FromHexString(color).scale(0.35));
  edge.position.set(0, -0.15, -depth / 2);
  edge.parent = floor;

  const ship = buildShip(scene, name, Color3.FromHexString(color));
  ship.parent = floor;
  return ship;
}

function paintFloor(scene: Scene, label: string, color: string): DynamicTexture {
  const [width, height] = [LANE.width * PIXELS_PER_UNIT, LANE.depth * PIXELS_PER_UNIT];
  const texture = new DynamicTexture(label, { width, height }, scene, true);
  texture.anisotropicFilteringLevel = 1;
  const pen = texture.getContext();
  pen.fillStyle = '#141b33';
  pen.fillRect(0, 0, width, height);
  pen.fillStyle = `${color}26`;
  for (let x = PIXELS_PER_UNIT / 2; x < width; x += PIXELS_PER_UNIT) pen.fillRect(x, 0, 3, height);
  for (let y = PIXELS_PER_UNIT; y < height; y += PIXELS_PER_UNIT) pen.fillRect(0, y, width, 3);
  pen.strokeStyle = `${color}99`;
  pen.lineWidth = 10;
  pen.strokeRect(0, 0, width, height);
  pen.fillStyle = `${color}b0`;
  pen.font = 'bold 56px system-ui, sans-serif';
  pen.fillText(label, 30, 72);
  texture.update();
  return texture;
}

/** A dart that points along +z, hovering over its shadow. */
function buildShip(scene: Scene, name: string, color: Color3): TransformNode {
  const ship = new TransformNode(name, scene);
  ship.rotationQuaternion = Quaternion.RotationAxis(Vector3.Up(), Math.PI / 2);

  const paint = new StandardMaterial(name, scene);
  paint.diffuseColor = color;
  paint.specularColor = Color3.Black();

  // Every part is a four-sided spike; a negative length points it backwards.
  const spike = (material: StandardMaterial, size: Vector3, y: number, z: number): void => {
    const shape = { diameterTop: 0, diameterBottom: 1, height: 1, tessellation: 4 };
    const part = MeshBuilder.CreateCylinder(`${name} part`, shape, scene);
    part.convertToFlatShadedMesh();
    part.rotation.x = (Math.sign(size.z) * Math.PI) / 2;
    part.scaling.set(size.x, Math.abs(size.z), size.y);
    part.position.set(0, y, z);
    part.material = material;
    part.parent = ship;
  };
  spike(paint, new Vector3(0.7, 0.6, 1.8), 0.5, 0.25); // Hull
  spike(paint, new Vector3(1.8, 0.2, 1.2), 0.5, -0.15); // Wings
  spike(glow(scene, Color3.White()), new Vector3(0.26, 0.3, 0.7), 0.7, 0.1); // Canopy
  spike(glow(scene, new Color3(1, 0.87, 0.5)), new Vector3(0.36, 0.3, -0.6), 0.5, -1); // Flame
  spike(glow(scene, new Color3(0.03, 0.04, 0.09)), new Vector3(1.7, 0.01, 1.8), 0.02, 0.15); // Shadow
  return ship;
}

/** A flat colour that needs no light, which is cheap even where WebGL runs in software. */
function glow(scene: Scene, color: Color3): StandardMaterial {
  const material = new StandardMaterial('glow', scene);
  material.disableLighting = true;
  material.emissiveColor = color;
  return material;
}
