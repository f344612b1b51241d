import { composeFour } from './compose';

/**
 * Writes a matrix for each row. Rows are processed in fours, so up to three extra matrices are
 * written.
 */
export function composeRows(blend: usize, count: usize, matrices: usize): void {
  for (let row: usize = 0; row < count; row += 4) {
    const at = matrices + row * 64;
    composeFour(blend, row, at, at + 64, at + 128, at + 192);
  }
}
