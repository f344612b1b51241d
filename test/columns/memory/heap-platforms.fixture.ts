import { of } from 'rxjs';
import { composeMatrices, createHeap, createTable } from 'tickstream/columns';
import { createBatcher } from '../../../src/columns/instancing/batcher';

const heap = createHeap({ megabytes: 1 });
const table = createTable(heap, { capacity: 4, pose: true });
table.add({ x: 6 });
table.keepPoses();
table.columns.x[0] = 8;

const view = { eye: { x: 0, y: 0, z: 0 }, radius: 1, distances: [5], hysteresis: 0 };
const batcher = createBatcher('fixture', table, { levels: 2, color: false, simd: true });
const batched = batcher.run({ ...view, alpha: 0.5, planes: undefined })[1]!.matrices[12];

of({ alpha: 0.5 })
  .pipe(composeMatrices(table))
  .subscribe((matrices) => {
    console.log(JSON.stringify({ simd: heap.simd, shared: heap.shared, x: matrices[12], batched }));
  });
