// No shadow maps and no post-processing, so that it runs where WebGL is drawn in software.
import { Color3, Constants, DynamicTexture, StandardMaterial, type Scene } from 'babylonjs';

/** Shows a mesh's own colours, shaded by the lights. */
export function lit(scene: Scene): StandardMaterial {
  const material = new StandardMaterial('lit', scene);
  material.specularColor = Color3.Black();
  return material;
}

/** Shows a mesh's own colours as they are. */
export function unlit(scene: Scene): StandardMaterial {
  const material = new StandardMaterial('unlit', scene);
  material.disableLighting = true;
  material.emissiveColor = Color3.White();
  return material;
}

/** Adds a soft round spot of a mesh's colour to what lies behind it. */
export function glow(scene: Scene): StandardMaterial {
  const material = unlit(scene);
  material.alphaMode = Constants.ALPHA_ADD;
  material.opacityTexture = drawTexture(scene, 64, (pen) => {
    const fade = pen.createRadialGradient(0, 0, 0, 0, 0, 1);
    [1, 0.5, 0.2, 0.05, 0].forEach((alpha, i) => fade.addColorStop(i / 4, `rgb(0 0 0 / ${alpha})`));
    pen.fillStyle = fade;
    pen.fillRect(-1, -1, 2, 2);
  });
  return material;
}

/** The pen's coordinates run from -1 to 1, with up as +1. */
export function drawTexture(
  scene: Scene,
  size: number,
  draw: (pen: CanvasRenderingContext2D) => void,
): DynamicTexture {
  const sampling = Constants.TEXTURE_BILINEAR_SAMPLINGMODE;
  const texture = new DynamicTexture('drawn', size, scene, false, sampling);
  texture.anisotropicFilteringLevel = 1;
  const pen = texture.getContext() as CanvasRenderingContext2D;
  pen.setTransform(size / 2, 0, 0, -size / 2, size / 2, size / 2);
  draw(pen);
  texture.update();
  return texture;
}
