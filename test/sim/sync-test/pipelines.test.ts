import * as rx from 'rxjs';
import { slowMotion, tween } from 'tickstream';
import * as R from 'tickstream/rules';
import { defineSimulation, type Game, SyncError, syncTest, verifyReplay } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { requireSimulation } from '../../../src/sim/definition';
import { listSnapshotDifferences } from '../../../src/sim/runner/find-difference';
import { SimulationRunner } from '../../../src/sim/runner';
import { idle, input, jumping } from '../games';
import { busy, duel, startMatch } from '../saves/rig';

type Rules = (game: Game<{ last: unknown }, typeof idle>) => rx.Observable<unknown>;

const basics = { id: 'test', version: 1, hz: 100, seats: 1, input };
const withRules = (rules: Rules) =>
  defineSimulation({ ...basics, create: () => ({ last: null as unknown }), rules });
/** A game that keeps the stream's latest value in its state. */
const showing = (rules: Rules) =>
  withRules((game) => rules(game).pipe(R.tap((value) => (game.state.last = value))));
const counts = (game: Game) => game.ticks({ name: 'score' }).pipe(R.map((_, index) => index));

function faultOf(game: ReturnType<typeof withRules>, options = {}) {
  try {
    syncTest(game, { ticks: 60, ...options });
  } catch (error) {
    if (error instanceof SyncError) return error;
    throw error;
  }
  return expect.fail('the test passed');
}

describe('syncTest with pipelines', () => {
  it('passes sound rules, and ends with the checksum of their replay', () => {
    const { match, play } = startMatch(duel, { record: true });
    play(90, busy);
    const { checksum } = verifyReplay(duel, match.replay());
    expect(syncTest(duel, { inputs: match.replay() })).toEqual({
      ticks: 90,
      checksum,
      warnings: [],
    });
    expect(syncTest(duel, { ticks: 150 }).warnings).toEqual([]);
  });

  it("has no warning for the library's own effects and tweens", () => {
    const game = showing((game) => {
      const world = game.timeline('world');
      const warp$ = world.warp(slowMotion({ scale: 0.3, duration: 120, ease: 40 }));
      return R.merge(
        R.ignoreElements()(warp$),
        tween(world, { from: 0, to: 1, duration: 200, on: 'ticks' }),
      );
    });
    expect(syncTest(game, { ticks: 40 }).warnings).toEqual([]);
  });

  it.each<[string, rx.OperatorFunction<number, unknown>]>([
    ['scan', rx.scan((sum, count) => sum + count, 0)],
    ['take', rx.take(30)],
    ['skip', rx.skip(3)],
    ['pairwise', rx.pairwise()],
    ['bufferCount', rx.bufferCount(20)],
    ['map, with its index', rx.map((_, index) => index)],
  ])("finds RxJS's own %s, and names the import", (_, operator) => {
    for (const rollbackTicks of [1, 8]) {
      const { fault, message } = faultOf(
        showing((game) => counts(game).pipe(operator)),
        { rollbackTicks },
      );
      expect(fault).toBe('outside');
      expect(message).toMatch(/import from 'rxjs'.*from 'tickstream\/rules'/);
    }
  });

  it("refuses RxJS's own startWith, which would emit in each load", () => {
    const game = showing((game) => counts(game).pipe(rx.startWith(-1)));
    expect(() => syncTest(game)).toThrow(/startWith.*not from 'rxjs'/);
  });

  it('finds a Subject that holds a value, and refuses one that is subscribed', () => {
    const holding = showing((game) => {
      const total = new rx.BehaviorSubject(0);
      return counts(game).pipe(R.map(() => (total.next(total.value + 1), total.value)));
    });
    expect(faultOf(holding).message).toContain('in place of a Subject');
    expect(() => syncTest(showing(() => new rx.Subject()))).toThrow(/a Subject.*not from 'rxjs'/);
  });

  it('finds a variable in a scope, and one outside the rules', () => {
    const inScope = showing((game) => {
      let total = 0;
      return counts(game).pipe(R.map(() => ++total));
    });
    expect(faultOf(inScope)).toMatchObject({ fault: 'outside', path: 'state.last' });
    let total = 0;
    const outside = showing((game) => counts(game).pipe(R.map(() => ++total)));
    expect(faultOf(outside).message).toContain('closures and module variables');
  });

  it('names the operator and the system of a fault that has not reached the state', () => {
    const game = withRules((game) => {
      let total = 0;
      return counts(game).pipe(R.scan(() => ++total, 0));
    });
    expect(faultOf(game)).toMatchObject({
      path: 'scan in "score" of rules',
      message: expect.stringMatching(
        /scan in "score" of rules is \d+ in one run and \d+ in another/,
      ),
    });
  });

  it.each<[string, string, Rules]>([
    ['random', 'game.random', (game) => counts(game).pipe(R.map(() => Math.random()))],
    ['random', 'game.random', (game) => R.of(Math.random()).pipe(R.delay(50, game.scheduler))],
    [
      'random',
      'game.random',
      (game) => {
        const roll = Math.random() + Math.random();
        return counts(game).pipe(R.map(() => roll));
      },
    ],
    ['clock', 'game.time', (game) => counts(game).pipe(R.map(() => Date.now()))],
    ['clock', 'game.time', (game) => counts(game).pipe(rx.timestamp())],
  ])('finds a fault of the kind %s, and points to %s', (fault, advice, rules) => {
    expect(faultOf(showing(rules))).toMatchObject({
      fault,
      message: expect.stringContaining(advice),
    });
  });

  it('warns of inexact functions, in a pipeline after the step too', () => {
    const game = defineSimulation({
      ...basics,
      create: () => ({ x: 0 }),
      step: ({ x }) => ({ x: Math.cos(x) }),
      seatRules: (game) => game.tick$.pipe(R.tap(() => (game.state.x = Math.sin(game.state.x)))),
    });
    const { warnings } = syncTest(game, { ticks: 5, inputs: () => idle });
    expect(warnings.map(({ message }) => message.split(',')[0]!).sort()).toEqual([
      'a pipeline calls Math.sin',
      'step calls Math.cos',
    ]);
  });
});

describe('a difference between two snapshots', () => {
  /** Compares a run in which the player jumps in tick 2 with one in which they do not. */
  function differenceOf(
    onJump: (jump$: rx.Observable<unknown>, game: Game) => rx.Observable<unknown>,
  ) {
    const game = withRules((game) => {
      const tick$ = game.ticks({ name: 'player' });
      const jump$ = tick$.pipe(
        rx.withLatestFrom(game.input$(0)),
        rx.filter(([, { jump }]) => jump),
      );
      return onJump(jump$.pipe(rx.map(() => 7)), game);
    });
    const runner = new SimulationRunner('test', requireSimulation('test', game), 0);
    const start = runner.save();
    const [left, right] = [jumping, idle].map((second) => {
      runner.load(start);
      for (const each of [idle, second, idle]) runner.step([each]);
      return runner.save();
    });
    expect(listSnapshotDifferences(runner, left!, left!, 1)).toEqual([]);
    return listSnapshotDifferences(runner, left!, right!, 1)[0];
  }

  it("is named by the operator that keeps it, with the operator's values", () => {
    expect(differenceOf((jump$) => jump$.pipe(R.skip(5)))).toEqual({
      path: 'skip in "player" of rules',
      left: expect.any(Number),
      right: expect.any(Number),
    });
  });

  it('is named by an operator that has ended, or has a branch, on one side only', () => {
    expect(differenceOf((jump$) => R.merge(jump$.pipe(R.take(1)), R.NEVER))?.path).toMatch(
      /^(take|merge) in /,
    );
    expect(differenceOf((jump$) => jump$.pipe(R.mergeMap(() => R.NEVER)))?.path).toBe(
      'mergeMap in "player" of rules',
    );
  });

  it("is named by a timeline's name", () => {
    const difference = differenceOf((jump$, game) => {
      const world = game.timeline('world');
      return jump$.pipe(rx.tap(() => (world.scale = 0.5)));
    });
    expect(difference?.path).toBe('the timeline "world"');
  });
});
