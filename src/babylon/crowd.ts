import type { Subscription } from 'rxjs';
import type { RowId } from '../columns';
import { type Batch, type Batcher, createBatcher } from '../columns/batcher';
import type { TableNode } from '../columns/table';
import { CrowdLevel } from './crowd-level';
import type { CrowdPlan } from './crowd-options';
import type { CrowdFrame, PickLike } from './crowd-types';
import { lookAtCrowd } from './crowd-view';

/** A table on screen: its batcher, and the meshes that show the batches. */
export class Crowd {
  readonly #plan: CrowdPlan;
  readonly #levels: readonly (CrowdLevel | null)[];
  readonly #radius: number;
  readonly #planes = new Float32Array(6 * 4);
  #current: { table: TableNode; batcher: Batcher } | undefined;
  #batches: readonly Batch[] = [];

  /** @param owner - When it ends, the meshes and the heap get back what was taken. */
  constructor(plan: CrowdPlan, owner: Subscription) {
    this.#plan = plan;
    this.#levels = plan.meshes.map((mesh) => {
      const level = mesh && new CrowdLevel(mesh);
      owner.add(() => level?.dispose());
      return level;
    });
    this.#radius = Math.max(...this.#levels.map((level) => level?.radius ?? 0));
    owner.add(() => this.#release());
  }

  draw(table: TableNode, alpha: number): CrowdFrame {
    const { distances, hysteresis } = this.#plan;
    const batcher = this.#batcherOf(table);
    const { eye, planes } = lookAtCrowd(this.#plan, this.#planes);
    const radius = this.#radius;
    this.#batches = batcher.run({ alpha, planes, eye, radius, distances, hysteresis });

    const levels = this.#batches.map((batch, index) => {
      const level = this.#levels[index];
      level?.show(batch);
      return level ? batch.count : 0;
    });
    const drawn = levels.reduce((sum, count) => sum + count);
    return { drawn, levels, simd: batcher.simd, idOf: this.#idOf };
  }

  readonly #idOf = (pick: PickLike | null | undefined): RowId | undefined => {
    const table = this.#current?.table;
    if (!pick?.pickedMesh || !table || table.disposed) return undefined;
    const { pickedMesh, thinInstanceIndex: index } = pick;
    const batch = this.#batches[this.#plan.meshes.findIndex((mesh) => mesh === pickedMesh)];
    if (!batch || !(index >= 0 && index < batch.count)) return undefined;
    const id = batch.ids[index] as RowId;
    return table.has(id) ? id : undefined;
  };

  #batcherOf(table: TableNode): Batcher {
    if (this.#current?.table === table) return this.#current.batcher;
    this.#release();
    const { meshes, color, simd } = this.#plan;
    const batcher = createBatcher('drawCrowd', table, { levels: meshes.length, color, simd });
    this.#current = { table, batcher };
    return batcher;
  }

  #release(): void {
    this.#current?.batcher.dispose();
    this.#current = undefined;
    this.#batches = [];
  }
}
