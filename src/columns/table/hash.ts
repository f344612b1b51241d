import { kernelOn, WASM_PAGE_BYTES } from '../memory';
import { hashRun } from './hash-scalar';
import kernel from './hash.kernel';
import { liveBytes } from './live-rows';
import { allIdsOf, type ReadableTable } from './snapshot';

/**
 * A snapshot lies outside the heap, so its bytes are copied here for the kernel. The memory fits
 * the longest run so far.
 */
let scratch: WebAssembly.Memory | undefined;

/**
 * An unsigned 32-bit hash of a table's live rows and ids, the same on every kind of heap. Replay
 * files store the hash, so its value can never change.
 *
 * The hash starts as the count. `hashRun` folds in the ids, the free list included, and then the
 * raw bits of each column's live rows, in order of name.
 */
export function hashTable(table: ReadableTable): number {
  table.requireOwn('hashTable');
  const { count, heap } = table;
  const fold = (hash: number, run: Uint8Array): number => {
    if (!heap.memory) return hashRun(run, hash);
    const isInHeap = run.buffer === heap.buffer;
    const [memory, offset] = isInHeap ? [heap.memory, run.byteOffset] : [copyToScratch(run), 0];
    return kernelOn(memory, kernel).hashRun(offset, run.length, hash) >>> 0;
  };
  const { buffer, byteOffset, byteLength } = allIdsOf(table);
  return liveBytes(table).reduce(fold, fold(count, new Uint8Array(buffer, byteOffset, byteLength)));
}

function copyToScratch(run: Uint8Array): WebAssembly.Memory {
  // The memory is replaced and never grown. Growing would detach a buffer, which slows every typed
  // array in V8.
  if (!scratch || scratch.buffer.byteLength < run.length) {
    const pages = Math.ceil(run.length / WASM_PAGE_BYTES);
    scratch = new WebAssembly.Memory({ initial: pages, maximum: pages });
  }
  new Uint8Array(scratch.buffer).set(run);
  return scratch;
}
