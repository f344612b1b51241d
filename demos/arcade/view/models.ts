import { Color3, Mesh, MeshBuilder, StandardMaterial, TransformNode, type Scene } from 'babylonjs';
import { TURN } from '../rules/plane';
import { COLORS } from './palette';
import { additive, radialTexture, unlit } from './scenery';

export type Model = Exclude<keyof typeof COLORS, 'space'>;
/** Makes a node that faces +x. Its parts are instances, so a crowd takes few draw calls. */
export type Models = (model: Model) => TransformNode;

export const shipModel = (seat: number): Model => (seat === 0 ? 'ship' : 'wingman');

export function buildModels(scene: Scene): Models {
  const soft = radialTexture(scene, [
    [0, 0.75],
    [0.35, 0.28],
    [0.7, 0.06],
    [1, 0],
  ]);
  const halo = (model: Model, width: number, height = width): Mesh => {
    const mesh = MeshBuilder.CreateGround('halo', { width, height }, scene);
    mesh.material = additive(scene, COLORS[model], soft);
    mesh.position.y = -0.4;
    return mesh;
  };
  const solid = (model: Model, ...parts: Mesh[]): Mesh => {
    const mesh = Mesh.MergeMeshes(parts)!.convertToFlatShadedMesh();
    const paint = new StandardMaterial(model, scene);
    paint.diffuseColor = Color3.FromHexString(COLORS[model]);
    paint.emissiveColor = paint.diffuseColor.scale(0.4);
    paint.specularColor = Color3.Black();
    mesh.material = paint;
    return mesh;
  };
  const bright = (color: string, mesh: Mesh): Mesh => {
    mesh.material = unlit(scene, color);
    return mesh;
  };
  /** A four-sided spike along x. A negative length points it backwards. */
  const spike = (length: number, width: number, height: number, x = 0, y = 0, z = 0): Mesh => {
    const shape = { diameterTop: 0, diameterBottom: 1, height: 1, tessellation: 4 };
    const mesh = MeshBuilder.CreateCylinder('spike', shape, scene);
    mesh.rotation.z = (-Math.sign(length) * TURN) / 4;
    mesh.scaling.set(height, Math.abs(length), width);
    mesh.position.set(x, y, z);
    return mesh.bakeCurrentTransformIntoVertices();
  };
  const crystal = (type: number, size: number): Mesh =>
    MeshBuilder.CreatePolyhedron('crystal', { type, size }, scene);
  const thorns = (count: number, length: number, width: number, out: number): Mesh[] =>
    Array.from({ length: count }, (_, i) => {
      const thorn = spike(length, width, width, out);
      thorn.rotation.y = (i * TURN) / count;
      return thorn;
    });
  const ship = (model: Model): Mesh[] => [
    solid(
      model,
      spike(1.7, 0.7, 0.6, 0.25),
      spike(1, 1.7, 0.2, -0.15),
      spike(1.1, 0.25, 0.25, -0.15, 0, 0.72),
      spike(1.1, 0.25, 0.25, -0.15, 0, -0.72),
    ),
    bright('#ffffff', spike(0.7, 0.28, 0.3, 0.1, 0.22)),
    bright(COLORS.shot, spike(-0.7, 0.4, 0.3, -0.95)),
    halo(model, 4.5),
  ];

  const parts: Record<Model, Mesh[]> = {
    ship: ship('ship'),
    wingman: ship('wingman'),
    shot: [bright(COLORS.shot, spike(-1, 0.24, 0.24, -0.3)), halo('shot', 2.4, 1.1)],
    gem: [solid('gem', crystal(1, 0.2)), halo('gem', 1.6)],
    drone: [solid('drone', crystal(1, 0.36), ...thorns(4, 0.55, 0.4, 0.52)), halo('drone', 3)],
    dart: [
      solid(
        'dart',
        spike(1.3, 0.9, 0.5, 0.25),
        spike(-0.7, 0.35, 0.3, -0.7, 0, 0.27),
        spike(-0.7, 0.35, 0.3, -0.7, 0, -0.27),
      ),
      halo('dart', 3),
    ],
    brute: [solid('brute', crystal(3, 0.85), ...thorns(6, 0.8, 0.6, 1.15)), halo('brute', 6)],
  };
  for (const part of Object.values(parts).flat()) part.isVisible = false;

  return (model) => {
    const node = new TransformNode(model, scene);
    for (const part of parts[model]) part.createInstance(`${model} part`).parent = node;
    return node;
  };
}
