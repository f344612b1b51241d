import type { Observable, ObservedValueOf } from 'rxjs';
import { NEVER } from 'rxjs';
import { xxHash32 } from 'tickstream/math';
import { host, predict, rollback } from 'tickstream/net';
import { serveRooms } from 'tickstream/server';
import { createRunner, defineSimulation, type Entity, field, inputLayout } from 'tickstream/sim';
import { playReplay, simulate } from 'tickstream/sim';
import { describe, expect, expectTypeOf, it } from 'vitest';
import { record, startLoop } from '../../support/loops';

const basics = {
  id: 'typed',
  version: 1,
  hz: 100,
  seats: 2,
  input: inputLayout({ run: field.held() }),
};
const pose = { position: { x: 0, y: 0, z: 0 } };

describe('defineSimulation', () => {
  it("carries the type of an entity's data to every driver", () => {
    const game = defineSimulation({
      ...basics,
      create: () => 3,
      step: (health) => health,
      entities: (health) => [{ id: 'hero', pose, data: { health } }],
    });
    const { clock, loop } = startLoop({ hz: game.hz });
    const local = simulate(game, { loop, record: true });
    type Drawn = Observable<readonly Entity<{ health: number }>[]>;

    expectTypeOf(local.entities$).toEqualTypeOf<Drawn>();
    expectTypeOf(playReplay(game, local.replay(), { loop }).entities$).toEqualTypeOf<Drawn>();
    expectTypeOf(host(game, { loop }).entities$).toEqualTypeOf<Drawn>();
    expectTypeOf(predict(game, { loop, server: NEVER }).entities$).toEqualTypeOf<Drawn>();
    expectTypeOf(rollback(game, { loop, peers: { host: NEVER } }).entities$).toEqualTypeOf<Drawn>();
    type Served = Awaited<ReturnType<typeof serve>>['room$'];
    const serve = () => serveRooms(game, { port: 0 });
    expectTypeOf<ObservedValueOf<Served>['room']['entities$']>().toEqualTypeOf<Drawn>();

    const drawn = record(local.entities$);
    clock.advance(15);
    expect(drawn.values.at(-1)![0]!.data?.health).toBe(3);
    loop.dispose();
  });

  it('gives load and checksum the type that save returns', () => {
    const game = defineSimulation({
      ...basics,
      create: () => new Set<number>(),
      step: (seen, _, { tick }) => seen.add(tick),
      save: (seen) => ({ bytes: Uint8Array.from(seen) }),
      load(saved) {
        expectTypeOf(saved).toEqualTypeOf<{ bytes: Uint8Array<ArrayBuffer> }>();
        return new Set(saved.bytes);
      },
      checksum: ({ bytes }) => xxHash32(bytes),
    });
    const runner = createRunner(game);
    runner.step();
    const [snapshot, checksum] = [runner.save(), runner.checksum()];
    runner.step();
    runner.load(snapshot);
    expect([runner.state, runner.checksum()]).toEqual([new Set([1]), checksum]);
  });
});
