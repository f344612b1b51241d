import kernel from './hash.kernel';
import { hashRun } from './hash-scalar';
import { kernelOn } from './kernel';
import type { TableNode } from './table';
import { partsOf } from './table-parts';

/**
 * An unsigned 32-bit hash of what `copyTable` copies, the same on every kind of heap. Replay files
 * store it, so it can never change.
 *
 * It starts as the count, and `hashRun` folds into it the ids, the free list included, and then the
 * raw bits of each column's live rows, in order of name.
 */
export function hashTable(table: TableNode): number {
  table.requireOwn('hashTable');
  const { count, heap } = table;
  const parts = partsOf(table);
  const simd = heap.memory && kernelOn(heap.memory, kernel);
  const fold = (hash: number, run: Uint8Array): number =>
    simd ? simd.hashRun(run.byteOffset, run.length, hash) >>> 0 : hashRun(run, hash);
  return parts.live(count).reduce(fold, fold(count, parts.ids));
}
