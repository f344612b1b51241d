import { map, NEVER, of, Subject } from 'rxjs';
import type { Loop } from 'tickstream';
import { traced } from 'tickstream/devtools';
import {
  type CommandOutcome,
  defineSimulation,
  formatReplay,
  simulate,
  type SimulateOptions,
  verifyReplay,
} from 'tickstream/sim';
import { playRecording } from 'tickstream/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startRecording } from '../../recording/rig';
import { record, startLoop } from '../../support/loops';
import { collectUncaught } from '../../support/uncaught';
import { frozenShop } from '../fixtures/frozen-shop';

type Options = Omit<SimulateOptions<NonNullable<typeof frozenShop.types>>, 'loop'>;

function startShop(options: Options = {}) {
  const { loop, clock, tick } = startLoop({ hz: 60 });
  onTestFinished(() => loop.dispose());
  const match = simulate(frozenShop, { loop, record: true, ...options });
  const states = record(match.state$);
  return { loop, clock, tick, match, state: () => states.values.at(-1)!.current };
}

const refused = (reason: string): CommandOutcome[] => [{ status: 'refused', reason }];

describe('a command under simulate', () => {
  it.each([30, 60, 144])('is parsed once, and applied once and in order at %d fps', (fps) => {
    const { match, clock, state } = startShop();
    const outcomes = Array.from({ length: 20 }, (_, i) => {
      const outcome = record(match.send('say', `${i}`));
      clock.advance(1000 / fps);
      return outcome;
    });
    clock.advance(50);
    expect(state().log).toEqual(outcomes.map((_, i) => `0: <${i}>`));
    expect(outcomes.map(({ values }) => values[0]!.status)).toEqual(Array(20).fill('applied'));
    expect(verifyReplay(frozenShop, match.replay()).mismatch).toBeUndefined();
  });

  it("comes after the server's, and after those of lower seats", () => {
    const { match, tick, state } = startShop();
    match.sendAs(1, 'say', 'c');
    match.send('say', 'b');
    match.sendAs(null, 'say', 'a');
    match.sendAs(1, 'say', 'd');
    tick();
    expect(state().log).toEqual(['null: <a>', '0: <b>', '1: <c>', '1: <d>']);
  });

  it('tells a late subscriber its tick, or why the rules refused it', () => {
    const { match, tick, state } = startShop();
    tick(2);
    const sent = [1, 2].map(() => match.send('buy', { items: ['hat'] }));
    tick();
    const [first, second] = sent.map(record);
    expect(first).toMatchObject({ values: [{ status: 'applied', tick: 3 }], completed: true });
    expect(second!.values).toEqual(refused('too few coins'));
    expect(state().coins).toEqual([4, 10]);
  });

  it('is a copy, which neither the sender nor the rules can change in the recording', () => {
    const { match, tick, state } = startShop();
    const items = ['hat'];
    match.send('buy', { items });
    items[0] = 'cape';
    tick();
    expect([state().log, items]).toEqual([['0 buys hat '], ['cape']]);
    expect(formatReplay(match.replay())).toContain('["hat"]');
  });

  const circular: unknown[] = [];
  circular.push(circular);
  it.each<[string, unknown, string]>([
    ['say', 5, 'expected text'],
    ['shout', '', 'the game has no command "shout"'],
    ['toString', '', 'the game has no command "toString"'],
    ['grant', 5, 'only the server can send "grant"'],
    ['say', 'é'.repeat(1024), 'data is too large: the limit is 2048 bytes'],
    ['say', 'x'.repeat(2045), 'data is too large: the limit is 2048 bytes'],
    ['buy', Array(2 ** 30), 'data is too large: the limit is 2048 bytes'],
    ['buy', circular, 'data is over 16 levels deep. It may hold itself'],
    ['buy', JSON.parse('{"a":{"__proto__":1}}'), 'data.a has a field named __proto__'],
    ['buy', { at: new Date(0) }, 'data.at is'],
    ['buy', { count: NaN }, 'data.count is NaN'],
  ])('is refused before the rules, and crashes nothing: %s %#', async (type, data, reason) => {
    const uncaught = collectUncaught();
    const { match, tick, state } = startShop();
    const outcome = record(match.send(type as 'say', data as string));
    tick();
    expect(outcome.values).toEqual([
      { status: 'refused', reason: expect.stringContaining(reason) },
    ]);
    expect(state().log).toEqual([]);
    expect(await uncaught()).toEqual([]);
  });

  it("limits each player's rate, and not the server's", () => {
    const { match, tick, state } = startShop();
    const flood = (seat: number | null) =>
      Array.from({ length: 200 }, () => record(match.sendAs(seat, 'say', '')));
    const outcomes = flood(0);
    flood(null);
    tick(60);
    expect(state().log).toHaveLength(120 + 200);
    expect(outcomes[120]!.values).toEqual(
      refused('too many commands: the limit is 120 at once, and 30 a second'),
    );
    flood(0);
    flood(1);
    tick();
    expect(state().log).toHaveLength(320 + 30 + 120);
  });

  it('is refused once its player has left, or the match has ended', () => {
    const { match, tick } = startShop();
    of({ run: true }).pipe(match.run).subscribe();
    tick(2);
    const afterLeaving = record(match.send('say', ''));
    tick();
    const waiting = record(match.sendAs(1, 'say', ''));
    const result = record(match.result$);
    match.dispose();
    expect(afterLeaving.values).toEqual(refused('the player has left the seat'));
    expect(waiting.values).toEqual(refused('the match has ended'));
    expect(record(match.send('say', '')).values).toEqual(refused('the match has ended'));
    expect(result).toMatchObject({ values: [], completed: true });
  });

  it('is undone by a rewind, and waits for the next step through one', () => {
    const { match, tick, state } = startShop();
    match.send('say', 'kept');
    tick(2);
    match.send('say', 'undone');
    tick(2);
    match.send('say', 'waits');
    match.rewind(3);
    tick(3);
    expect(state().log).toEqual(['0: <kept>', '0: <waits>']);
    expect(verifyReplay(frozenShop, match.replay())).toMatchObject({ ticks: 4, checked: 2 });
    expect(verifyReplay(frozenShop, match.replay()).mismatch).toBeUndefined();
  });
});

describe('a Standard Schema', () => {
  const schema = (validate: (value: unknown) => unknown) => ({ '~standard': { validate } });
  const outcomeWith = (parser: ReturnType<typeof schema>) => {
    const { loop, tick } = startLoop({ hz: 60 });
    const game = defineSimulation({
      id: 'schema',
      version: 1,
      hz: 60,
      seats: 1,
      input: frozenShop.input,
      commands: { set: parser },
      create: (): unknown[] => [],
      step: (seen, _, { commands }) => [...seen, ...commands.map(({ data }) => data)],
    });
    const match = simulate(game, { loop });
    const states = record(match.state$);
    const outcome = record(match.send('set', 1));
    tick();
    loop.dispose();
    return [outcome.values[0], states.values[0]!.current];
  };

  it('gives its value to the rules, also if the schema is a function', () => {
    const callable = Object.assign(
      () => 'called',
      schema((value) => ({ value: [value] })),
    );
    expect(outcomeWith(callable)).toEqual([{ status: 'applied', tick: 1 }, [[1]]]);
  });

  it('refuses with the path and message of its first issue', () => {
    const issues = [{ message: 'too small', path: ['items', { key: 2 }] }, { message: 'other' }];
    expect(outcomeWith(schema(() => ({ issues })))).toEqual([
      ...refused('data.items[2]: too small'),
      [],
    ]);
  });

  it('must be synchronous', async () => {
    const uncaught = collectUncaught();
    expect(outcomeWith(schema(() => Promise.reject(new Error('late'))))[0]).toEqual(
      refused('the parser of data returned a promise, and must be synchronous')[0],
    );
    expect(await uncaught()).toEqual([]);
  });
});

describe('settings and profiles under simulate', () => {
  it('reach the rules parsed, and a parser can give defaults', () => {
    const plain = startShop();
    const { match, tick, state } = startShop({
      settings: { price: 1 },
      profiles: [undefined, 'Bo'],
    });
    match.sendAs(1, 'say', '');
    NEVER.pipe(match.run).subscribe();
    tick(2);
    plain.tick();
    expect(plain.state().price).toBe(6);
    expect(state()).toMatchObject({ price: 2, names: ['', 'Bo! (server)'] });
  });

  it.each<[unknown, string]>([
    [{ settings: {} }, 'simulate: the settings were refused: the price must be a number'],
    [{ profiles: ['', 5] }, 'simulate: seat 1: the profile was refused: expected text'],
    [{ profiles: ['', '', ''] }, 'simulate: profiles.length must be at most 2, got 3'],
    [{ profiles: 'Al' }, 'simulate: profiles must be an array, by seat'],
  ])('throw at the call if they are bad: %j', (options, message) => {
    expect(() => startShop(options as Options)).toThrow(message);
  });

  it('come back from a save, into a match that had others', () => {
    const first = startShop({ settings: { price: 1 }, profiles: ['Al'] });
    first.match.send('say', 'before');
    first.tick(3);
    const { match, tick, state } = startShop({ profiles: ['Bo'] });
    match.load(first.match.save());
    expect(match.save()).toBe(first.match.save());
    match.send('buy', { items: ['hat'] });
    tick();
    expect(state()).toMatchObject({ coins: [8, 10], names: ['Al! (server)', ''] });
    expect(verifyReplay(frozenShop, match.replay())).toMatchObject({ ticks: 4, checked: 2 });
    expect(verifyReplay(frozenShop, match.replay()).mismatch).toBeUndefined();
  });
});

describe("a loop's recording", () => {
  it('keeps what the page sends, also on hearing an outcome, and not what the game sends', () => {
    const matches = new Subject<ReturnType<typeof startShop>['match']>();
    const createGame = (loop: Loop) => {
      const match = simulate(frozenShop, { loop });
      match.send('say', 'set-up');
      loop.tick$.subscribe(({ index }) => index === 3 && match.sendAs(null, 'say', 'game'));
      matches.next(match);
      return match.state$.pipe(
        map(({ current }) => current.log.join()),
        traced(loop, 'log'),
      );
    };
    const rig = startRecording();
    const found = record(matches);
    const { values } = record(createGame(rig.loop));
    const match = found.values[0]!;
    rig.start();
    rig.frames(1);
    match.send('say', 'page').subscribe(() => match.sendAs(1, 'say', 'then'));
    rig.frames(5);
    expect(values.at(-1)).toBe('0: <set-up>,0: <page>,1: <then>,null: <game>');
    expect(playRecording(rig.recorder.save(), createGame)).toEqual(values);
  });
});
