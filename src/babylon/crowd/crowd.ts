import type { Subscriber } from 'rxjs';
import { type Batch, type Batcher, createBatcher, LastMove } from '../../columns/instancing';
import type { ColumnTable, RowId } from '../../columns/table';
import { type CrowdConfig, requireNoSnapshot } from './config';
import { CrowdLevel } from './level';
import { CrowdView } from './view';

/** The part of a `PickingInfo` that `CrowdFrame.idOf` reads. */
export interface PickLike {
  readonly pickedMesh: unknown;
  readonly thinInstanceIndex: number;
}

/** A report on one frame of a crowd. */
export interface CrowdFrame {
  /** The number of instances handed to Babylon. Occlusion may still skip a whole level. */
  readonly drawn: number;
  /** The number of instances in each level of detail. */
  readonly levels: readonly number[];
  /** Whether WebAssembly SIMD did the work. */
  readonly simd: boolean;
  /**
   * The id of the row that `scene.pick` has just hit, or `undefined` if it hit something else or
   * the row has been removed. Every frame's `idOf` answers for the latest frame.
   */
  readonly idOf: (pick: PickLike | null | undefined) => RowId | undefined;
}

interface BoundTable {
  readonly table: ColumnTable;
  readonly batcher: Batcher;
  readonly lastMove: LastMove;
}

/** A table on screen: its batcher, and the meshes that show the batches. */
export class Crowd {
  readonly #config: CrowdConfig;
  readonly #levels: readonly (CrowdLevel | null)[];
  readonly #radius: number;
  readonly #view: CrowdView;
  readonly #beforeRenderObserver: object;
  #current: BoundTable | undefined;
  #alpha = 1;
  #tick = -1;
  #batches: readonly Batch[] = [];

  /** @param owner - When this subscriber ends, the meshes are restored and the batcher is freed. */
  constructor(config: CrowdConfig, owner: Subscriber<unknown>) {
    this.#config = config;
    this.#view = new CrowdView(config);
    this.#levels = config.meshes.map((mesh) => {
      const level = mesh && new CrowdLevel(mesh);
      owner.add(() => level?.dispose());
      return level;
    });
    this.#radius = Math.max(...this.#levels.map((level) => level?.radius ?? 0));
    owner.add(() => this.#releaseTable());

    const { onBeforeRenderObservable } = config.scene;
    this.#beforeRenderObserver = onBeforeRenderObservable.add(() => {
      try {
        this.#recullIfStale();
      } catch (error) {
        owner.error(error);
      }
    });
    owner.add(() => onBeforeRenderObservable.remove(this.#beforeRenderObserver));
  }

  /** @param tick - The index of the latest tick. */
  draw(table: ColumnTable, alpha: number, tick: number): CrowdFrame {
    requireNoSnapshot(this.#config);
    const { batcher, lastMove } = this.#bindTable(table);
    this.#alpha = lastMove.alphaFor(alpha, tick !== this.#tick);
    this.#tick = tick;
    this.#cullAndUpload(batcher);
    // The game's own observers may move the camera too.
    this.#config.scene.onBeforeRenderObservable.makeObserverBottomPriority(
      this.#beforeRenderObserver,
    );

    const levels = this.#batches.map(({ count }, index) => (this.#levels[index] ? count : 0));
    const drawn = levels.reduce((sum, count) => sum + count);
    return { drawn, levels, simd: batcher.simd, idOf: this.#idOf };
  }

  #cullAndUpload(batcher: Batcher): void {
    const { distances, hysteresis } = this.#config;
    const { eye, planes } = this.#view.update();
    const [alpha, radius] = [this.#alpha, this.#radius];
    this.#batches = batcher.run({ alpha, planes, eye, radius, distances, hysteresis });
    this.#batches.forEach((batch, index) => this.#levels[index]?.show(batch));
  }

  /** Culls again inside `scene.render()`, if the camera has left the view that was culled for. */
  #recullIfStale(): void {
    const current = this.#current;
    if (current && !current.table.disposed && this.#view.isStale())
      this.#cullAndUpload(current.batcher);
  }

  readonly #idOf = (pick: PickLike | null | undefined): RowId | undefined => {
    const table = this.#current?.table;
    if (!pick?.pickedMesh || !table || table.disposed) return undefined;
    const { pickedMesh, thinInstanceIndex: index } = pick;
    const batch = this.#batches[this.#config.meshes.findIndex((mesh) => mesh === pickedMesh)];
    if (!batch || !(index >= 0 && index < batch.count)) return undefined;
    const id = batch.ids[index] as RowId;
    return table.has(id) ? id : undefined;
  };

  #bindTable(table: ColumnTable): BoundTable {
    if (this.#current?.table === table) return this.#current;
    this.#releaseTable();
    const { meshes, color, simd } = this.#config;
    const batcher = createBatcher('drawCrowd', table, { levels: meshes.length, color, simd });
    return (this.#current = { table, batcher, lastMove: new LastMove(table) });
  }

  #releaseTable(): void {
    this.#current?.batcher.dispose();
    this.#current = undefined;
    this.#batches = [];
  }
}
