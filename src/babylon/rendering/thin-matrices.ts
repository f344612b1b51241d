/** A mesh that can draw thin instances, once Babylon's module for them is loaded. */
interface ThinMesh {
  readonly hasThinInstances: boolean;
  thinInstanceSetBuffer?(kind: 'matrix', data: Float32Array, stride: 16, isStatic: false): void;
}

/** Makes `matrices` the mesh's thin instances, in a buffer that can be updated. */
export function setThinMatrices(call: string, mesh: ThinMesh, matrices: Float32Array): void {
  mesh.thinInstanceSetBuffer?.('matrix', matrices, 16, false);
  if (mesh.hasThinInstances) return;
  throw new Error(
    `${call}: Babylon's thin instances are not loaded; add import '@babylonjs/core/Meshes/thinInstanceMesh';`,
  );
}
