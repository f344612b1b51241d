// The fixed-size heap that tables live in, and the loading of the WebAssembly kernels that work on
// it. Start at heap.ts.

export { ALIGNMENT_BYTES, roundUp } from './allocator';
export {
  type Block,
  createHeap,
  type Heap,
  type HeapOptions,
  isHeapBuffer,
  requireHeap,
  WASM_PAGE_BYTES,
  WasmHeap,
} from './heap';
export { type Kernel, kernelOn } from './kernel';
export { canShareMemory } from './platform';
