import { defer, firstValueFrom } from 'rxjs';
import { describe, expect, it } from 'vitest';
import { isCollected } from '../../support/loops';
import { createCells, createGate, usePools } from '../rig';

const { ready } = usePools();

/** Asks seldom and not for long: a busy or long idle worker would collect by itself. */
const soon = <T>(read: () => T) => expect.poll(read, { interval: 200 });

describe.each([true, false])('a worker lets go of a heap (simd: %s)', (simd) => {
  async function start() {
    const { pool, workers } = await ready();
    const held = () => firstValueFrom(pool.run('countHeldHeaps'));
    const show = ({ table }: ReturnType<typeof createCells>, others: Float64Array[] = []) =>
      pool.schedule('noteHeaps', table, { others, gate: createGate().cells }).complete();
    return { pool, workers, held, show };
  }

  it('once its last table is disposed, and stays the same worker', async () => {
    const { workers, held, show } = await start();
    const [level, kept] = [createCells(999, { simd }), createCells(999, { simd })];
    show(level);
    show(kept);
    expect(await held()).toBe(2);
    level.table.dispose();
    await soon(held).toBe(1);
    show(kept);
    expect([await held(), workers.started]).toEqual([1, 1]);
  });

  it('that it saw only in the arguments of run', async () => {
    const { pool, held } = await start();
    const show = () => pool.run('noteColumn', createCells(1, { simd }).table.columns.value);
    await firstValueFrom(defer(show));
    await soon(() => (globalThis.gc!(), held())).toBe(0);
  });

  it('that is dropped without dispose, or that it saw only through an argument', async () => {
    const { held, show } = await start();
    const kept = createCells(999, { simd });
    const playLevel = () => {
      const [dropped, other] = [createCells(999, { simd }), createCells(1, { simd })];
      show(dropped);
      show(kept, [other.table.columns.value]);
      return new WeakRef(dropped.table);
    };
    const table = playLevel();
    expect(await held()).toBe(3);
    expect(await isCollected(table)).toBe(true);
    await soon(held).toBe(1);
    show(kept);
  });
});
