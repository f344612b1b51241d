import { map, of, Subject } from 'rxjs';
import { createHeap, createTable, stepTable } from 'tickstream/columns';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { itKeepsTheOperatorRules, marbles } from '../../support/marbles';

const heap = createHeap({ megabytes: 1 });
const create = () => createTable(heap, { capacity: 4, pose: true });

describe('stepTable', () => {
  const shared = create();
  itKeepsTheOperatorRules(
    () => stepTable(shared),
    { a: 1, b: 2, c: 3 },
    { a: shared, b: shared, c: shared },
  );

  it('keeps the poses, then steps, then emits', () =>
    marbles(({ cold, expectObservable }) => {
      const table = create();
      table.add();
      const result = cold('-a-b-|', { a: 10, b: 5 }).pipe(
        stepTable(table, ({ columns }, by) => (columns.x[0]! += by)),
        map(({ previous, columns }) => [previous.x[0], columns.x[0]]),
      );
      expectObservable(result).toBe('-a-b-|', { a: [0, 10], b: [10, 15] });
    }));

  it('leaves rows that the step adds or teleports unblended, for that tick alone', () => {
    const table = create();
    const id = table.add({ x: 1 });
    const seen = record(
      of(true, false).pipe(
        stepTable(table, (_, jump) => {
          if (!jump) return;
          table.teleport(id, { x: 100 });
          table.add({ x: 5 });
        }),
        map(({ previous }) => previous.x.subarray(0, 2).join()),
      ),
    );
    expect(seen.values).toEqual(['NaN,NaN', '100,5']);
  });

  it('errors with what the step throws', () =>
    marbles(({ cold, expectObservable }) => {
      const step = () => {
        throw new Error('broken');
      };
      const result = cold('-a-b').pipe(stepTable(create(), step));
      expectObservable(result).toBe('-#', {}, new Error('broken'));
    }));

  it('completes rather than step a disposed table', () => {
    const [table, ticks] = [create(), new Subject<void>()];
    const log: string[] = [];
    ticks
      .pipe(stepTable(table, () => log.push('step')))
      .subscribe({ complete: () => log.push('complete') });
    table.dispose();
    ticks.next();
    expect(log).toEqual(['complete']);
  });

  it('checks its arguments', () => {
    expect(() => stepTable({} as never)).toThrow('stepTable: table must be a table from');
    expect(() => stepTable(shared, 1 as never)).toThrow('stepTable: step must be a function');
  });
});

describe('several stepTables on one table', () => {
  it.each(['in one pipe', 'in two slots'])('keep the poses once a tick, %s', (how) => {
    const { loop, tick } = startLoop();
    const table = createTable(createHeap({ megabytes: 1 }), { capacity: 1, pose: true });
    table.add();
    const moveBy = (dx: number) => stepTable(table, ({ columns }) => (columns.x[0]! += dx));
    if (how === 'in one pipe') loop.tick$.pipe(moveBy(10), moveBy(1)).subscribe();
    else {
      loop.ticks({ phase: 'logic' }).pipe(moveBy(10)).subscribe();
      loop.ticks({ phase: 'physics' }).pipe(moveBy(1)).subscribe();
    }
    tick(3);
    expect([table.previous.x[0], table.columns.x[0]]).toEqual([22, 33]);
  });

  it('keep the poses each time that one of them gets the same value again', () => {
    const table = createTable(createHeap({ megabytes: 1 }), { capacity: 1, pose: true });
    table.add();
    of(table, table, table)
      .pipe(stepTable(table, ({ columns }) => columns.x[0]!++))
      .subscribe();
    expect([table.previous.x[0], table.columns.x[0]]).toEqual([2, 3]);
  });
});
