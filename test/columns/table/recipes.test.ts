import { readFileSync } from 'node:fs';
import { compileFunction } from 'node:vm';
import * as bitecs from 'bitecs';
import * as koota from 'koota';
import { createHeap, createTable, stepTable, type PoseTable } from 'tickstream/columns';
import { describe, expect, it } from 'vitest';
import { startLoop } from '../../support/loops';

/** The function of that name in the manual, with bitECS's exports in scope. */
function recipe(name: string) {
  const page = readFileSync(new URL('../../../docs/columns.md', import.meta.url), 'utf8');
  const blocks = [...page.matchAll(/^```js\r?\n(.*?)^```/gms)].map((match) => match[1]);
  const code = blocks.join('').replace(/^import .*/gm, '');
  return compileFunction(`${code}; return ${name};`, [], { contextExtensions: [{ ...bitecs }] })();
}

function withBitecs(table: PoseTable) {
  const ecs = bitecs.createWorld();
  const Position = { x: [] as number[], y: [] as number[], z: [] as number[] };
  const spawn = (start: number) => {
    const entity = bitecs.addEntity(ecs);
    bitecs.addComponent(ecs, entity, Position);
    const move = (x: number) => (Position.x[entity] = x);
    [Position.x[entity], Position.y[entity], Position.z[entity]] = [start, 2, 3];
    return { move, destroy: () => bitecs.removeEntity(ecs, entity) };
  };
  return { spawn, feed: recipe('feedFromBitecs')(ecs, table, Position) };
}

function withKoota(table: PoseTable) {
  const ecs = koota.createWorld();
  const Position = koota.trait({ x: 0, y: 2, z: 3 });
  const spawn = (start: number) => {
    const entity = ecs.spawn(Position({ x: start }));
    return { move: (x: number) => entity.set(Position, { x }), destroy: () => entity.destroy() };
  };
  return { spawn, feed: recipe('feedFromKoota')(ecs, table, Position) };
}

describe.each([
  ['bitECS', withBitecs],
  ['koota', withKoota],
])("the manual's recipe for %s", (_, setUp) => {
  it('follows spawns, moves and deaths, and smears no new entity', () => {
    const table = createTable(createHeap({ megabytes: 1 }), { capacity: 4, pose: true });
    const { spawn, feed } = setUp(table);
    const { loop, tick } = startLoop();
    loop.tick$.pipe(stepTable(table, feed)).subscribe();
    const step = () => {
      tick();
      const { count, previous, columns } = table;
      return Array.from({ length: count }, (_, row) => `${previous.x[row]} → ${columns.x[row]}`);
    };

    const [first, second] = [spawn(10), spawn(20)];
    expect(step()).toEqual(['NaN → 10', 'NaN → 20']);
    expect([table.columns.y[1], table.columns.z[1]]).toEqual([2, 3]);
    second.move(21);
    first.destroy();
    spawn(99).destroy();
    spawn(30);
    expect(step()).toEqual(['20 → 21', 'NaN → 30']);
  });
});
