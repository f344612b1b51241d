/**
 * A WebAssembly module as the build inlines it: in base64, once for each kind of memory. A kernel
 * has no static data and no allocator, so any number of instances can work on one heap.
 */
export interface Kernel<Exports> {
  readonly shared: string;
  readonly unshared: string;
  /** Carries the type of the exports. Never present at run time. */
  readonly exports?: Exports;
}

const instances = new WeakMap<WebAssembly.Memory, Map<Kernel<unknown>, unknown>>();

/**
 * Returns the kernel's functions, bound to `memory`. A kernel is instantiated once per memory and
 * thread.
 */
export function kernelOn<Exports>(memory: WebAssembly.Memory, kernel: Kernel<Exports>): Exports {
  let kernels = instances.get(memory);
  if (!kernels) instances.set(memory, (kernels = new Map()));
  if (!kernels.has(kernel)) {
    // `SharedArrayBuffer` is not even defined on a page that is not isolated.
    const isShared = Object.prototype.toString.call(memory.buffer) === '[object SharedArrayBuffer]';
    const text = atob(isShared ? kernel.shared : kernel.unshared);
    const module = new WebAssembly.Module(Uint8Array.from(text, (byte) => byte.charCodeAt(0)));
    kernels.set(kernel, new WebAssembly.Instance(module, { env: { memory } }).exports);
  }
  return kernels.get(kernel) as Exports;
}
