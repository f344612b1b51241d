import { defer, map, NEVER, of, Subject, take, throwError } from 'rxjs';
import { createHeap } from 'tickstream/columns';
import {
  createRunner,
  formatReplay,
  parseReplay,
  simulate,
  type SimulateOptions,
  verifyReplay,
} from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { createFlock, idle, jumping, race, running } from '../games';

function startRace(options: Partial<SimulateOptions> = {}) {
  const rig = startLoop();
  const match = simulate(race, { loop: rig.loop, ...options });
  const input$ = new Subject<typeof idle>();
  const seen = record(input$.pipe(match.run));
  const places = () =>
    seen.values.map(({ previous, current }) => `${previous.places[0]}→${current.places[0]}`);
  return { ...rig, match, input$, seen, places, last: () => seen.values.at(-1)! };
}

describe('simulate', () => {
  it('steps once a tick with the latest input, and gives the same states as a runner', () => {
    const { tick, input$, seen, places, last } = startRace({ seed: 5 });
    tick();
    input$.next(running);
    tick(2);
    expect(places()).toEqual(['0→0', '0→1', '1→2']);
    expect(seen.pluck('tick')).toEqual([1, 2, 3]);

    const runner = createRunner(race, { seed: 5 });
    for (const inputs of [[], [running], [running]]) runner.step(inputs);
    expect(last().current).toEqual(runner.state);
  });

  it('uses input from the same tick, whichever was subscribed first', () => {
    const { loop, tick } = startLoop();
    const match = simulate(race, { loop });
    const seen = record(match.state$);
    loop.tick$
      .pipe(
        map(() => running),
        match.run,
      )
      .subscribe();
    tick();
    expect(seen.values[0]!.current.places).toEqual([1, 0]);
  });

  it('keeps a press for the next step, and uses it once', () => {
    const { loop, tick, input$, match } = startRace();
    const events = record(match.event$);
    loop.pause();
    input$.next(jumping);
    input$.next(idle);
    tick(3);
    loop.resume();
    tick();
    input$.next(jumping);
    tick(3);
    expect(events.values.map(({ status, tick, event }) => [status, tick, event.key])).toEqual([
      ['predicted', 1, 1],
      ['confirmed', 1, 1],
      ['predicted', 2, 2],
      ['confirmed', 2, 2],
    ]);
  });

  it('shares one run and one subscription to the input, and rests without subscribers', () => {
    const { loop, tick } = startLoop();
    const match = simulate(race, { loop });
    let subscriptions = 0;
    const states$ = defer(() => (subscriptions++, NEVER)).pipe(match.run);
    tick(5);
    const [first, second] = [record(states$), record(states$)];
    tick(2);
    expect(subscriptions).toBe(1);
    expect(first.values[1]).toBe(second.values[1]);
    first.stop();
    second.stop();
    tick(5);
    const later = record(states$);
    tick();
    expect(later.pluck('tick')).toEqual([3]);
  });

  it('seats a player from the first input to the last, and plays on', () => {
    const { tick, match, input$, seen } = startRace();
    input$.next(idle);
    tick();
    record(of(jumping).pipe(match.runAs(1)));
    tick(2);
    input$.complete();
    tick(2);
    expect(seen.values.map(({ current }) => current.seats)).toEqual([
      'joined,empty',
      'present,joined',
      'present,left',
      'left,empty',
      'empty,empty',
    ]);
    expect(seen.completed).toBe(false);
  });

  it('forgets the input of a pipeline that has gone', () => {
    const { tick, match, input$, seen } = startRace();
    input$.next(running);
    tick(2);
    input$.next({ run: true, jump: true });
    seen.stop();
    const later = record(NEVER.pipe(match.run));
    tick();
    expect(later.values[0]!.current).toMatchObject({
      places: [2, 0],
      jumps: 0,
      seats: 'left,empty',
    });
  });

  it.each([
    ['the state is refused', (state: object) => ({ seen: new Map(), ...state }), {}],
    ['entities throws', (state: object) => state, { entities: () => JSON.parse('{') }],
    ['save throws', (state: object) => state, { save: () => JSON.parse('{'), load: () => ({}) }],
  ])('frees what create made when %s', (_, change, hooks) => {
    const heap = createHeap({ megabytes: 1, simd: false });
    const flock = createFlock(heap);
    let disposals = 0;
    const game = {
      ...flock,
      create: () => change(flock.create(0)),
      dispose: () => disposals++,
      ...hooks,
    };
    expect(() => simulate(game as never, { loop: startLoop().loop })).toThrow(/state\.seen|JSON/);
    expect([disposals, heap.free === heap.size]).toEqual([1, !('save' in hooks)]);
  });

  it('has a replay that opens after the checksum has failed', () => {
    const { loop, tick } = startLoop();
    const game = {
      ...race,
      step: (state, _, { tick }) => ({ ...state, roll: tick < 60 ? 0 : NaN }),
    } as typeof race;
    const match = simulate(game, { loop, record: true });
    const seen = record(match.state$);
    tick(60);
    expect(String(seen.error)).toContain('state.roll is NaN');
    expect(parseReplay(game, formatReplay(match.replay())).ticks).toBe(59);
  });

  it('fails only the pipeline whose input is bad', () => {
    const { tick, match, seen } = startRace();
    const bad = record(of({ run: 1 } as never as typeof idle).pipe(match.runAs(1)));
    const failed = record(throwError(() => 'unplugged').pipe(match.runAs(1)));
    tick();
    expect(String(bad.error)).toContain('run: input.run must be true or false, got 1');
    expect(failed.error).toBe('unplugged');
    expect(seen.values[0]!.current.seats).toBe('empty,empty');
  });

  it('fails every stream when the rules throw, frees the state and leaves the loop running', () => {
    const { loop, tick } = startLoop();
    const heap = createHeap({ megabytes: 1, simd: false });
    const failure = new Error('rules');
    const match = simulate(
      {
        ...createFlock(heap),
        step() {
          throw failure;
        },
      },
      { loop },
    );
    const streams = [
      record(match.state$),
      record(match.event$),
      record(match.status$),
      record(match.stats$),
    ];
    const ticks = record(loop.tick$);
    tick(2);
    expect([...streams, record(NEVER.pipe(match.run))].map(({ error }) => error)).toEqual(
      Array(5).fill(failure),
    );
    expect([heap.free, ticks.values.length]).toEqual([heap.size, 2]);
  });

  it.each(['match', 'loop'] as const)('completes and lets go when the %s is disposed', (owner) => {
    const rig = startRace();
    rig[owner].dispose();
    rig.tick();
    expect([rig.seen.completed, rig.input$.observed, rig.seen.values]).toEqual([true, false, []]);
  });

  it('lends its tables, with the tick before in `previous` and in the previous poses', () => {
    const { loop, tick } = startLoop();
    const match = simulate(createFlock(), { loop, historyTicks: 0 });
    const seen = record(
      match.state$.pipe(
        map(({ previous, current: { birds } }) => [
          previous.birds.columns.x[0],
          birds.previous.x[0],
          birds.columns.x[0],
        ]),
      ),
    );
    tick(3);
    expect(seen.values).toEqual([
      [0, 0, 1],
      [1, 1, 2],
      [2, 2, 3],
    ]);
  });

  it("draws the game's entities on every frame", () => {
    const { clock, tick, match, input$ } = startRace();
    const drawn = record(match.entities$);
    input$.next(running);
    tick();
    clock.advance(2.5);
    expect(drawn.values.map(([first]) => first!.pose.position.x)).toEqual([0, 0.25]);
  });

  it('refuses a loop of another rate, and bad options', () => {
    const { loop, match } = startRace();
    expect(() => simulate(race, { loop: startLoop({ hz: 60 }).loop })).toThrow(
      "simulate: the loop's hz must be the game's, 100, got 60",
    );
    expect(() => simulate(race, { loop: loop.timeline('world') as never })).toThrow(
      'a loop from createLoop',
    );
    expect(() => simulate(race, { loop, historyTicks: -1 })).toThrow(
      'historyTicks must be a whole number',
    );
    expect(() => match.runAs(2)).toThrow('runAs: seat must be a whole number from 0 to 1, got 2');
    expect(() => match.replay()).toThrow('Give simulate record: true');
  });
});

describe('rewind', () => {
  it('goes back at once between ticks, and plays on with the same random numbers', () => {
    const { tick, match, input$, seen, places, last } = startRace();
    const statuses = record(match.status$);
    input$.next(running);
    tick(4);
    match.rewind(3);
    input$.next(idle);
    tick();
    expect(places().slice(3)).toEqual(['3→4', '1→1', '1→1']);
    expect(last().current.roll).toBe(seen.values[1]!.current.roll);
    expect(statuses.values).toEqual(['playing', 'rewinding', 'playing']);
  });

  it('plays backwards when called in every tick, and holds still at the start', () => {
    const { loop, tick, match, input$, places } = startRace();
    input$.next(running);
    tick(5);
    const rewinding = loop.tick$.subscribe(() => match.rewind(2));
    tick(4);
    rewinding.unsubscribe();
    tick();
    expect(places().slice(5)).toEqual(['5→3', '3→1', '1→0', '0→0', '0→1']);
  });

  it.each([
    [undefined, 120],
    [7, 7],
    [0, 0],
  ])('with a history of %s reaches back %i ticks', (historyTicks, reach) => {
    const { tick, match, last } = startRace({ historyTicks });
    const stats = record(match.stats$);
    tick(300);
    expect(stats.values.at(-1)).toEqual({ tick: 300, historyTicks: reach });
    match.rewind(1000);
    match.rewind(1000);
    expect(last().tick).toBe(300 - reach);
  });

  it('keeps a press for the step after it', () => {
    const { loop, tick, match, input$, last } = startRace();
    tick(5);
    loop.tick$.pipe(take(1)).subscribe(() => match.rewind());
    input$.next(jumping);
    tick(2);
    expect([last().tick, last().current.jumps]).toEqual([5, 1]);
  });

  it('does not wait for a game that is resting', () => {
    const { loop, tick, match, seen } = startRace({ record: true });
    tick(5);
    seen.stop();
    loop.tick$.pipe(take(2)).subscribe(() => match.rewind());
    tick(2);
    expect(match.replay().ticks).toBe(3);
  });

  it('waits until every subscriber has seen a state', () => {
    const { tick, match, seen } = startRace();
    tick(5);
    match.state$.subscribe(({ tick }) => tick === 3 && match.rewind());
    const later = record(match.state$);
    match.rewind(2);
    expect([seen.pluck('tick').slice(5), later.pluck('tick')]).toEqual([
      [3, 2],
      [3, 2],
    ]);
  });

  it('leaves what was rewound out of the replay', () => {
    const { tick, match, input$ } = startRace({ record: true });
    input$.next(running);
    tick(130);
    match.rewind(80);
    input$.next(jumping);
    tick(25);
    const result = verifyReplay(race, match.replay());
    const runner = createRunner(race);
    for (let i = 0; i < 75; i++) runner.step([i < 50 ? running : i === 50 ? jumping : idle]);
    expect(result).toMatchObject({ ticks: 75, checksum: runner.checksum() });
    expect(result.mismatch).toBeUndefined();
  });
});
