import { composeFour } from './compose';
import { mixRotations, SCRATCH_ROWS, scratchOf, weighRotations } from './rotation';

/**
 * Writes a matrix for each row. Rows are processed in fours, so up to three extra matrices are
 * written.
 */
export function composeRows(blend: usize, count: usize, matrices: usize): void {
  for (let start: usize = 0; start < count; start += SCRATCH_ROWS) {
    const end = min(start + SCRATCH_ROWS, count);
    for (let row = start; row < end; row += 4) weighRotations(blend, row, scratchOf(blend, row));
    for (let row = start; row < end; row += 4) mixRotations(blend, row, scratchOf(blend, row));
    for (let row = start; row < end; row += 4) {
      const at = matrices + row * 64;
      composeFour(blend, row, scratchOf(blend, row), at, at + 64, at + 128, at + 192);
    }
  }
}
