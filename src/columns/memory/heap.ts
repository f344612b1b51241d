import { fail, requireKnownOptions, requireOneOf, requirePositive } from '../../internal/validate';
import { ALIGNMENT_BYTES, Allocator, roundUp } from './allocator';
import { canCompileSimd, canShareMemory } from './platform';

/** The memory that tables live in. */
export interface Heap {
  /** The heap's size, in bytes. */
  readonly size: number;
  /** How many bytes are not allocated. */
  readonly free: number;
  /** Whether workers can share the heap. */
  readonly shared: boolean;
  /** Whether the heap's kernels run in WebAssembly SIMD rather than JavaScript. */
  readonly simd: boolean;
}

export interface HeapOptions {
  /**
   * The heap's size in megabytes, up to 2048; 64 by default. A heap cannot grow, since growing
   * would detach every column.
   */
  megabytes?: number;
  /** Whether workers can share the heap; by default, true wherever the platform allows it. */
  shared?: boolean;
  /** `false` forces the JavaScript kernels. Otherwise WebAssembly is used wherever it compiles. */
  simd?: boolean;
}

export const WASM_PAGE_BYTES = 2 ** 16;

const MEGABYTE_BYTES = 2 ** 20;

/** Keeps every offset a positive 32-bit integer. */
const MAX_MEGABYTES = 2048;

/**
 * Creates the memory for tables. One heap serves a whole game: tables take space from it and give
 * the space back. The heap itself is freed by garbage collection.
 *
 *     const heap = createHeap({ megabytes: 32 });
 */
export function createHeap(options: HeapOptions = {}): Heap {
  requireKnownOptions('createHeap', options, ['megabytes', 'shared', 'simd']);
  const { megabytes = 64, shared = canShareMemory(), simd = true } = options;
  requirePositive('createHeap', 'megabytes', megabytes);
  if (megabytes > MAX_MEGABYTES) {
    fail('createHeap', 'megabytes', `at most ${MAX_MEGABYTES}`, megabytes);
  }
  requireOneOf('createHeap', 'shared', shared, [true, false]);
  requireOneOf('createHeap', 'simd', simd, [true, false]);
  if (shared && !canShareMemory()) {
    throw new Error(
      'createHeap: shared is true, but this page is not cross-origin isolated. ' +
        'Serve it with COOP and COEP headers, or leave the option out',
    );
  }

  try {
    return new WasmHeap(
      roundUp(megabytes * MEGABYTE_BYTES, WASM_PAGE_BYTES),
      shared,
      simd && canCompileSimd(),
    );
  } catch (cause) {
    throw new RangeError(
      `createHeap: could not allocate ${megabytes} megabytes. Ask for fewer, or share one heap ` +
        'between tables: a platform allows only so many WebAssembly memories at once',
      { cause },
    );
  }
}

/** An allocated range of a heap, zeroed at first. A second `release` does nothing. */
export interface Block {
  readonly offset: number;
  readonly bytes: number;
  release(): void;
}

const heapBuffers = /* @__PURE__ */ new WeakSet<object>();

/** Whether `value` is the buffer of a heap that this thread made. */
export function isHeapBuffer(value: object): boolean {
  return heapBuffers.has(value);
}

/** The `Heap` implementation. Its buffer is a `WebAssembly.Memory` if the heap uses SIMD. */
export class WasmHeap implements Heap {
  readonly buffer: ArrayBufferLike;
  readonly memory: WebAssembly.Memory | undefined;
  readonly #allocator: Allocator;

  constructor(
    readonly size: number,
    readonly shared: boolean,
    readonly simd: boolean,
  ) {
    const pages = size / WASM_PAGE_BYTES;
    if (simd) this.memory = new WebAssembly.Memory({ initial: pages, maximum: pages, shared });
    this.buffer = this.memory?.buffer ?? new (shared ? SharedArrayBuffer : ArrayBuffer)(size);
    this.#allocator = new Allocator(size);
    heapBuffers.add(this.buffer);
  }

  get free(): number {
    return this.#allocator.free;
  }

  allocate(call: string, bytes: number): Block {
    const length = Math.max(roundUp(bytes, ALIGNMENT_BYTES), ALIGNMENT_BYTES);
    const offset = this.#allocator.allocate(length);
    if (offset === undefined) throw this.#outOfMemoryError(call, length);
    new Uint8Array(this.buffer, offset, length).fill(0);

    let released = false;
    const release = (): void => {
      if (!released) this.#allocator.release(offset, length);
      released = true;
    };
    return { offset, bytes, release };
  }

  #outOfMemoryError(call: string, length: number): RangeError {
    const { free, largestGap } = this.#allocator;
    const scattered = largestGap < free ? `, at most ${largestGap} in one piece` : '';
    return new RangeError(
      `${call}: needs ${length} bytes, but the heap has ${free} of ${this.size} free${scattered}. ` +
        'Dispose of a table, or give createHeap more megabytes',
    );
  }
}

export function requireHeap(call: string, heap: Heap): WasmHeap {
  return heap instanceof WasmHeap ? heap : fail(call, 'heap', 'a heap from createHeap', heap);
}
