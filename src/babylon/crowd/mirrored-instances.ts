import { intercept } from '../../internal/util';
import type { Batch } from '../../columns/instancing';
import type { CrowdEngine, CrowdMesh, GpuBuffer } from './internals';

/**
 * Kinds of vertex data that no shader reads. They belong to the mesh, so Babylon restores and frees
 * them.
 */
const MATRIX_KIND = 'mirroredMatrix';
const COLOR_KIND = 'mirroredColor';

/** Babylon's fill modes for triangles, strips and fans. Points and lines have no inside. */
const TRIANGLE_FILL_MODES = [0, 7, 8];

/** The opposite of each winding: WebGL's `CW` and `CCW`, and Babylon's two codes for WebGPU. */
const OPPOSITE_WINDING: Readonly<Record<number, number>> = { 2304: 2305, 2305: 2304, 1: 2, 2: 1 };

/**
 * Draws the mirrored instances of a mesh with their outside showing.
 *
 * A mirroring matrix reverses the winding of triangles, and a draw call has one winding for all of
 * its instances. So each draw call of the mesh becomes two, and the mirrored instances get the
 * opposite winding. Splitting the call, and not the mesh, serves every pass that the mesh is in,
 * such as shadows and glow, and leaves picking and occlusion as they are.
 *
 * WebGL cannot start a draw call at an instance other than 0, so these instances have GPU buffers
 * of their own.
 */
export class MirroredInstances {
  readonly #mesh: CrowdMesh;
  readonly #restoreDraw: () => void;
  readonly #matrices: GpuBuffer;
  readonly #colors: GpuBuffer | undefined;
  /** The vertex buffers that stand in for the mesh's instance attributes. */
  readonly #attributes: Record<string, unknown> = {};
  #count = 0;

  /** @param batch - The batch whose arrays set the size of the buffers. */
  constructor(mesh: CrowdMesh, { matrices, colors }: Batch) {
    this.#mesh = mesh;
    this.#matrices = addBuffer(mesh, MATRIX_KIND, matrices, 16);
    this.#colors = colors && addBuffer(mesh, COLOR_KIND, colors, 4);
    for (const kind of ['world', 'previousWorld']) {
      for (let row = 0; row < 4; row++) {
        this.#attributes[kind + row] = this.#matrices.createVertexBuffer(kind + row, row * 4, 4);
      }
    }
    if (colors) this.#attributes['instanceColor'] = mesh.getVertexBuffer(COLOR_KIND);

    this.#restoreDraw = intercept(
      mesh,
      '_renderWithThinInstances',
      (drawAll, subMesh, fillMode, effect, engine) => {
        if (!this.#count || !TRIANGLE_FILL_MODES.includes(fillMode)) {
          return drawAll(subMesh, fillMode, effect, engine);
        }
        this.#drawMirrored(subMesh, fillMode, effect, engine);
        const { thinInstanceCount, forcedInstanceCount } = mesh;
        if (thinInstanceCount === this.#count) return;
        mesh.forcedInstanceCount = thinInstanceCount - this.#count;
        try {
          drawAll(subMesh, fillMode, effect, engine);
        } finally {
          mesh.forcedInstanceCount = forcedInstanceCount;
        }
      },
    );
  }

  /** Uploads the mirrored instances, which are the batch's last. */
  show({ count, mirrored, matrices, colors }: Batch): void {
    this.#count = mirrored;
    if (!mirrored) return;
    const first = count - mirrored;
    this.#matrices.updateDirectly(matrices.subarray(first * 16), 0, mirrored);
    this.#colors?.updateDirectly(colors!.subarray(first * 4), 0, mirrored);
  }

  dispose(): void {
    this.#count = 0;
    this.#restoreDraw();
    for (const kind of [MATRIX_KIND, COLOR_KIND]) this.#mesh.thinInstanceSetBuffer?.(kind, null);
  }

  #drawMirrored(subMesh: unknown, fillMode: number, effect: unknown, engine: CrowdEngine): void {
    const mesh = this.#mesh;
    const { geometry } = mesh;
    if (!geometry) return;
    const state = engine.depthCullingState;
    const { frontFace } = state;
    // Outside its compatibility mode, WebGPU keeps one recorded call and one count for each mesh.
    // This call may neither use them nor leave its own behind.
    const context = engine._currentDrawContext ?? {};
    const { indirectDrawBuffer } = context;
    context.fastBundle = context.indirectDrawBuffer = undefined;
    state.frontFace = frontFace && OPPOSITE_WINDING[frontFace]!;
    try {
      const indices = mesh.isUnIndexed ? null : geometry.getIndexBuffer();
      engine.bindBuffers({ ...geometry.getVertexBuffers(), ...this.#attributes }, indices, effect);
      mesh._draw(subMesh, fillMode, this.#count);
      engine.unbindInstanceAttributes();
    } finally {
      state.frontFace = frontFace;
      context.fastBundle = undefined;
      context.indirectDrawBuffer = indirectDrawBuffer;
    }
  }
}

function addBuffer(mesh: CrowdMesh, kind: string, data: Float32Array, stride: number): GpuBuffer {
  mesh.thinInstanceSetBuffer?.(kind, data, stride, false);
  return mesh.getVertexBuffer(kind)!.getWrapperBuffer();
}
