import { fail } from '../../internal/validate';
import { type DisposableLike, isDisposable } from '../observables';

interface PlainMesh extends DisposableLike {
  readonly name: string;
  readonly instances: readonly unknown[];
  readonly hasLODLevels: boolean;
}

/** The advice that an error gives for a mesh that has instances, or Babylon's levels of detail. */
interface Hints {
  readonly instances: string;
  readonly levels: string;
}

/** Refuses anything but a mesh without instances and without Babylon's own levels of detail. */
export function requirePlainMesh(call: string, name: string, mesh: PlainMesh, hints: Hints): void {
  if (!isDisposable(mesh) || !Array.isArray(mesh.instances)) {
    fail(call, name, 'a Babylon mesh that is not an instance', mesh);
  }
  if (mesh.instances.length) fail(call, name, `without instances (${hints.instances})`, mesh.name);
  if (mesh.hasLODLevels) {
    fail(call, name, `without Babylon's own levels (${hints.levels})`, mesh.name);
  }
}

/** Checks a mesh that was just given matrices. Without its thin instance module, Babylon drops them. */
export function requireThinInstances(
  call: string,
  mesh: { readonly hasThinInstances: boolean },
): void {
  if (mesh.hasThinInstances) return;
  throw new Error(
    `${call}: Babylon's thin instances are not loaded; add import '@babylonjs/core/Meshes/thinInstanceMesh';`,
  );
}
