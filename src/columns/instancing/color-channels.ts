import { fail } from '../../internal/validate';
import type { ColumnTable } from '../table';

/** The column of red, green, blue or alpha. */
export type ColorChannel = Float32Array | Uint8Array;

/**
 * Checks the `color` option, and returns the three or four columns that it names, or none for
 * `false`.
 */
export function readColorChannels(
  call: string,
  { columns }: ColumnTable,
  color: boolean | readonly string[],
): ColorChannel[] {
  if (color === false) return [];
  const names = color === true ? ['r', 'g', 'b', ...('a' in columns ? ['a'] : [])] : color;
  if (!Array.isArray(names) || names.length < 3 || names.length > 4) {
    fail(call, 'color', 'true, false, or the names of three or four columns', color);
  }
  return names.map((name: string) => {
    const column = columns[name];
    if (column instanceof Float32Array || column instanceof Uint8Array) return column;
    throw new TypeError(
      `${call}: color needs a column "${name}" of type f32 or u8. Add it to the table's columns`,
    );
  });
}
