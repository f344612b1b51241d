import { columnBytes, type ColumnLocation, type ColumnTable } from '../../columns/table';
import type { Backs } from '../protocol';

/** Takes room in the table's heap for a second copy of the named columns. */
export function takeBackBuffers(
  call: string,
  { heap, layout }: ColumnTable,
  names: readonly string[],
): { readonly backs: Backs; release(this: void): void } {
  if (!names.length) return { backs: {}, release() {} };
  const typeOf = (name: string): ColumnLocation['type'] => layout.columns[name]!.type;
  const bytesOf = (name: string): number => columnBytes(typeOf(name), layout.rows);

  const block = heap.allocate(
    call,
    names.reduce((sum, name) => sum + bytesOf(name), 0),
  );
  const backs: Record<string, ColumnLocation> = {};
  let { offset } = block;
  for (const name of names) {
    backs[name] = { type: typeOf(name), offset };
    offset += bytesOf(name);
  }
  return { backs, release: () => block.release() };
}
