import {
  Camera,
  Color3,
  Color4,
  DirectionalLight,
  FreeCamera,
  HemisphericLight,
  Mesh,
  MeshBuilder,
  Vector3,
  type ParticleSystem,
  type Scene,
  type TransformNode,
} from 'babylonjs';
import type { Vec3 } from 'tickstream/math';
import { PATROL, RING, ROBOTS } from '../rules';
import { buildBay } from './bay';
import { buildRobot, buildRunner, type RobotView, type RunnerView } from './cast';
import { glow, matte, paint } from './materials';
import { buildBurst, buildVent } from './particles';

/** Ordinary Babylon objects, none of which knows of a timeline. */
export interface Scenery {
  readonly runner: RunnerView;
  readonly robots: readonly RobotView[];
  readonly vents: readonly ParticleSystem[];
  readonly sparks: ParticleSystem;
  /** Makes `sparks` fly from a point. */
  burst(at: Vec3): void;
  /** Turns the sky from night, at 0, to the green of bullet time, at 1. */
  readonly tint: (strength: number) => void;
  addTracer(): TransformNode;
}

const FLOOR = PATROL + 1;
const NIGHT = Color4.FromHexString('#0b1020');
const GREEN = Color4.FromHexString('#0a2c30');

export function buildScenery(scene: Scene, crates: readonly Mesh[]): Scenery {
  scene.clearColor = NIGHT;
  scene.detachControl();
  const sky = new HemisphericLight('sky', Vector3.Up(), scene);
  sky.intensity = 0.75;
  sky.groundColor = new Color3(0.3, 0.3, 0.5);
  new DirectionalLight('sun', new Vector3(0.6, -0.5, 0.7), scene).intensity = 0.6;
  addCamera(scene);
  addFloor(scene);
  buildBay(scene, crates);

  const tracer = buildTracer(scene);
  const impact = Vector3.Zero();
  const sparks = buildBurst(scene, impact);
  return {
    runner: buildRunner(scene),
    robots: Array.from({ length: ROBOTS }, (_, index) => buildRobot(scene, `robot ${index}`)),
    vents: [-1, 1].map((side) => addVent(scene, new Vector3(side * 8.3, 0, 5))),
    sparks,
    burst({ x, y, z }) {
      impact.set(x, y, z);
      sparks.manualEmitCount = 40;
    },
    tint: (strength) => void (scene.clearColor = Color4.Lerp(NIGHT, GREEN, strength)),
    addTracer: () => tracer.createInstance('bullet'),
  };
}

function addCamera(scene: Scene): void {
  const camera = new FreeCamera('camera', new Vector3(0, 13, -21), scene);
  camera.setTarget(new Vector3(0, 0.6, 1.2));

  // The whole stage stays in view, on a tall screen or a wide one.
  const engine = scene.getEngine();
  const fit = (): void => {
    const wide = engine.getAspectRatio(camera) > 1.25;
    camera.fovMode = wide ? Camera.FOVMODE_VERTICAL_FIXED : Camera.FOVMODE_HORIZONTAL_FIXED;
    camera.fov = wide ? 0.59 : 0.726;
  };
  engine.onResizeObservable.add(fit);
  fit();
}

/** The floor is the face of a stopwatch. */
function addFloor(scene: Scene): void {
  const face = paint(scene, 1024, (pen) => {
    const shade = pen.createRadialGradient(0, 0, 0, 0, 0, 1);
    shade.addColorStop(0, '#26346a');
    shade.addColorStop(1, '#131a38');
    pen.fillStyle = shade;
    pen.fillRect(-1, -1, 2, 2);

    const circle = (radius: number, width: number, color: string): void => {
      pen.beginPath();
      pen.arc(0, 0, radius, 0, 2 * Math.PI);
      pen.lineWidth = width;
      pen.strokeStyle = color;
      pen.stroke();
    };
    const ring = (RING + 0.4) / FLOOR;
    for (const radius of [0.06, 0.28, 0.5]) circle(radius, 0.005, '#6fa8ff38');
    circle(ring, 0.04, '#3ee0b018');
    circle(ring, 0.008, '#3ee0b0c0');
    circle(PATROL / FLOOR, 0.12, '#ff5d6c14');
    circle(1, 0.03, '#4d7fd6');
    for (let second = 0; second < 60; second++) {
      const length = second % 5 ? 0.03 : 0.09;
      pen.fillStyle = second % 5 ? '#9db8ff55' : '#9db8ffaa';
      pen.fillRect(ring - 0.03 - length, -0.005, length, 0.01);
      pen.rotate(Math.PI / 30);
    }
  });
  const floor = MeshBuilder.CreateDisc('floor', { radius: FLOOR, tessellation: 64 }, scene);
  floor.rotation.x = Math.PI / 2;
  floor.material = glow(scene, face);

  const shape = { diameterTop: 2 * FLOOR, diameterBottom: 2 * FLOOR - 0.6, height: 0.8 };
  const side = MeshBuilder.CreateCylinder(
    'side',
    { ...shape, tessellation: 64, cap: Mesh.NO_CAP },
    scene,
  );
  side.position.y = -0.4;
  side.material = matte(scene, '#222d55');
}

function addVent(scene: Scene, at: Vector3): ParticleSystem {
  const shape = { diameterTop: 1, diameterBottom: 1.7, height: 1.1, tessellation: 8 };
  const base = MeshBuilder.CreateCylinder('vent', shape, scene);
  base.convertToFlatShadedMesh();
  base.position.set(at.x, -0.15, at.z);
  base.material = matte(scene, '#33437c');
  const mouth = MeshBuilder.CreateCylinder(
    'mouth',
    { diameter: 0.7, height: 1.16, tessellation: 8 },
    scene,
  );
  mouth.parent = base;
  mouth.material = glow(scene, '#a9ccff');
  return buildVent(scene, new Vector3(at.x, 0.45, at.z));
}

/** The model of which bullets are instances: a slug that points along +z, with rings in its wake. */
function buildTracer(scene: Scene): Mesh {
  const along = (part: Mesh, z: number): Mesh => {
    part.rotation.x = Math.PI / 2;
    part.position.z = z;
    return part;
  };
  const tail = { diameterTop: 0.2, diameterBottom: 0, height: 1.1, tessellation: 6 };
  const tracer = Mesh.MergeMeshes([
    MeshBuilder.CreateSphere('slug', { diameter: 0.24, segments: 3 }, scene),
    along(MeshBuilder.CreateCylinder('tail', tail, scene), -0.55),
    ...[1, 2, 3].map((step) => {
      const ring = {
        diameter: 0.2 + 0.12 * step,
        thickness: 0.035 - 0.007 * step,
        tessellation: 10,
      };
      return along(MeshBuilder.CreateTorus('wake', ring, scene), -0.33 * step);
    }),
  ])!;
  tracer.material = glow(scene, '#ffcf5a');
  tracer.isVisible = false;
  return tracer;
}
