import {
  ArcRotateCamera,
  Color3,
  Color4,
  DirectionalLight,
  HemisphericLight,
  type Mesh,
  MeshBuilder,
  type Scene,
  StandardMaterial,
  Vector3,
} from 'babylonjs';
import { BEACONS, HEIGHT, WIDTH } from './field';

/** The ground, the beacons, a camera that keeps them in view, and a mesh for each crowd. */
export function buildScenery(scene: Scene): Record<'agent' | 'ball' | 'block', Mesh> {
  scene.clearColor = Color4.FromHexString('#0b1020ff');
  new HemisphericLight('sky', Vector3.Up(), scene).intensity = 0.6;
  new DirectionalLight('sun', new Vector3(0.5, -1, 0.3), scene).intensity = 0.6;

  const centre = new Vector3((WIDTH - 1) / 2, 0, (HEIGHT - 1) / 2);
  const camera = new ArcRotateCamera('camera', -Math.PI / 2, 0.55, 1, centre, scene);
  camera.fov = 0.6;
  scene.onBeforeRenderObservable.add(() => {
    camera.radius = Math.max(76, 110 / scene.getEngine().getAspectRatio(camera));
  });

  const paint = (mesh: Mesh, color: Color3, glow = 0): Mesh => {
    const material = new StandardMaterial(mesh.name, scene);
    material.diffuseColor = color.scale(1 - glow);
    material.emissiveColor = color.scale(glow);
    material.specularColor.setAll(0);
    return Object.assign(mesh, { material, isPickable: false });
  };
  const ground = MeshBuilder.CreateGround('ground', { width: WIDTH, height: HEIGHT }, scene);
  Object.assign(paint(ground, Color3.FromHexString('#171f3f')), {
    position: centre,
    isPickable: true,
  });
  for (const { x, y, color } of BEACONS) {
    const ring = MeshBuilder.CreateTorus('beacon', { diameter: 3, thickness: 0.35 }, scene);
    paint(ring, new Color3(color.r, color.g, color.b), 0.8).position.set(x, 0.2, y);
  }

  const agent = MeshBuilder.CreatePolyhedron('agent', { type: 0, size: 0.17 }, scene);
  const ball = MeshBuilder.CreatePolyhedron('ball', { type: 3, size: 0.62 }, scene);
  const block = MeshBuilder.CreateBox('block', { size: 1, height: 0.8 }, scene);
  return {
    agent: paint(agent, Color3.White(), 0.6),
    ball: paint(ball, Color3.FromHexString('#f4f6ff')),
    block: paint(block, Color3.FromHexString('#5563a8')),
  };
}
