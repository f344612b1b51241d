import { catchError, config, map, of, share, Subject, tap, timer } from 'rxjs';
import type { Loop } from 'tickstream';
import * as rules from 'tickstream/rules';
import { defineSimulation, field, inputLayout, simulate } from 'tickstream/sim';
import { checkFrameRates } from 'tickstream/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { record, startLoop } from '../../support/loops';

class GameError extends Error {}

/** An error, and a function that throws it for tick or frame 2. */
function plant(error: unknown = new GameError('boom')) {
  const { stack } = error as Error;
  const explode = ({ index }: { index: number }): void => {
    if (index === 2) throw error;
  };
  return { error: error as Error, stack, explode };
}

/** Runs three ticks, and returns the errors that went uncaught. */
async function uncaughtIn(setUp: (loop: Loop) => unknown): Promise<unknown[]> {
  const { onUnhandledError } = config;
  onTestFinished(() => void (config.onUnhandledError = onUnhandledError));
  const errors: unknown[] = [];
  config.onUnhandledError = (error) => errors.push(error);
  const { loop, tick } = startLoop();
  setUp(loop);
  tick(3);
  await new Promise((resolve) => setTimeout(resolve));
  return errors;
}

type Explode = ReturnType<typeof plant>['explode'];
const ai = (loop: Loop) => loop.timeline('world').ticks({ name: 'ai' });
const IN_AI = 'in "ai" (logic phase) of "world" at tick 2';

describe('an error in a system', () => {
  it.each<[string, (loop: Loop, explode: Explode) => unknown, string]>([
    ['a subscriber', (loop, explode) => ai(loop).subscribe(explode), IN_AI],
    ['an operator', (loop, explode) => ai(loop).pipe(map(explode)).subscribe(), IN_AI],
    ['a shared stream', (loop, explode) => ai(loop).pipe(share()).subscribe(explode), IN_AI],
    [
      "a subject's subscriber",
      (loop, explode) => {
        const subject = new Subject<{ index: number }>();
        subject.subscribe(explode);
        ai(loop).subscribe(subject);
      },
      IN_AI,
    ],
    [
      'a frame',
      (loop, explode) => loop.frame$.subscribe(explode),
      'in an unnamed slot (update phase) of "loop" at tick 1',
    ],
    [
      "a timer's subscriber",
      (loop, explode) =>
        timer(30, loop.timeline('world').scheduler).subscribe(() => explode({ index: 2 })),
      'in a timer of "world" at tick 2',
    ],
    [
      'scheduled work',
      (loop, explode) => loop.scheduler.schedule(() => explode({ index: 2 }), 30),
      'in a timer of "loop" at tick 2',
    ],
  ])('names its place when it comes from %s, and stays the same error', async (_, setUp, site) => {
    const { error, stack, explode } = plant();
    const errors = await uncaughtIn((loop) => setUp(loop, explode));
    expect(errors).toHaveLength(1);
    expect(errors[0]).toBe(error);
    expect([error.message, error.stack]).toEqual(['boom', `${stack}\n    ${site}`]);
  });

  it.each([[Object.freeze(new Error('frozen'))], ['text']])('may be %s', async (thrown) => {
    const { explode } = plant(thrown);
    expect(await uncaughtIn((loop) => ai(loop).subscribe(explode))).toEqual([thrown]);
  });

  it('reaches catchError and handlers as before', async () => {
    const [caught, handled] = [plant(), plant()];
    const seen: unknown[] = [];
    const errors = await uncaughtIn((loop) => {
      ai(loop)
        .pipe(
          tap(caught.explode),
          catchError((error: unknown) => of(seen.push(error))),
        )
        .subscribe();
      ai(loop)
        .pipe(tap(handled.explode))
        .subscribe({ error: (error) => seen.push(error) });
    });
    expect(errors).toEqual([]);
    expect(seen[0]).toBe(caught.error);
    expect(seen[1]).toBe(handled.error);
    expect(handled.error.stack).toContain(IN_AI);
  });

  it('is left alone outside the loop', async () => {
    const { error, stack, explode } = plant();
    expect(await uncaughtIn(() => of({ index: 2 }).subscribe(explode))).toEqual([error]);
    expect(error.stack).toBe(stack);
  });

  it('names its place when it fails a test', () => {
    const game = (loop: Loop) => (ai(loop).subscribe(plant().explode), loop.tick$);
    expect(() => checkFrameRates(game)).toThrow(`Error: boom\n    ${IN_AI}`);
  });

  it.each([
    ['rules', 'in "ai" (logic phase) of "game" at tick 2'],
    ['timer', 'in a timer of "game" at tick 2'],
    ['step', 'in "step" (physics phase) of "game" at tick 2'],
  ])("names the system inside a match's %s", (where, site) => {
    const { error, stack, explode } = plant();
    const game = defineSimulation({
      id: 'bomb',
      version: 1,
      hz: 100,
      seats: 1,
      input: inputLayout({ dash: field.pressed() }),
      create: () => ({ index: 0 }),
      step: (state) => (where === 'step' && explode(state), { index: state.index + 1 }),
      rules: (match) =>
        where === 'timer'
          ? rules.timer(30, match.scheduler).pipe(rules.tap(() => explode({ index: 2 })))
          : match
              .ticks({ name: 'ai' })
              .pipe(rules.tap((tick) => where === 'rules' && explode(tick))),
    });
    const { loop, tick } = startLoop();
    tick(5);
    const states = record(simulate(game, { loop }).state$);
    tick(3);
    expect(states.error).toBe(error);
    expect(error.stack).toBe(`${stack}\n    ${site}`);
  });
});
