import { viewColumns, type Layout } from '../../../src/columns/table/layout';
import { RowIds } from '../../../src/columns/table/row-ids';

/** Doubles `x` in each live row, knowing only what can be posted to a worker. */
export function double(buffer: SharedArrayBuffer, offset: number, layout: Layout) {
  const x = viewColumns(buffer, offset, layout.columns, layout.rows).x!;
  const { count } = new RowIds(buffer, offset, layout);
  for (let row = 0; row < count; row++) x[row]! *= 2;
}
