/**
 * Follows the shared memory that is made from now on, which `process.memoryUsage` leaves out, and
 * gives a way to count the bytes that have not been collected.
 */
export function watchSharedMemory() {
  const made = new Set();
  const bufferOf = (memory) => memory.buffer ?? memory;
  const watch = (Class) =>
    new Proxy(Class, {
      construct(...args) {
        const memory = Reflect.construct(...args);
        if (bufferOf(memory) instanceof SharedArrayBuffer) made.add(new WeakRef(memory));
        return memory;
      },
    });
  globalThis.SharedArrayBuffer = watch(SharedArrayBuffer);
  WebAssembly.Memory = watch(WebAssembly.Memory);

  return () => {
    let bytes = 0;
    for (const reference of made) {
      const memory = reference.deref();
      if (memory) bytes += bufferOf(memory).byteLength;
      else made.delete(reference);
    }
    return bytes;
  };
}
