export { ALIGNMENT, roundUp } from './allocator';
export {
  type Block,
  createHeap,
  type Heap,
  HeapNode,
  type HeapOptions,
  isHeapBuffer,
  requireHeap,
} from './heap';
export { type Kernel, kernelOn } from './kernel';
export { canShareMemory } from './platform';
