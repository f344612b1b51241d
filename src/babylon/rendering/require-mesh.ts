import { fail } from '../../internal/validate';
import { type DisposableLike, isDisposable } from '../observables';

interface PlainMesh extends DisposableLike {
  readonly name: string;
  readonly instances: readonly unknown[];
  readonly hasLODLevels: boolean;
}

/** What an error says to do about a mesh that has instances, or Babylon's levels of detail. */
interface Hints {
  readonly instances: string;
  readonly levels: string;
}

/** Refuses all but a mesh that is drawn once, and as itself. */
export function requirePlainMesh(call: string, name: string, mesh: PlainMesh, hints: Hints): void {
  if (!isDisposable(mesh) || !Array.isArray(mesh.instances)) {
    fail(call, name, 'a Babylon mesh that is not an instance', mesh);
  }
  if (mesh.instances.length) fail(call, name, `without instances (${hints.instances})`, mesh.name);
  if (mesh.hasLODLevels) {
    fail(call, name, `without Babylon's own levels (${hints.levels})`, mesh.name);
  }
}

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
