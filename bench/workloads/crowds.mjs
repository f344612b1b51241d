import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import { Subject } from 'rxjs';
import { composeMatrices, createHeap, createTable } from 'tickstream/columns';
import { randomIntegers } from './random.mjs';

// Each side blends the same moves, and is a function that draws a frame and returns its matrices.

const ALPHA = 0.3;

/** For each instance, a pose and the next: it moves, grows and turns by up to a fifth of a radian. */
export function createMoves(count) {
  const numbers = randomIntegers(count * 9, 2001);
  let next = 0;
  const random = () => numbers[next++] / 1000 - 1;
  return Array.from({ length: count }, () => {
    const position = new Vector3(random() * 100, random() * 100, random() * 100);
    const rotation = Quaternion.FromEulerAngles(random() * 3, random() * 3, random() * 3);
    const scaling = new Vector3(1, 1.5 + random(), 1);
    const to = {
      position: position.add(new Vector3(random(), 0.1, 0.2)),
      rotation: rotation.multiply(Quaternion.FromEulerAngles(0, random() / 5, 0)),
      scaling: scaling.scale(1.01),
    };
    return { from: { position, rotation, scaling }, to };
  });
}

export function thinInstances(moves) {
  Logger.LogLevels = Logger.ErrorLogLevel;
  const mesh = CreateBox('box', {}, new Scene(new NullEngine()));
  const matrices = new Float32Array(moves.length * 16);
  mesh.thinInstanceSetBuffer('matrix', matrices, 16, false);
  const position = new Vector3();
  const rotation = new Quaternion();
  const scaling = new Vector3();
  const matrix = new Matrix();
  return () => {
    for (let index = 0; index < moves.length; index++) {
      const { from, to } = moves[index];
      Vector3.LerpToRef(from.position, to.position, ALPHA, position);
      Quaternion.SlerpToRef(from.rotation, to.rotation, ALPHA, rotation);
      Vector3.LerpToRef(from.scaling, to.scaling, ALPHA, scaling);
      Matrix.ComposeToRef(scaling, rotation, position, matrix);
      mesh.thinInstanceSetMatrixAt(index, matrix, false);
    }
    return matrices;
  };
}

export function columns(moves, { simd }) {
  const heap = createHeap({ megabytes: 1 + moves.length / 6000, simd });
  if (heap.simd !== simd) throw new Error('WebAssembly SIMD does not compile here');
  const table = createTable(heap, { capacity: moves.length, pose: true });
  for (const { from } of moves) table.add(rowOf(from));
  table.keepPoses();
  for (const [row, { to }] of moves.entries()) {
    for (const [name, value] of Object.entries(rowOf(to))) table.columns[name][row] = value;
  }

  const frames = new Subject();
  let matrices;
  frames.pipe(composeMatrices(table)).subscribe((result) => (matrices = result));
  return () => {
    frames.next({ alpha: ALPHA });
    return matrices;
  };
}

export function memcpy(source) {
  const matrices = new Float32Array(source.length);
  return () => {
    matrices.set(source);
    return matrices;
  };
}

function rowOf({ position: { x, y, z }, rotation: q, scaling: s }) {
  return { x, y, z, qx: q.x, qy: q.y, qz: q.z, qw: q.w, sx: s.x, sy: s.y, sz: s.z };
}
