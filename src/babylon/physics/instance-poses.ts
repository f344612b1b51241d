import { DYNAMIC, type HavokBody, type ThinMesh } from '../havok';

/** The numbers in one instance's matrix. */
const STRIDE = 16;

type Matrices = Float32Array;

interface Track {
  readonly mesh: ThinMesh;
  readonly from: Matrices;
  readonly to: Matrices;
  /** What `show` wrote, by which `hide` tells it from what users have written since. */
  readonly drawn: Matrices;
  /** Where each instance that the latest tick moved begins in the matrices. */
  readonly moving: number[];
  /** Where each instance that holds a blended matrix begins. */
  readonly shown: number[];
  /** Whether the GPU's copy of the matrices is a blended one. */
  gpuBlended: boolean;
  /** Whether `from` was taken for the step that is under way. */
  stepping: boolean;
}

/** What `Poses` does for nodes, for the matrices of thin instances. */
export class InstancePoses {
  readonly #tracks = new Map<HavokBody, Track>();

  settle(): void {
    for (const track of this.#tracks.values()) {
      track.moving.length = 0;
      uploadTruePoses(track);
    }
  }

  beforeStep(body: HavokBody): void {
    const mesh = body.transformNode as unknown as ThinMesh;
    const length = body.numInstances * STRIDE;
    const matrices = matricesOf(mesh, length);
    if (!matrices) return;

    const known = this.#tracks.get(body);
    const track = known?.to.length === length ? known : createTrack(mesh, length);
    this.#tracks.set(body, track);
    // A kinematic instance that follows its matrix is blended to it. Any other starts from there.
    const followsMatrix =
      track === known && !body.disablePreStep && body.getMotionType() !== DYNAMIC;
    track.from.set(followsMatrix ? track.to : matrices.subarray(0, length));
    track.stepping = true;
  }

  afterStep(): void {
    for (const [body, track] of this.#tracks) {
      const { mesh, from, to, moving } = track;
      const matrices = matricesOf(mesh, to.length);
      if (!track.stepping || !matrices) {
        this.#tracks.delete(body);
        continue;
      }
      track.stepping = false;
      to.set(matrices.subarray(0, to.length));
      for (let at = 0; at < to.length; at += STRIDE) if (!same(from, to, at)) moving.push(at);
    }
  }

  forget(body: HavokBody): void {
    const track = this.#tracks.get(body);
    if (!track) return;
    this.#tracks.delete(body);
    reveal(track);
    uploadTruePoses(track);
  }

  show(alpha: number): void {
    for (const track of this.#tracks.values()) {
      const { mesh, from, to, drawn, moving, shown } = track;
      const matrices = matricesOf(mesh, 0);
      if (!matrices || moving.length === 0) continue;
      for (const at of moving) {
        // Somebody else has placed the instance since the step, and it is drawn where they put it.
        if (!same(matrices, to, at)) continue;
        blend(from, to, alpha, drawn, at);
        copy(drawn, matrices, at);
        shown.push(at);
      }
      mesh.thinInstanceBufferUpdated('matrix');
      track.gpuBlended = true;
    }
  }

  hide(): void {
    for (const track of this.#tracks.values()) reveal(track);
  }
}

function createTrack(mesh: ThinMesh, length: number): Track {
  const create = (): Matrices => matricesOf(mesh, length)!.slice(0, length);
  return {
    mesh,
    from: create(),
    to: create(),
    drawn: create(),
    moving: [],
    shown: [],
    gpuBlended: false,
    stepping: false,
  };
}

/** The mesh's own matrices, if it has at least that many numbers. */
function matricesOf(mesh: ThinMesh, length: number): Matrices | undefined {
  const { matrixData } = mesh._thinInstanceDataStorage;
  return matrixData && matrixData.length >= length ? matrixData : undefined;
}

function reveal({ mesh, to, drawn, shown }: Track): void {
  const matrices = matricesOf(mesh, 0);
  for (const at of shown) if (matrices && same(matrices, drawn, at)) copy(to, matrices, at);
  shown.length = 0;
}

/** This is left until no blend follows, which saves an upload in every frame. */
function uploadTruePoses(track: Track): void {
  if (!track.gpuBlended) return;
  track.gpuBlended = false;
  if (!track.mesh.isDisposed()) track.mesh.thinInstanceBufferUpdated('matrix');
}

/** Blends one matrix. Havok's matrices have no scale, so the axes are made unit and square again. */
function blend(from: Matrices, to: Matrices, alpha: number, out: Matrices, at: number): void {
  for (let i = at; i < at + STRIDE; i++) out[i] = from[i]! + (to[i]! - from[i]!) * alpha;
  const x = at;
  const y = at + 4;
  const z = at + 8;
  if (!normalize(out, x)) return copy(to, out, at);
  cross(out, x, y, z);
  if (!normalize(out, z)) return copy(to, out, at);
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

function same(a: Matrices, b: Matrices, at: number): boolean {
  for (let i = at; i < at + STRIDE; i++) if (a[i] !== b[i]) return false;
  return true;
}

function copy(source: Matrices, target: Matrices, at: number): void {
  for (let i = at; i < at + STRIDE; i++) target[i] = source[i]!;
}
