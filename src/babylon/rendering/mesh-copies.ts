import { addToSameLists, type ListingScene } from './mesh-lists';
import { requireThinInstances } from './require-mesh';

/** A `Mesh` as `MeshCopies` uses it. */
export interface CopiedMesh {
  readonly name: string;
  readonly hasThinInstances: boolean;
  readonly scaling: { x: number };
  material: unknown;
  visibility: number;
  thinInstanceCount: number;
  occlusionType?: number;
  clone(name: string, parent: null, noChildren: true, clonePhysics: false): CopiedMesh;
  makeGeometryUnique(): unknown;
  getVerticesDataKinds(): string[];
  getVertexBuffer(kind: string, geometryOnly: true): { getIsInstanced(): boolean } | null;
  removeVerticesData(kind: string): void;
  getScene(): ListingScene & { readonly particleSystems: readonly { emitter: unknown }[] };
  getWorldMatrix(): object;
  setPivotMatrix(matrix: unknown): unknown;
  freezeWorldMatrix(matrix?: unknown, decompose?: boolean): unknown;
  setEnabled(value: boolean): void;
  thinInstanceSetBuffer?(kind: 'matrix', data: Float32Array, stride: 16, isStatic: false): void;
  thinInstanceBufferUpdated(kind: 'matrix'): void;
  isDisposed(): boolean;
  dispose(): void;
}

/** Whether a matrix turns a mesh inside out: its determinant is negative. */
export function isMirroring(m: readonly number[]): boolean {
  const x = m[5]! * m[10]! - m[6]! * m[9]!;
  const y = m[6]! * m[8]! - m[4]! * m[10]!;
  const z = m[4]! * m[9]! - m[5]! * m[8]!;
  return m[0]! * x + m[1]! * y + m[2]! * z < 0;
}

/**
 * One frame's copies of a mesh, as thin instances of a clone. Babylon picks the front of a face
 * once a draw call, so mirrored copies have a clone of their own, which is itself mirrored in x.
 */
export class MeshCopies {
  readonly #original: CopiedMesh;
  readonly #mirrored: boolean;
  readonly #clone: CopiedMesh;
  readonly #removeFromLists: () => void;
  #matrices = new Float32Array(16 * 16);
  #uploaded: Float32Array | undefined;
  #count = 0;

  constructor(original: CopiedMesh, mirrored: boolean) {
    this.#original = original;
    this.#mirrored = mirrored;
    this.#clone = cloneAtOrigin(original, mirrored);
    this.#removeFromLists = addToSameLists(original.getScene(), original, this.#clone);
  }

  add(matrix: readonly number[]): void {
    const at = 16 * this.#count++;
    if (at === this.#matrices.length) {
      const larger = new Float32Array(2 * at);
      larger.set(this.#matrices);
      this.#matrices = larger;
    }
    this.#matrices.set(matrix, at);
    if (this.#mirrored) for (let i = at; i < at + 16; i += 4) this.#matrices[i]! *= -1;
  }

  /** Shows only the copies added since the last call. Returns whether there were any. */
  show(): boolean {
    const [clone, count] = [this.#clone, this.#count];
    this.#count = 0;
    clone.setEnabled(count > 0);
    if (!count) return false;

    if (this.#uploaded !== this.#matrices) this.#upload();
    clone.material = this.#original.material;
    clone.visibility = this.#original.visibility;
    clone.thinInstanceCount = count;
    clone.thinInstanceBufferUpdated('matrix');
    return true;
  }

  dispose(): void {
    this.#removeFromLists();
    this.#clone.dispose();
  }

  #upload(): void {
    this.#uploaded = this.#matrices;
    this.#clone.thinInstanceSetBuffer?.('matrix', this.#matrices, 16, false);
    requireThinInstances('drawCommands', this.#clone);
  }
}

/**
 * Clones a mesh without its children, physics or particle systems. Babylon has no option to leave
 * particle systems out.
 */
function cloneMeshOnly(original: CopiedMesh): CopiedMesh {
  const systems = original.getScene().particleSystems.filter(({ emitter }) => emitter === original);
  for (const system of systems) system.emitter = null;
  try {
    return original.clone(`${original.name} (drawn once)`, null, true, false);
  } finally {
    for (const system of systems) system.emitter = original;
  }
}

function cloneAtOrigin(original: CopiedMesh, mirrored: boolean): CopiedMesh {
  const clone = cloneMeshOnly(original);
  // A query would test the box at the origin, and hide copies that are elsewhere.
  if (clone.occlusionType) clone.occlusionType = 0;
  // Thin instances keep their buffers in the geometry.
  clone.makeGeometryUnique();
  // The colours and such of the original's own instances do not fit the copies.
  for (const kind of clone.getVerticesDataKinds()) {
    if (original.getVertexBuffer(kind, true)?.getIsInstanced()) clone.removeVerticesData(kind);
  }
  Object.assign(clone, {
    parent: null,
    billboardMode: 0,
    infiniteDistance: false,
    scalingDeterminant: 1,
    isVisible: true,
    isPickable: false,
    checkCollisions: false,
    doNotSerialize: true,
    // Fitting a box around the copies in every frame would cost more than culling saves.
    alwaysSelectAsActiveMesh: true,
    doNotSyncBoundingInfo: true,
  });
  const Matrix = clone.getWorldMatrix().constructor as unknown as { Identity(): unknown };
  clone.setPivotMatrix(Matrix.Identity());
  clone.freezeWorldMatrix(Matrix.Identity(), true);
  clone.scaling.x = mirrored ? -1 : 1;
  clone.freezeWorldMatrix();
  return clone;
}
