import { type MonoTypeOperatorFunction, Observable } from 'rxjs';
import { subscribeFor } from '../../internal/emitter';
import { isBackgroundFrame } from '../../internal/util';
import { fail } from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import { onFrame } from '../../loop/operators';
import { type FramePhase, frameSlot, requireKnownSlot, type Slot } from '../../loop/schedule';
import { type DisposableLike, isDisposable } from '../observables';
import { type CopiedMesh, isMirroring, MeshCopies } from './mesh-copies';

/** Work for just before a render: a function to call, or a result of `drawOnce`. */
export type RenderCommand = (() => void) | Draw;

/**
 * Runs commands in order, just before the next render, and emits each command after it has run. All
 * of a frame's `drawOnce` commands for one mesh become one draw call.
 *
 *     commands             -a-b------c-|
 *     frames               -----1------2---3
 *     drawCommands(world)  -----(ab)---c---|
 *
 * After its source, the stream completes once the last copies have been drawn, and leaves nothing
 * in the scene.
 *
 * @param slot - Where in the frame the commands run; by default the slot 'draw-commands' in the
 * 'draw' phase, before 'render'.
 */
export function drawCommands<Command extends RenderCommand = RenderCommand>(
  time: TimeSource,
  slot: Slot<FramePhase> = {},
): MonoTypeOperatorFunction<Command> {
  const node = requireTimeSource('drawCommands', time);
  requireKnownSlot('drawCommands', slot);
  const { name = 'draw-commands', phase = 'draw', before = 'render' } = slot;
  const slotOptions = { ...slot, name, phase, before };
  const frames = node.frames(frameSlot('drawCommands', slotOptions));

  return (source) =>
    new Observable((subscriber) => {
      const batches = new CopyBatches();
      let sourceDone = false;
      const run = (command: Command): void => {
        if (command instanceof DrawCommand) {
          if (!isBackgroundFrame()) batches.add(command);
        } else if (typeof command === 'function') command();
        else fail('drawCommands', 'a command', 'a function or a result of drawOnce', command);
      };
      const completeIfDone = (): void => {
        if (sourceDone && !batches.busy) subscriber.complete();
      };

      subscribeFor(
        subscriber,
        source.pipe(onFrame(time, slotOptions)),
        (command) => {
          run(command);
          subscriber.next(command);
        },
        () => {
          sourceDone = true;
          completeIfDone();
        },
      );
      // This shares the commands' slot and subscribes later, so it runs after the frame's commands.
      subscribeFor(subscriber, frames, () => {
        batches.show();
        completeIfDone();
      });
      return () => batches.dispose();
    });
}

/** The copies of every mesh that has been drawn. */
class CopyBatches {
  /** Whether any copies are queued or on screen. */
  busy = false;
  readonly #plain = new Map<CopiedMesh, MeshCopies>();
  readonly #mirrored = new Map<CopiedMesh, MeshCopies>();

  add(draw: Draw): void {
    const mesh = draw.mesh as unknown as CopiedMesh;
    if (mesh.isDisposed()) return;
    const mirrored = isMirroring(draw.matrix);
    const byMesh = mirrored ? this.#mirrored : this.#plain;
    if (!byMesh.has(mesh)) byMesh.set(mesh, new MeshCopies(mesh, mirrored));
    byMesh.get(mesh)!.add(draw.matrix);
    this.busy = true;
  }

  show(): void {
    this.busy = false;
    for (const byMesh of [this.#plain, this.#mirrored]) {
      for (const [mesh, copies] of byMesh) {
        if (mesh.isDisposed()) {
          byMesh.delete(mesh);
          copies.dispose();
        } else if (copies.show()) this.busy = true;
      }
    }
  }

  dispose(): void {
    for (const copies of [...this.#plain.values(), ...this.#mirrored.values()]) copies.dispose();
  }
}

/** The part of a `Mesh` that `drawOnce` checks for. */
export interface DrawableLike extends DisposableLike {
  makeGeometryUnique(): unknown;
}

/** A Babylon `Matrix`, or its 16 numbers. */
export type MatrixLike =
  | { asArray(): ArrayLike<number> & { readonly length: 16 } }
  | ArrayLike<number>;

/** The command that `drawOnce` makes. A command is immutable, so it may be sent many times. */
export interface Draw {
  readonly mesh: DrawableLike;
  readonly matrix: readonly number[];
}

class DrawCommand implements Draw {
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
  return new DrawCommand(mesh, copy);
}
