import {
  Color3,
  DynamicTexture,
  MeshBuilder,
  StandardMaterial,
  type Mesh,
  type Scene,
} from 'babylonjs';

/** A square texture, painted with a pen whose origin is the middle and whose edges are at ±1. */
export function paint(
  scene: Scene,
  size: number,
  draw: (pen: CanvasRenderingContext2D) => void,
): DynamicTexture {
  const texture = new DynamicTexture('painted', size, scene, true);
  texture.anisotropicFilteringLevel = 1;
  const pen = texture.getContext() as CanvasRenderingContext2D;
  pen.setTransform(size / 2, 0, 0, size / 2, size / 2, size / 2);
  draw(pen);
  texture.update();
  return texture;
}

/** A colour or a picture that needs no light, which is cheap even where WebGL runs in software. */
export function glow(scene: Scene, look: string | DynamicTexture, alpha = 1): StandardMaterial {
  const material = new StandardMaterial('glow', scene);
  material.disableLighting = true;
  material.alpha = alpha;
  if (typeof look === 'string') material.emissiveColor = Color3.FromHexString(look);
  else material.emissiveTexture = look;
  return material;
}

export function matte(scene: Scene, color: string): StandardMaterial {
  const material = new StandardMaterial('matte', scene);
  material.diffuseColor = Color3.FromHexString(color);
  material.specularColor = Color3.Black();
  return material;
}

/** A translucent disc just above the floor: a shadow, or a pool of light. */
export function spot(scene: Scene, radius: number, color: string, alpha: number): Mesh {
  const disc = MeshBuilder.CreateDisc('spot', { radius, tessellation: 20 }, scene);
  disc.rotation.x = Math.PI / 2;
  disc.position.y = 0.02;
  disc.material = glow(scene, color, alpha);
  return disc;
}
