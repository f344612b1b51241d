import * as rxjs from 'rxjs';
import {
  catchError,
  concat,
  defer,
  EMPTY,
  exhaustMap,
  finalize,
  first,
  merge,
  type Observable,
  of,
  race,
  repeat,
  retry,
  Subject,
  takeUntil,
} from 'rxjs';
import { script, type ScriptSteps } from 'tickstream';
import { listSlots } from 'tickstream/devtools';
import * as rules from 'tickstream/rules';
import { describe, expect, it, vi } from 'vitest';
import { isCollected, record, startLoop } from '../../support/loops';

const longSteps: Record<string, (steps: ScriptSteps) => Observable<unknown>> = {
  wait: ({ wait }) => wait(100),
  until: ({ until }) => until(() => false),
  tween: ({ tween }) => tween({ from: 0, to: 1, duration: 100 }, () => {}),
  race: ({ wait }) => race(wait(100), wait(200)),
  repeat: ({ wait }) => wait(7).pipe(repeat()),
};

describe('disposal', () => {
  it.each(Object.keys(longSteps))(
    'cancels a script in a %s, inside an outer concat too',
    (kind) => {
      const { loop, tick } = startLoop();
      const level = loop.timeline('level');
      const log: string[] = [];
      const cutscene = script(level.timeline('actors'), {}, (steps) =>
        concat(
          longSteps[kind]!(steps).pipe(finalize(() => log.push('step finalized'))),
          steps.act(() => log.push('next step')),
        ),
      ).pipe(finalize(() => log.push('script finalized')));
      const run = record(
        concat(
          cutscene,
          defer(() => of(log.push('reward'))),
        ),
      );
      tick(3);
      level.dispose();
      tick(30);
      expect(log).toEqual(['step finalized', 'script finalized']);
      expect(run).toMatchObject({ values: [], completed: false, error: undefined });
      expect(listSlots(loop)).toEqual([]);
    },
  );

  it("cancels from the script's own last act, and under an outer repeat", () => {
    const { loop, tick } = startLoop();
    const level = loop.timeline('level');
    const build = vi.fn(({ act }: ScriptSteps) => act(() => level.dispose()));
    const run = record(script(level, {}, build).pipe(repeat()));
    tick(3);
    expect(build).toHaveBeenCalledOnce();
    expect(run).toMatchObject({ completed: false, error: undefined });
  });

  it('cancels before a stream of the timeline can end the script', () => {
    const { loop, tick } = startLoop();
    const level = loop.timeline('level');
    const early = new Subject<never>();
    level.disposed$.subscribe(() => early.complete());
    const runs = [early, level.disposed$, level.tick$.pipe(first(() => false))].map((stream) =>
      record(script<unknown>(level, {}, () => stream)),
    );
    tick();
    level.dispose();
    for (const run of runs)
      expect(run).toMatchObject({ values: [], completed: false, error: undefined });
  });

  it('never starts a script on a timeline that is gone', () => {
    const { loop } = startLoop();
    const level = loop.timeline('level');
    level.dispose();
    const build = vi.fn(() => EMPTY);
    const subscription = script(level, {}, build).subscribe({
      complete: () => expect.unreachable(),
    });
    expect(subscription.closed).toBe(true);
    expect(build).not.toHaveBeenCalled();
  });

  it('leaves the streams beside the script running', () => {
    const { loop, tick } = startLoop();
    const level = loop.timeline('level');
    const run = record(merge(script(level, {}, longSteps.wait!), loop.tick$));
    level.dispose();
    tick(2);
    expect(run.values).toHaveLength(2);
  });

  it('completes a script whose user asks for that with takeUntil', () => {
    const { loop, tick } = startLoop();
    const attack$ = new Subject<void>();
    const swings = record(
      attack$.pipe(
        exhaustMap(() => {
          const level = loop.timeline('level');
          return script(level, {}, ({ wait }) => concat(wait(20), of('swing'))).pipe(
            takeUntil(level.disposed$),
          );
        }),
      ),
    );
    attack$.next();
    loop.timeline('level').dispose();
    attack$.next();
    tick(2);
    expect(swings.values).toEqual(['swing']);
  });

  it.each(['dispose', 'unsubscribe'])('lets go of what the steps hold on %s', async (end) => {
    const { loop, tick } = startLoop();
    const level = loop.timeline('level');
    const start = () => {
      const boss = { isDead: false };
      const cutscene = script(level, {}, ({ until }) => until(() => boss.isDead));
      const subscription = concat(cutscene, cutscene).subscribe();
      tick(2);
      if (end === 'dispose') level.dispose();
      else subscription.unsubscribe();
      return new WeakRef(boss);
    };
    const ref = start();
    tick();
    expect(await isCollected(ref)).toBe(true);
    expect(loop.time).toBe(30);
  });

  it('cancels a step that was subscribed on the side, with its script', () => {
    const { loop, tick } = startLoop();
    const ended = vi.fn();
    let leaked!: Observable<never>;
    script(loop, {}, ({ wait }) => {
      leaked = wait(100).pipe(finalize(ended));
      leaked.subscribe();
      return wait(10);
    }).subscribe();
    tick();
    expect(ended).toHaveBeenCalledOnce();
    expect(leaked.subscribe().closed).toBe(true);
  });
});

describe.each([
  ['rxjs', rxjs as unknown as typeof rules],
  ['tickstream/rules', rules],
])('a loop that takes no time, with the operators of %s', (_from, operators) => {
  const message = 'script: "boss" has run 10000 steps while no time passed';
  const loops: Record<string, (steps: ScriptSteps) => Observable<unknown>> = {
    act: ({ act }) => act(() => {}),
    until: ({ until }) => until(() => true),
    'wait(0)': ({ wait }) => wait(0),
    'a wait too short to count': ({ wait }) => wait(1e-9),
    'a tween of no length': ({ tween }) => tween({ from: 0, to: 1, duration: 0 }, () => {}),
    'a race': ({ wait, until }) =>
      operators.race(
        wait(50),
        until(() => true),
      ),
  };

  it.each(Object.keys(loops))('of %s is an error, and the game goes on', (kind) => {
    const { loop, tick } = startLoop();
    const inside = record(
      script(loop, { name: 'boss' }, (steps) => loops[kind]!(steps).pipe(operators.repeat())),
    );
    const bystander = record(script(loop, { name: 'boss' }, ({ wait }) => wait(20)));
    tick(2);
    expect(String(inside.error)).toContain(message);
    expect(bystander.completed).toBe(true);
    expect(listSlots(loop)).toEqual([]);
  });

  it('is an error outside the script too', () => {
    const { loop, tick } = startLoop();
    const run = record(script(loop, { name: 'boss' }, loops.act!).pipe(operators.repeat()));
    tick();
    expect(String(run.error)).toContain(message);
  });

  it('is fine if it ends, and does not deepen the call stack', () => {
    const { loop, tick } = startLoop();
    const spawn = vi.fn();
    const run = record(script(loop, {}, ({ act }) => act(spawn).pipe(operators.repeat(9000))));
    tick();
    expect(spawn).toHaveBeenCalledTimes(9000);
    expect(run.completed).toBe(true);
  });
});

describe('errors', () => {
  const fault = new Error('fault');
  const raise = (): never => {
    throw fault;
  };
  const failing: Record<string, (steps: ScriptSteps) => Observable<never>> = {
    act: ({ act }) => act(raise),
    until: ({ until }) => until(raise),
    wait: ({ wait }) => wait(raise),
    tween: ({ tween }) => tween({ from: 0, to: 1, duration: 50 }, raise),
  };

  it.each(Object.keys(failing))(
    "of a %s's callback end the script, unless it catches them",
    (kind) => {
      const { loop, tick } = startLoop();
      const bare = record(script(loop, {}, failing[kind]!));
      const caught = record(
        script(loop, {}, (steps) =>
          concat(steps.wait(4), failing[kind]!(steps)).pipe(catchError(() => steps.wait(6))),
        ),
      );
      tick();
      expect(bare.error).toBe(fault);
      expect(caught.completed).toBe(true);
    },
  );

  it('do not hang a retry, inside or outside the script', () => {
    const { loop, tick } = startLoop();
    const inside = record(script(loop, {}, ({ act }) => act(raise).pipe(retry())));
    script(loop, {}, ({ act }) => act(raise))
      .pipe(retry())
      .subscribe();
    tick();
    expect(String(inside.error)).toContain('while no time passed');
  });

  it('let a long tick run many short steps', () => {
    const { loop, tick } = startLoop();
    const world = loop.timeline('world');
    world.scale = 2000;
    const run = record(script(world, {}, ({ wait }) => wait(1).pipe(repeat(20_000))));
    tick();
    expect(run.completed).toBe(true);
  });

  const { loop } = startLoop();
  const bad = (value: unknown) => value as never;

  it.each<[() => unknown, string]>([
    [() => script(bad({}), {}, () => EMPTY), 'script: time must be'],
    [
      () =>
        script(
          loop,
          bad(() => EMPTY),
          bad(undefined),
        ),
      'script: slot must be an object, got a function',
    ],
    [() => script(loop, bad({ nmae: 'x' }), () => EMPTY), 'script: unknown option "nmae"'],
    [() => script(loop, bad({ phase: 'draw' }), () => EMPTY), 'script: phase must be one of'],
    [() => script(loop, {}, bad(EMPTY)), 'script: build must be a function, got an object'],
  ])('refuse a bad call of script: %#', (call, message) => {
    expect(call).toThrow(message);
  });

  it.each<[(steps: ScriptSteps) => Observable<unknown>, string]>([
    [({ wait }) => bad([wait(1)]), "script: build's result must be an Observable, got an array"],
    [({ wait }) => wait(-1), 'wait: duration must be a finite number from 0 up, got -1'],
    [({ wait }) => wait(() => NaN), 'wait: duration must be a finite number from 0 up, got NaN'],
    [({ until }) => until(bad(true)), 'until: condition must be a function, got true'],
    [({ act }) => act(bad(undefined)), 'act: action must be a function, got undefined'],
    [
      ({ tween }) => tween({ from: 0, to: 1, duration: 1 }, bad(undefined)),
      'tween: update must be a function',
    ],
    [
      ({ tween }) => tween(bad({ from: 0, to: 1, duration: 1, on: 'ticks' }), String),
      'tween: unknown option "on"',
    ],
    [
      ({ tween }) => tween({ from: bad({}), to: 1, duration: 1 }, String),
      'tween: from (without a lerp) must be',
    ],
    [
      ({ tween }) => tween({ from: 0, to: () => NaN, duration: 1 }, String),
      'tween: to (without a lerp) must be',
    ],
  ])('refuse a bad step: %#', (build, message) => {
    const { loop, tick } = startLoop();
    const run = record(script(loop, {}, build));
    tick();
    expect(String(run.error)).toContain(message);
  });
});

describe('a stream that an act returns', () => {
  it('is an error, and runs when it is put in defer', () => {
    const { loop, tick } = startLoop();
    const log: unknown[] = [];
    const play = (wrap: (steps: ScriptSteps) => Observable<unknown>) =>
      script(loop, {}, wrap).subscribe({
        error: (error: Error) => log.push(error.message),
        complete: () => log.push(loop.time),
      });
    play(({ act, wait }) => act(() => wait(30)));
    play(({ wait }) => defer(() => wait(30)));
    for (let i = 0; i < 4; i++) tick();
    expect(log).toEqual([
      'act: the action returned a stream, which nothing subscribes to. Put the stream itself among the steps, or in defer',
      30,
    ]);
  });
});
