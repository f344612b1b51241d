import { map, Subject } from 'rxjs';
import type { Slot, TickPhase } from 'tickstream';
import { createHeap, createTable } from 'tickstream/columns';
import { actInOrder, workerTask } from 'tickstream/jobs';
import { describe, expect, it } from 'vitest';
import { onLoop } from '../../loop/loop-marbles';
import { record, startLoop } from '../../support/loops';
import { itKeepsTheOperatorRules } from '../../support/marbles';
import { createCells, createGate, usePools } from '../rig';

const { start, ready } = usePools();

describe('workerTask', () => {
  it('emits each tick, until it is unsubscribed', () => {
    onLoop('x---x---x---x', (loop, { expectObservable }) => {
      const task = workerTask(loop, {}, () => undefined).pipe(map(({ index }) => String(index)));
      expectObservable(task, '^--------!').toBe('----0---1');
    });
  });

  /** The order of one tick. Capitals are worker tasks, which start with < and are joined with >. */
  function orderOf(slots: Record<string, Slot<TickPhase>>) {
    const { loop, tick } = startLoop();
    const log: string[] = [];
    for (const [name, slot] of Object.entries(slots)) {
      const place = { name, ...slot };
      if (name === name.toLowerCase()) loop.ticks(place).subscribe(() => log.push(name));
      else {
        const task = workerTask(loop, place, () => void log.push(`<${name}`));
        task.subscribe(() => log.push(`${name}>`));
      }
    }
    tick();
    return log.join(' ');
  }

  it.each([
    [{ A: {}, b: {}, c: { after: 'A' }, d: {} }, '<A b A> c d'],
    [{ c: { after: ['A', 'B'] }, A: {}, B: {} }, '<A <B A> B> c'],
    [{ A: {}, b: {}, c: { phase: 'physics' } }, '<A b A> c'],
    [{ A: { before: 'c' }, b: {}, c: {} }, '<A b A> c'],
    [{ A: {}, b: { before: 'A' }, c: {} }, 'b <A c A>'],
    [{ B: { after: 'A' }, A: {}, c: {} }, '<A A> <B c B>'],
  ] as const)('orders %j as %s', (slots, expected) => {
    expect(orderOf(slots)).toBe(expected);
  });

  it('overlaps independent tasks on real workers, and joins them for what comes after', async () => {
    const { pool } = await ready({ size: 2 });
    const { loop, tick } = startLoop();
    const tasks = ['bodies', 'ai'].map((name) => {
      const [cells, gate] = [createCells(1), createGate()];
      const args = { by: 1, gate: gate.cells, fault: 'wait' } as const;
      const run = () => pool.schedule('stir', cells.table, args, { inline: 0 });
      workerTask(loop, { name }, run).subscribe();
      return { gate, visits: () => cells.read('visits')[0] };
    });
    const visits = () => tasks.map((task) => task.visits());
    const meanwhile = loop.ticks({}).pipe(
      map(() => {
        // Both are inside their jobs at once.
        for (const { gate } of tasks) gate.block();
        const seen = visits();
        for (const { gate } of tasks) gate.open();
        return seen;
      }),
    );
    const seen = [meanwhile, loop.ticks({ after: ['bodies', 'ai'] }).pipe(map(visits))].map(record);
    tick();
    expect(seen.map(({ values }) => values)).toEqual([[[0, 0]], [[1, 1]]]);
  });

  it('errors with its job, having joined the others, and the loop goes on', () => {
    const { pool } = start();
    const { loop, tick } = startLoop();
    const { table } = createCells(1000);
    const both = () => [pool.schedule('failAlways', table), pool.schedule('shift', table)];
    const [task, ticks] = [record(workerTask(loop, {}, both)), record(loop.tick$)];
    const wrong = record(workerTask(loop, {}, () => pool.run('echo', 1) as never));
    tick(2);
    expect(String(task.error)).toBe('RangeError: too hot');
    expect(String(wrong.error)).toContain('what start returns must be a handle from pool.schedule');
    expect(ticks.values).toHaveLength(2);
    table.add();
  });

  it.each([
    ['throws', () => JSON.parse('{') as never],
    ['returns something else too', () => 'ai' as never],
  ])('leaves no table locked if start schedules a job and then %s', (_, goWrong) => {
    const { pool } = start();
    const { loop, tick } = startLoop();
    const { table, read } = createCells(1000);
    const both = () => [pool.schedule('stir', table, { by: 1 }), goWrong()];
    const task = record(workerTask(loop, {}, both));
    tick();
    expect(task.error).toBeInstanceOf(Error);
    expect(read('visits')[999]).toBe(1);
    table.add();
  });

  it.each(['start', 'between'])('leaves no job running if its timeline ends in %s', (when) => {
    const { pool } = start();
    const { loop, tick } = startLoop();
    const { table, read } = createCells(1000);
    const task = workerTask(loop, {}, () => {
      if (when === 'start') loop.dispose();
      return pool.schedule('stir', table, { by: 1 });
    });
    const seen = record(task);
    loop.tick$.subscribe(() => loop.dispose());
    tick();
    expect([seen.values, seen.completed, read('visits')[999]]).toEqual([[], true, 1]);
    table.add();
  });
});

describe('agents', () => {
  it('think at once, each seeing the intents of the tick before', async () => {
    const { pool } = await ready();
    const { loop, tick } = startLoop();
    const { table, start } = createCells(1000);
    const acts: number[] = [];
    workerTask(loop, {}, () => pool.schedule('gossip', table, { gate: createGate().cells }))
      .pipe(actInOrder(table, (row) => acts.push(table.columns.value[row]!)))
      .subscribe();
    tick();
    expect(acts).toEqual(start.map((row) => ((row + 1) % 1000) + ((row + 999) % 1000)));
  });

  it('act once each, in order, while rows come and go', () => {
    const { table } = createCells(5);
    const ids = [0, 1, 2, 3, 4].map((row) => table.idAt(row));
    const [rounds, acts] = [new Subject<void>(), [] as number[]];
    const act = (row: number) => {
      acts.push(table.columns.value[row]!);
      if (acts.length === 2) for (const id of [ids[1], ids[2]]) table.remove(id!);
      if (acts.length === 3) table.add({ value: 9 });
      if (acts.at(-1) === 9) table.dispose();
    };
    const seen = record(rounds.pipe(actInOrder(table, act)));
    rounds.next();
    rounds.next();
    expect(acts).toEqual([0, 1, 3, 4, 0, 4, 3, 9]);
    expect([seen.values.length, seen.completed]).toEqual([1, true]);
  });

  describe('actInOrder', () => {
    const table = createTable(createHeap({ megabytes: 1 }), { capacity: 1 });
    const values = { a: 1, b: 2, c: 3 };
    itKeepsTheOperatorRules(() => actInOrder<number>(table, () => {}), values, values);
  });
});
