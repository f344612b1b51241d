import kernel from './hash.kernel';
import { hashRun } from './hash-scalar';
import { kernelOn } from './kernel';
import type { TableNode } from './table';
import { partsOf } from './table-parts';

const PAGE = 2 ** 16;

/** Where a run from a plain heap is copied for the kernel. It fits the longest so far. */
let scratch: WebAssembly.Memory | undefined;

/**
 * An unsigned 32-bit hash of what `copyTable` copies, the same on every kind of heap. Replay files
 * store it, so it can never change.
 *
 * It starts as the count, and `hashRun` folds into it the ids, the free list included, and then the
 * raw bits of each column's live rows, in order of name.
 *
 * @param simd - Whether to use the kernel. Give `true` for the clone of a table whose heap does.
 */
export function hashTable(table: TableNode, simd: boolean = table.heap.simd): number {
  table.requireOwn('hashTable');
  const { count, heap } = table;
  const parts = partsOf(table);
  const fold = (hash: number, run: Uint8Array): number => {
    if (!simd) return hashRun(run, hash);
    const [memory, offset] = heap.memory ? [heap.memory, run.byteOffset] : [toScratch(run), 0];
    return kernelOn(memory, kernel).hashRun(offset, run.length, hash) >>> 0;
  };
  return parts.live(count).reduce(fold, fold(count, parts.ids));
}

function toScratch(run: Uint8Array): WebAssembly.Memory {
  // A larger one replaces it: growing would detach a buffer, which slows every typed array in V8.
  if (!scratch || scratch.buffer.byteLength < run.length) {
    const pages = Math.ceil(run.length / PAGE);
    scratch = new WebAssembly.Memory({ initial: pages, maximum: pages });
  }
  new Uint8Array(scratch.buffer).set(run);
  return scratch;
}
