const MIN_SLICES = 8;
const MAX_SLICE_MS = 1000;

/**
 * The most milliseconds that one gap between two clock readings may count towards `timeout`.
 *
 * Clocks run on while a process is suspended: by sleep, Ctrl-Z, a debugger or a frozen tab. Its
 * workers are stopped too, so that time says nothing about them. No platform reports a suspension,
 * but it always shows as one long gap.
 */
export function maxSliceMs(timeout: number): number {
  return Math.min(Math.ceil(timeout / MIN_SLICES), MAX_SLICE_MS);
}
