import {
  ArcRotateCamera,
  Color3,
  Color4,
  DirectionalLight,
  HemisphericLight,
  Mesh,
  MeshBuilder,
  type Scene,
  StandardMaterial,
  Vector3,
  VertexData,
} from 'babylonjs';
import type { Loop } from 'tickstream';

const color = (hex: string): Color3 => Color3.FromHexString(hex);

/** A lighthouse in a calm sea, and a camera that sways in front of it. */
export function buildScenery(scene: Scene, loop: Loop): void {
  scene.clearColor = Color4.FromHexString('#0b1020ff');
  new HemisphericLight('sky', Vector3.Up(), scene).groundColor = color('#5a4a86');
  const sun = new DirectionalLight('sun', new Vector3(1, -0.3, 0.4), scene);
  sun.diffuse = color('#ffb38a');
  buildSky(scene);
  buildLighthouse(scene);

  const camera = new ArcRotateCamera('camera', 0, 1.4, 62, new Vector3(0, 15, 0), scene);
  camera.fov = 0.95;
  let seconds = 0;
  loop.frames({ name: 'camera', phase: 'late' }).subscribe(({ deltaSeconds }) => {
    seconds += deltaSeconds;
    // Lingers in the middle, where the tower hides the small flock.
    camera.alpha = -Math.PI / 2 + 0.9 * Math.sin(seconds / 12) ** 5;
  });
}

/** A bird at three levels of detail: with a body, wings alone, and one triangle. It flies along z. */
export function buildBirds(scene: Scene, name: string): Mesh[] {
  const material = new StandardMaterial(name, scene);
  material.emissiveColor.setAll(0.45);
  material.diffuseColor.setAll(0.6);
  material.specularColor.setAll(0);
  material.backFaceCulling = false;

  const [beak, tail] = [
    [0, 0, 0.3],
    [0, 0, -0.15],
  ];
  const wing = (side: number) => {
    const [elbow, tip] = [
      [0.22 * side, 0.14, 0.1],
      [0.5 * side, 0.04, -0.25],
    ];
    return [beak, elbow, tail, elbow, tip, tail];
  };
  const wings = [...wing(-1), ...wing(1)];
  const body = MeshBuilder.CreateSphere(
    'body',
    { segments: 1, diameter: 0.14, diameterZ: 0.7 },
    scene,
  );
  body.removeVerticesData('uv');
  const meshes = [
    Mesh.MergeMeshes([triangles(scene, wings), body])!,
    triangles(scene, wings),
    triangles(scene, [
      [0, -0.1, 0.3],
      [-0.35, 0.14, -0.2],
      [0.35, 0.14, -0.2],
    ]),
  ];
  return meshes.map((mesh, level) =>
    Object.assign(mesh, { name: `${name} ${level}`, material, isVisible: false }),
  );
}

function triangles(scene: Scene, corners: number[][]): Mesh {
  const mesh = new Mesh('triangles', scene);
  Object.assign(new VertexData(), {
    positions: corners.flat(),
    normals: corners.flatMap(([x]) => [-x!, 1, 0]),
    indices: corners.map((_, index) => index),
  }).applyToMesh(mesh);
  return mesh;
}

/** Sea and sky are one dome, shaded by height. */
function buildSky(scene: Scene): void {
  const dome = MeshBuilder.CreateSphere(
    'dome',
    { diameter: 2000, segments: 40, sideOrientation: Mesh.BACKSIDE },
    scene,
  );
  const heights = [...dome.getVerticesData('position')!].filter((_, index) => index % 3 === 1);
  const shades = heights.flatMap((y) => {
    const [horizon, far, reach] =
      y > -1 ? ['#8a4468', '#0b1030', 130] : ['#23204d', '#070b1c', 200];
    const shade = Color3.Lerp(color(far), color(horizon), Math.exp(-Math.abs(y) / reach));
    return [...shade.asArray(), 1];
  });
  dome.setVerticesData('color', shades);
  dome.material = glowing(scene);
}

function buildLighthouse(scene: Scene): void {
  const drum = (y: number, height: number, bottom: number, top: number, hex: string): Mesh => {
    const shape = { height, diameterBottom: bottom, diameterTop: top, tessellation: 12 };
    const mesh = MeshBuilder.CreateCylinder('drum', shape, scene).convertToFlatShadedMesh();
    mesh.position.y = y + height / 2;
    const shade = [...color(hex).asArray(), 1];
    mesh.setVerticesData(
      'color',
      Array.from({ length: mesh.getTotalVertices() }, () => shade).flat(),
    );
    return mesh;
  };
  const bands = [0, 1, 2, 3, 4].map((band) =>
    drum(band * 5.4, 5.4, 13 - band, 12 - band, band % 2 ? '#8c3550' : '#a9a6c4'),
  );
  const rocks = [drum(-5, 2.5, 36, 27, '#1b1c3a'), drum(-2.5, 2.5, 23, 17, '#26264a')];
  const top = [drum(27, 0.8, 9, 11, '#26264a'), drum(31.3, 3.5, 8, 0, '#8c3550')];
  const stone = new StandardMaterial('stone', scene);
  stone.specularColor.setAll(0);
  Mesh.MergeMeshes([...rocks, ...bands, ...top])!.material = stone;
  drum(27.8, 3.5, 5.5, 5.5, '#ffe9a8').material = glowing(scene);
}

function glowing(scene: Scene): StandardMaterial {
  const material = new StandardMaterial('glowing', scene);
  material.disableLighting = true;
  material.emissiveColor.setAll(1);
  return material;
}
