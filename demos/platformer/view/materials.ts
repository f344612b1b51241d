import { Color3, DirectionalLight, HemisphericLight, type Mesh, type Scene } from 'babylonjs';
import { StandardMaterial, Vector3, VertexBuffer } from 'babylonjs';
import { COLORS } from './palette';

/** Meshes bring their own colours, so these few materials serve every level that is played. */
export type Materials = Record<'lit' | 'unlit' | 'glass' | 'shadow', StandardMaterial>;

const TO_SUN = new Vector3(-0.5, 0.75, -0.45).normalize();
const SHADE = new Color3(0.62, 0.56, 0.76);

export function createMaterials(scene: Scene): Materials {
  const sky = new HemisphericLight('sky', Vector3.Up(), scene);
  sky.diffuse = new Color3(0.72, 0.7, 0.78);
  sky.groundColor = SHADE.scale(0.85);
  new DirectionalLight('sun', TO_SUN.negate(), scene).diffuse = new Color3(0.45, 0.41, 0.3);

  const lit = new StandardMaterial('lit', scene);
  lit.specularColor = Color3.Black();
  const flat = (name: string, alpha: number): StandardMaterial => {
    const material = new StandardMaterial(name, scene);
    material.disableLighting = true;
    material.emissiveColor = Color3.White();
    material.alpha = alpha;
    return material;
  };
  return { lit, unlit: flat('unlit', 1), glass: flat('glass', 0.22), shadow: flat('shadow', 0.45) };
}

/**
 * Paints the sunlight into a still mesh, and the haze into its lowest parts. The mesh then needs no
 * lights, which is much cheaper where WebGL runs in software.
 */
export function bakeLight(mesh: Mesh): Mesh {
  const positions = mesh.getVerticesData(VertexBuffer.PositionKind)!;
  const normals = mesh.getVerticesData(VertexBuffer.NormalKind)!;
  const colors = mesh.getVerticesData(VertexBuffer.ColorKind)!;
  const haze = Color3.FromHexString(COLORS.haze);
  for (let vertex = 0; vertex < positions.length / 3; vertex++) {
    const sun = 0.25 + Vector3.FromArray(normals, 3 * vertex).dot(TO_SUN);
    const light = Color3.Lerp(SHADE, Color3.White(), Math.min(1, Math.max(0, sun)));
    const depth = Math.min(1, Math.max(0, -(positions[3 * vertex + 1]! + 2) / 16));
    const color = Color3.FromArray(colors, 4 * vertex).multiply(light);
    Color3.Lerp(color, haze, depth).toArray(colors, 4 * vertex);
  }
  mesh.setVerticesData(VertexBuffer.ColorKind, colors);
  return mesh.freezeWorldMatrix() as Mesh;
}
