import { createHeap, createTable } from 'tickstream/columns';
import { copyState } from 'tickstream/sim';
import { describe, expect, it, onTestFinished } from 'vitest';
import { listChanges, outline, type Row } from '../../../src/devtools/inspector/outline';

const lines = (rows: Row[]) =>
  rows.map(({ depth, label, text, isChanged }) =>
    `${' '.repeat(depth)}${isChanged ? '*' : ''}${label} ${text}`.trimEnd(),
  );

function tableOf(count: number) {
  const table = createTable(createHeap(), { capacity: count + 1, columns: { x: 'f32' } });
  onTestFinished(() => table.dispose());
  const ids = Array.from({ length: count }, (_, x) => table.add({ x }));
  return { table, ids };
}

describe("a state's outline", () => {
  it('shows what is open, and marks what has changed', () => {
    const state = { ship: { x: 1, y: 0.1 + 0.2 }, tags: ['a'] };
    const after = { ...state, ship: { ...state.ship, x: 2 } };
    expect(lines(outline({ after, before: { state } }, new Set(['["ship"]'])))).toEqual([
      '*ship {x: 2, y: 0.3}',
      ' *x 1 → 2',
      ' y 0.30000000000000004',
      'tags (1) ["a"]',
    ]);
    expect(lines(outline({ after: 7 }, new Set()))).toEqual(['state 7']);
  });

  it('has a large table in groups, and a bounded number of rows', () => {
    const after = { crowd: tableOf(10_000).table };
    const open = new Set<string>();
    const openAll = () => outline({ after }, open).forEach(({ id }) => open.add(id));
    openAll();
    expect(lines(outline({ after }, open))).toEqual([
      'crowd table of 10000 rows',
      ' 0–2499',
      ' 2500–4999',
      ' 5000–7499',
      ' 7500–9999',
    ]);
    for (let i = 0; i < 3; i++) openAll();
    expect(outline({ after }, open)).toHaveLength(501);
  });
});

describe("a tick's changes", () => {
  it('name added, removed and changed values', () => {
    const before = { list: [1, 2], gone: true, bytes: Uint8Array.of(1, 2), mode: { a: 1 } };
    const after = { list: [1], bytes: Uint8Array.of(1, 3), mode: null, fresh: 'x' };
    expect(lines(listChanges(before, after))).toEqual([
      'list[1] 2 → nothing',
      'bytes[1] 2 → 3',
      'mode {a: 1} → null',
      'fresh nothing → "x"',
      'gone true → nothing',
    ]);
    expect(
      listChanges(
        [],
        Array.from({ length: 1000 }, () => 1),
      ),
    ).toHaveLength(31);
  });

  it('round numbers only where the difference still shows', () => {
    expect(lines(listChanges([1 / 3, 0.3], [2 / 3, 0.1 + 0.2]))).toEqual([
      '[0] 0.3333 → 0.6667',
      '[1] 0.3 → 0.30000000000000004',
    ]);
  });

  it('follow the rows of a table by id, though a removal moves them', () => {
    const { table, ids } = tableOf(3);
    const before = copyState({ table });
    table.remove(ids[0]!);
    table.columns.x[table.rowOf(ids[1]!)] = 9;
    expect(lines(listChanges(before, { table }))).toEqual([
      `table[${ids[1]}].x 1 → 9`,
      `table[${ids[0]}] {x: 0} → nothing`,
    ]);
  });
});
