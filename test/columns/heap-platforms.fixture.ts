import { createHeap, createTable } from 'tickstream/columns';

const heap = createHeap({ megabytes: 1 });
const table = createTable(heap, { capacity: 4, pose: true });
table.add({ x: 7 });
console.log(JSON.stringify({ wasm: heap.wasm, shared: heap.shared, x: table.columns.x[0] }));
