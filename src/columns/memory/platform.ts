// prettier-ignore
const SIMD_PROBE = [
  0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0,          // (module
  1, 5, 1, 0x60, 0, 1, 0x7b,                   //   (type (func (result v128)))
  3, 2, 1, 0,                                  //   (func (type 0)
  10, 8, 1, 6, 0, 0x41, 0, 0xfd, 0x0f, 0x0b,   //     (i8x16.splat (i32.const 0))))
];

/**
 * Whether SIMD kernels can run here. The probe is compiled, because `WebAssembly.validate` ignores
 * a page's content security policy.
 */
export function canCompileSimd(): boolean {
  try {
    new WebAssembly.Module(new Uint8Array(SIMD_PROBE));
    return true;
  } catch {
    return false;
  }
}

/** Whether memory can be shared with workers: in Node, and in a cross-origin isolated page. */
export function canShareMemory(): boolean {
  return typeof SharedArrayBuffer === 'function' && globalThis.crossOriginIsolated !== false;
}
