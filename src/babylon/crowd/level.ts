import { describe } from '../../internal/validate';
import type { Batch } from '../../columns/instancing';
import { requireThinInstances } from '../rendering';
import type { Bounds, Corner, CrowdMesh } from './internals';
import { MirroredInstances } from './mirrored-instances';

const MATRIX_KINDS = ['world0', 'world1', 'world2', 'world3'];

const borrowed = /* @__PURE__ */ new WeakSet<CrowdMesh>();

/** A user's mesh, borrowed to show one batch as its thin instances. */
export class CrowdLevel {
  /** The radius of a sphere about the mesh's origin that holds its bounding box. */
  readonly radius: number;
  readonly #mesh: CrowdMesh;
  readonly #savedSettings: Partial<CrowdMesh>;
  readonly #savedBounds: Bounds;
  readonly #corners: [Corner, Corner];
  /** The array that the mesh's buffer was made for. */
  #matrices: Float32Array | undefined;
  /** Created at the first mirrored row, so that other crowds do not pay for it. */
  #mirrored: MirroredInstances | undefined;
  /** The counts of the latest draw calls. */
  readonly #counts = { count: 0, mirrored: 0 };

  constructor(mesh: CrowdMesh) {
    requireUnused(mesh);
    requireAtOrigin(mesh);
    borrowed.add(mesh);
    // Thin instances keep their buffers in the geometry, which clones share.
    mesh.makeGeometryUnique();
    const { isVisible, doNotSyncBoundingInfo, thinInstanceEnablePicking, rawBoundingInfo } = mesh;
    const bounds = mesh.getBoundingInfo();
    this.#mesh = mesh;
    this.#savedSettings = {
      isVisible,
      doNotSyncBoundingInfo,
      thinInstanceEnablePicking,
      rawBoundingInfo,
    };
    this.#savedBounds = bounds;
    this.#corners = [bounds.minimum.clone(), bounds.maximum.clone()];
    this.radius = radiusOf(bounds);

    mesh.isVisible = false;
    mesh.doNotSyncBoundingInfo = mesh.thinInstanceEnablePicking = true;
    // Picking tests each instance against the mesh's own box, before its triangles.
    mesh.rawBoundingInfo = bounds;
    mesh.buildBoundingInfo(...this.#corners);
  }

  show(batch: Batch): void {
    const { count, mirrored, matrices, colors, bounds } = batch;
    const mesh = this.#mesh;
    requireAtOrigin(mesh);
    const counts = this.#counts;
    if (matrices !== this.#matrices || count !== counts.count || mirrored !== counts.mirrored) {
      this.#resetSnapshot();
    }
    counts.count = count;
    counts.mirrored = mirrored;
    if (matrices !== this.#matrices) this.#attach(matrices, colors);
    if (mirrored) this.#mirrored ??= new MirroredInstances(mesh, batch);
    this.#mirrored?.show(batch);

    const [min, max] = this.#corners;
    mesh.getBoundingInfo().reConstruct(min.fromArray(bounds, 0), max.fromArray(bounds, 3));
    mesh.isVisible = count > 0;
    // With no instances Babylon would treat the mesh as a plain one: pick it at the origin, and
    // compile its shader without colours. So an empty level keeps one instance of zero size.
    mesh.thinInstanceCount = Math.max(count, 1);
    if (!count) return void matrices.fill(0, 0, 16);

    mesh.thinInstanceBufferUpdated('matrix');
    // For colours, `thinInstanceBufferUpdated` would upload the unused part too.
    if (colors) {
      mesh.getVertexBuffer('instanceColor')?.getWrapperBuffer().updateDirectly(colors, 0, count);
    }
  }

  /** Restores the mesh to its state before the crowd. */
  dispose(): void {
    const mesh = this.#mesh;
    borrowed.delete(mesh);
    if (this.#matrices) {
      this.#resetSnapshot();
      this.#mirrored?.dispose();
      mesh.thinInstanceSetBuffer?.('matrix', null);
      mesh.thinInstanceSetBuffer?.('color', null);
      for (const kind of MATRIX_KINDS) mesh.removeVerticesData(kind);
    }
    mesh.setBoundingInfo(this.#savedBounds);
    Object.assign(mesh, this.#savedSettings);
  }

  /** A WebGPU snapshot replays its draw calls with the buffers and counts that they had. */
  #resetSnapshot(): void {
    const engine = this.#mesh.getScene().getEngine();
    if (engine.snapshotRendering) engine.snapshotRenderingReset();
  }

  #attach(matrices: Float32Array, colors: Float32Array | undefined): void {
    const mesh = this.#mesh;
    this.#mirrored?.dispose();
    this.#mirrored = undefined;
    mesh.thinInstanceSetBuffer?.('matrix', matrices, 16, false);
    requireThinInstances('drawCrowd', mesh);
    this.#matrices = matrices;
    mesh.thinInstanceSetBuffer?.('color', colors ?? null, 4, false);
  }
}

function radiusOf({ minimum, maximum }: Bounds): number {
  const reach = (axis: 'x' | 'y' | 'z'): number => Math.max(-minimum[axis], maximum[axis]);
  return Math.hypot(reach('x'), reach('y'), reach('z'));
}

function requireUnused(mesh: CrowdMesh): void {
  if (!borrowed.has(mesh) && !mesh.hasThinInstances) return;
  throw new Error(
    `drawCrowd: the mesh ${describe(mesh.name)} already draws a crowd or other thin instances. ` +
      'Give each crowd a mesh of its own, and share() a stream that has several subscribers',
  );
}

/** Babylon would move the whole crowd by the mesh's transform, away from where it was culled. */
function requireAtOrigin(mesh: CrowdMesh): void {
  if (mesh.computeWorldMatrix(true).isIdentity()) return;
  throw new Error(
    `drawCrowd: the mesh ${describe(mesh.name)} is moved, turned or scaled, by itself or a parent, ` +
      'but rows hold world poses. To make that part of its shape, first call ' +
      'mesh.setParent(null) and mesh.bakeCurrentTransformIntoVertices()',
  );
}
