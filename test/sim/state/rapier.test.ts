import { BehaviorSubject } from 'rxjs';
import { createRunner, simulate, syncTest, verifyReplay } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { countingFrees, rapierGame } from './rapier-game';

const right = { push: { x: 1, y: 0 }, hop: false };

describe('a Rapier world behind the hooks', () => {
  it('passes the sync test, and has every world freed once', () => {
    const { game, frees } = countingFrees(rapierGame(4));
    const { warnings } = syncTest(game, { ticks: 60, rollbackTicks: 2 });
    // Rapier times its own step.
    expect(warnings).toMatchObject([{ name: 'performance.now', tick: 1 }]);
    expect(frees().length).toBeGreaterThan(60);
    expect(new Set(frees())).toEqual(new Set([1]));
  });

  it('fails it if the rules keep a count outside the world, and still has them freed', () => {
    const { game, frees } = countingFrees(rapierGame());
    let steps = 0;
    const step: typeof game.step = (yard, ...rest) => {
      yard.world.getRigidBody(yard.bodies[0]!).applyImpulse({ x: ++steps, y: 0, z: 0 }, true);
      return game.step(yard, ...rest);
    };
    expect(() => syncTest({ ...game, step })).toThrow(/at tick 1, state\.bytes.*save and load/);
    expect(new Set(frees())).toEqual(new Set([1]));
  });

  it('rewinds under simulate, and plays the same bits again', () => {
    const { game, frees } = countingFrees(rapierGame());
    const { loop, tick } = startLoop({ hz: 60 });
    const match = simulate(game, { loop, record: true });
    const seen = record(match.run(new BehaviorSubject(right)));
    const posesOf = (from: number) => seen.values.slice(from).map(({ current }) => current.poses);

    tick(60);
    const first = posesOf(20);
    const crate = (poses: (typeof first)[0]) => poses[2]!.position.x;
    expect(crate(first.at(-1)!)).toBeGreaterThan(crate(first[0]!) + 0.2);
    const { previous, current } = seen.values.at(-1)!;
    expect(previous.poses).toEqual(first.at(-2));
    expect(previous.poses).not.toEqual(current.poses);

    match.rewind(40);
    expect(seen.values.at(-1)).toMatchObject({ tick: 20 });
    expect(posesOf(60)).toEqual([posesOf(19)[0]]);
    tick(40);
    expect(posesOf(61)).toEqual(first);

    const replay = match.replay();
    expect(frees()).toEqual([1, 0]);
    loop.dispose();
    expect(frees()).toEqual([1, 1]);
    expect(verifyReplay(game, replay).mismatch).toBeUndefined();
  });

  it('loads one snapshot many times', () => {
    const { game, frees } = countingFrees(rapierGame());
    const runner = createRunner(game);
    const start = runner.save();
    const play = (input: typeof right) => {
      runner.load(start);
      for (let i = 0; i < 20; i++) runner.step([input]);
      return runner.checksum();
    };
    const pushed = play(right);
    expect(play({ ...right, hop: true })).not.toBe(pushed);
    expect(play(right)).toBe(pushed);
    runner.dispose();
    runner.dispose();
    expect(frees()).toEqual([1, 1, 1, 1]);
  });
});
