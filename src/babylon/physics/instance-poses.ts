import { DYNAMIC, type HavokBody, type ThinMesh } from '../havok';

/** The numbers in one instance's matrix. */
const MATRIX_FLOATS = 16;

type Matrices = Float32Array;

interface Track {
  readonly mesh: ThinMesh;
  readonly from: Matrices;
  readonly to: Matrices;
  /**
   * The matrices that `applyBlend` wrote. A matrix that differs has been written by the user since.
   */
  readonly drawn: Matrices;
  /** The offset in the matrices of each instance that the latest tick moved. */
  readonly movingOffsets: number[];
  /** The offset of each instance that holds a blended matrix. */
  readonly blendedOffsets: number[];
  /** Whether the GPU's copy of the matrices is a blended one. */
  gpuBlended: boolean;
  /** Whether `from` was taken for the step that is under way. */
  stepping: boolean;
}

/** Blends the matrices of thin instances, as `PoseInterpolator` blends the poses of nodes. */
export class InstanceInterpolator {
  readonly #tracks = new Map<HavokBody, Track>();

  beginTick(): void {
    for (const track of this.#tracks.values()) {
      track.movingOffsets.length = 0;
      uploadTruePoses(track);
    }
  }

  beforeStep(body: HavokBody): void {
    const mesh = body.transformNode as unknown as ThinMesh;
    const length = body.numInstances * MATRIX_FLOATS;
    const matrices = matricesOf(mesh, length);
    if (!matrices) return;

    const known = this.#tracks.get(body);
    const track = known?.to.length === length ? known : createTrack(mesh, length);
    this.#tracks.set(body, track);
    // A kinematic instance that follows its matrix is blended to it. Any other instance starts from
    // its matrix.
    const followsMatrix =
      track === known && !body.disablePreStep && body.getMotionType() !== DYNAMIC;
    track.from.set(followsMatrix ? track.to : matrices.subarray(0, length));
    track.stepping = true;
  }

  afterStep(): void {
    for (const [body, track] of this.#tracks) {
      const { mesh, from, to, movingOffsets } = track;
      const matrices = matricesOf(mesh, to.length);
      if (!track.stepping || !matrices) {
        this.#tracks.delete(body);
        continue;
      }
      track.stepping = false;
      to.set(matrices.subarray(0, to.length));
      for (let at = 0; at < to.length; at += MATRIX_FLOATS)
        if (!sameMatrix(from, to, at)) movingOffsets.push(at);
    }
  }

  forget(body: HavokBody): void {
    const track = this.#tracks.get(body);
    if (!track) return;
    this.#tracks.delete(body);
    restoreMatrices(track);
    uploadTruePoses(track);
  }

  applyBlend(alpha: number): void {
    for (const track of this.#tracks.values()) {
      const { mesh, from, to, drawn, movingOffsets, blendedOffsets } = track;
      const matrices = matricesOf(mesh, 0);
      if (!matrices || movingOffsets.length === 0) continue;
      for (const at of movingOffsets) {
        // If other code has moved the instance since the step, it is drawn where it was put.
        if (!sameMatrix(matrices, to, at)) continue;
        blend(from, to, alpha, drawn, at);
        copyMatrix(drawn, matrices, at);
        blendedOffsets.push(at);
      }
      mesh.thinInstanceBufferUpdated('matrix');
      track.gpuBlended = true;
    }
  }

  restoreTruePoses(): void {
    for (const track of this.#tracks.values()) restoreMatrices(track);
  }
}

function createTrack(mesh: ThinMesh, length: number): Track {
  const create = (): Matrices => matricesOf(mesh, length)!.slice(0, length);
  return {
    mesh,
    from: create(),
    to: create(),
    drawn: create(),
    movingOffsets: [],
    blendedOffsets: [],
    gpuBlended: false,
    stepping: false,
  };
}

/** The mesh's own matrices, if it has at least that many numbers. */
function matricesOf(mesh: ThinMesh, length: number): Matrices | undefined {
  const { matrixData } = mesh._thinInstanceDataStorage;
  return matrixData && matrixData.length >= length ? matrixData : undefined;
}

function restoreMatrices({ mesh, to, drawn, blendedOffsets }: Track): void {
  const matrices = matricesOf(mesh, 0);
  for (const at of blendedOffsets)
    if (matrices && sameMatrix(matrices, drawn, at)) copyMatrix(to, matrices, at);
  blendedOffsets.length = 0;
}

/**
 * Uploads the true matrices to the GPU. The upload waits until no blend follows, which saves an
 * upload in every frame.
 */
function uploadTruePoses(track: Track): void {
  if (!track.gpuBlended) return;
  track.gpuBlended = false;
  if (!track.mesh.isDisposed()) track.mesh.thinInstanceBufferUpdated('matrix');
}

/** Blends one matrix. Havok's matrices have no scale, so the axes are made unit and square again. */
function blend(from: Matrices, to: Matrices, alpha: number, out: Matrices, at: number): void {
  for (let i = at; i < at + MATRIX_FLOATS; i++) out[i] = from[i]! + (to[i]! - from[i]!) * alpha;
  const x = at;
  const y = at + 4;
  const z = at + 8;
  if (!normalize(out, x)) return copyMatrix(to, out, at);
  cross(out, x, y, z);
  if (!normalize(out, z)) return copyMatrix(to, out, at);
  cross(out, z, x, y);
}

/** Makes an axis a unit vector. That fails half-way through a half turn, where it has no length. */
function normalize(m: Matrices, axis: number): boolean {
  const length = Math.sqrt(m[axis]! ** 2 + m[axis + 1]! ** 2 + m[axis + 2]! ** 2);
  for (let i = axis; i < axis + 3; i++) m[i] = m[i]! / length;
  return length > 0;
}

function cross(m: Matrices, a: number, b: number, out: number): void {
  m[out] = m[a + 1]! * m[b + 2]! - m[a + 2]! * m[b + 1]!;
  m[out + 1] = m[a + 2]! * m[b]! - m[a]! * m[b + 2]!;
  m[out + 2] = m[a]! * m[b + 1]! - m[a + 1]! * m[b]!;
}

function sameMatrix(a: Matrices, b: Matrices, at: number): boolean {
  for (let i = at; i < at + MATRIX_FLOATS; i++) if (a[i] !== b[i]) return false;
  return true;
}

function copyMatrix(source: Matrices, target: Matrices, at: number): void {
  for (let i = at; i < at + MATRIX_FLOATS; i++) target[i] = source[i]!;
}
