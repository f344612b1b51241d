import { firstValueFrom } from 'rxjs';
import { createPool } from 'tickstream/jobs';
import { describe, expect, it } from 'vitest';
import * as jobs from '../jobs.fixture';
import { createCells, createGate, usePools } from '../rig';

const { start, ready } = usePools();

describe.each([false, true])("an unshared heap's column in pool.run, inline: %s", (inline) => {
  const shared = false;

  it('is copied alone, as it was at the request, whether or not the job waits', async () => {
    const { pool } = await ready().then((started) => (inline ? start({ inline }) : started));
    const { value } = createCells(15, { shared }).table.columns;
    const answers = [1, 2].map(() => firstValueFrom(pool.run('inspect', value)));
    value[1] = 99;
    const expected = { bytes: 128, isShared: false, second: 1 };
    expect(await Promise.all(answers)).toEqual([expected, expected]);
  });

  it('is found wherever it is nested, and the arguments keep their shape', async () => {
    const { columns } = createCells(15, { shared }).table;
    const { value } = columns;
    class Squad {
      readonly [Symbol.toStringTag] = 'Squad';
      part = value.subarray(2, 4);
    }
    const args = {
      columns,
      list: [0, [value]],
      map: new Map([[value, new Set([new DataView(value.buffer, value.byteOffset, 8)])]]),
      squad: new Squad(),
      error: new RangeError('lost', { cause: value }),
      when: new Date(5),
      self: {},
    };
    args.self = args;

    const echo = (await firstValueFrom(start({ inline }).pool.run('echo', args))) as typeof args;
    const copy = echo.columns.value;
    const [view] = echo.map.get(copy)!;
    const views = [copy, echo.columns.visits, view!, echo.squad.part];
    expect(views.map(({ buffer }) => buffer.byteLength)).toEqual([128, 16, 8, 16]);
    expect([[...copy], [...echo.squad.part], echo.when]).toEqual([[...value], [2, 3], args.when]);
    expect((echo.list[1] as unknown[])[0]).toBe(copy);
    expect(echo.error).toBeInstanceOf(RangeError);
    expect(echo.error.cause).toBe(copy);
    expect(echo.self).toBe(echo);
    expect(args.columns.value).toBe(value);
  });

  it('keeps its heap when transfer names its buffer', async () => {
    const { table, read, start: before } = createCells(15, { shared });
    const { value } = table.columns;
    const job = start({ inline }).pool.run('inspect', value, { transfer: [value.buffer] });
    expect(await firstValueFrom(job)).toMatchObject({ bytes: 128 });
    expect(read()).toEqual(before);
  });

  it('is copied alone as a result', async () => {
    const { made } = await firstValueFrom(start({ inline }).pool.run('makeColumn', { shared }));
    expect([made[0]!.buffer.byteLength, made[0]![0]]).toEqual([128, 7]);
  });
});

it.each([false, true])("pool.run shares a shared heap's column, inline: %s", async (inline) => {
  const { value } = createCells(15, { shared: true }).table.columns;
  const echo = (await firstValueFrom(start({ inline }).pool.run('echo', value))) as Float64Array;
  echo[1] = 99;
  expect([echo.length, value[1]]).toEqual([16, 99]);
});

describe('a column in the arguments of pool.schedule', () => {
  it.each([
    ['is copied alone from an unshared heap', false, 128],
    ['is the same memory on a shared heap', true, 2 ** 20],
  ])('%s', async (_, shared, bytes) => {
    const others = [createCells(15, { shared }).table.columns.value];
    const { table, read } = createCells(999);
    const { pool } = await ready();
    pool.schedule('measure', table, { others, gate: createGate().cells }).complete();
    expect(read()[read('byWorker').indexOf(1)]).toBe(bytes);

    createPool(jobs, { inline: true }).schedule('measure', table, { others }).complete();
    expect(new Set(read())).toEqual(new Set([bytes]));
  });
});
