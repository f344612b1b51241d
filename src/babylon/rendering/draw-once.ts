import { fail } from '../../internal/validate';
import { type DisposableLike, isDisposable } from '../observables';

/** What we need of a `Mesh`, to draw copies of it. */
export interface DrawableLike extends DisposableLike {
  makeGeometryUnique(): unknown;
}

/** A Babylon `Matrix`, or its 16 numbers. */
export type MatrixLike =
  | { asArray(): ArrayLike<number> & { readonly length: 16 } }
  | ArrayLike<number>;

/** The command that `drawOnce` makes. It never changes, so it may be sent again and again. */
export interface Draw {
  readonly mesh: DrawableLike;
  readonly matrix: readonly number[];
}

export class DrawNode implements Draw {
  readonly mesh: DrawableLike;
  readonly #matrix: readonly number[];

  constructor(mesh: DrawableLike, matrix: readonly number[]) {
    this.mesh = mesh;
    this.#matrix = matrix;
  }

  get matrix(): readonly number[] {
    return this.#matrix;
  }
}

/**
 * A command for `drawCommands`: draw a copy of `mesh` at the world matrix `matrix`, for one frame.
 * The matrix is copied now, so one scratch matrix can serve every call. The mesh itself is not
 * touched: disable it if only its copies should show.
 *
 *     commands.next(drawOnce(marker, Matrix.Translation(x, y, z)));
 */
export function drawOnce(mesh: DrawableLike, matrix: MatrixLike): Draw {
  if (!isDisposable(mesh) || typeof mesh.makeGeometryUnique !== 'function') {
    fail('drawOnce', 'mesh', 'a Babylon mesh that is not an instance', mesh);
  }
  const numbers =
    typeof matrix === 'object' && matrix && 'asArray' in matrix ? matrix.asArray() : matrix;
  if (numbers?.length !== 16) fail('drawOnce', 'matrix', 'a Babylon matrix or 16 numbers', matrix);

  const copy: number[] = [];
  for (let i = 0; i < 16; i++) {
    if (!Number.isFinite(numbers[i]))
      fail('drawOnce', `matrix[${i}]`, 'a finite number', numbers[i]);
    copy.push(numbers[i]!);
  }
  return new DrawNode(mesh, copy);
}
