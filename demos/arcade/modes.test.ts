import { NEVER, Subject, switchMap } from 'rxjs';
import { createLoop, type ControlEvent } from 'tickstream';
import { expect, it, onTestFinished, vi } from 'vitest';
import { stageTab } from '../../test/support/hidden-tab';
import { createArcade } from './game';
import type { State } from './rules/report';

/** The game without its view, with a keyboard to type on and a store for its save. */
function startGame() {
  const stored = new Map<string, string>();
  vi.stubGlobal('localStorage', {
    getItem: (key: string) => stored.get(key) ?? null,
    setItem: (key: string, text: string) => stored.set(key, text),
  });
  const loop = createLoop({ clock: NEVER, hz: 60 });
  onTestFinished(() => loop.dispose());
  const input$ = new Subject<ControlEvent>();
  const { state, showing$, notice$ } = createArcade(loop, input$, { seed: 1 });
  const [states, notices]: [State[], string[]] = [[], []];
  showing$.pipe(switchMap(({ state$ }) => state$)).subscribe((now) => states.push(now));
  notice$.subscribe((notice) => notices.push(notice));

  /** Holds keys down for some ticks. */
  const hold = (ticks: number, ...keys: string[]) => {
    for (const control of keys) input$.next({ control, value: 1 });
    loop.advance(ticks);
    for (const control of keys) input$.next({ control, value: 0 });
  };
  const tap = (key: string) => {
    hold(1, key);
    loop.advance(1);
  };
  return { state, stored, states, notices, hold, tap, now: () => states.at(-1)! };
}

it('goes back through the same states while R is held, and gives a lost life back', () => {
  const { states, hold, tap, now } = startGame();
  tap('Enter');
  while (now().players[0]!.lives === 3) hold(1);
  const before = [...states];
  hold(30, 'KeyR');
  expect(now()).toEqual(before.at(-61));
  expect(now().players[0]!.lives).toBe(3);
  hold(60);
  expect(now()).toEqual(before.at(-1));
});

it('rewinds to the very start, and plays on from there', () => {
  const { hold, tap, now } = startGame();
  tap('Enter');
  hold(20, 'KeyD');
  hold(30, 'KeyR');
  expect(now().time).toBe(0);
  hold(1);
  expect(now().players).toMatchObject([{ lives: 3, at: { x: 0, y: 0 } }]);
});

it('keeps the ship, with its lost life, through a pause', () => {
  const { states, hold, tap, now } = startGame();
  tap('Enter');
  while (now().players[0]!.lives === 3) hold(1);
  const { length } = states;
  tap('KeyP');
  hold(100);
  expect(states).toHaveLength(length);
  tap('KeyP');
  expect(states.slice(length).map(({ players }) => players[0]?.lives)).toEqual([2, 2]);
});

it('loads a saved game, whose replay then starts at the very beginning', () => {
  const { state, states, notices, hold, tap, now } = startGame();
  tap('Enter');
  hold(200, 'Space', 'KeyD');
  tap('KeyK');
  const whole = [...states];
  hold(100, 'KeyW');
  tap('KeyL');
  expect(now()).toEqual(whole.at(-2));
  expect(notices).toEqual(['Saved.', 'Loaded.']);

  tap('KeyP');
  tap('KeyQ');
  states.length = 0;
  tap('KeyV');
  expect(state.value).toBe('playing');
  hold(300);
  expect(state.value).toBe('over');
  expect(states).toEqual(whole.slice(0, -1));
});

it('says why it cannot load or save, and plays on', () => {
  const { state, stored, notices, hold, tap, now } = startGame();
  tap('KeyL');
  expect(state.value).toBe('menu');
  tap('Enter');
  hold(100);
  tap('KeyK');
  for (const [key, text] of stored) stored.set(key, text.slice(0, 200));
  hold(100);
  const { time } = now();
  tap('KeyL');
  localStorage.setItem = () => {
    throw new Error('The quota has been exceeded.');
  };
  tap('KeyK');
  expect(now().time).toBeGreaterThan(time);
  expect(notices).toEqual([
    'There is no saved game yet.',
    'Saved.',
    expect.stringMatching(/^The saved game could not be loaded: the .*(damaged|cut)/),
    'The game could not be saved: The quota has been exceeded.',
  ]);
});

it('gives each co-op player a ship, through a long pause, and replays their game', () => {
  const { state, states, notices, hold, tap, now } = startGame();
  tap('KeyC');
  hold(60);
  hold(60, 'KeyA', 'ArrowUp', 'KeyN');
  const [first, second] = now().players;
  expect([first!.at.x < -5, first!.at.y]).toEqual([true, 0]);
  expect([second!.at.x, second!.at.y > 3]).toEqual([2, true]);
  expect(now().reloads.map(({ nova }) => nova < 1)).toEqual([false, true]);

  tap('KeyP');
  const { length } = states;
  tap('KeyK');
  hold(20 * 60);
  expect(states).toHaveLength(length);
  expect(notices).toEqual(['Only a single player’s game can be saved.']);
  tap('KeyP');
  for (let tick = 0; tick < 3000 && state.value === 'playing'; tick++) hold(1);
  expect(state.value).toBe('over');
  expect(states.slice(length).every(({ players }) => players.length === 2)).toBe(true);

  const end = now();
  tap('KeyV');
  for (let tick = 0; tick < 3000 && state.value === 'playing'; tick++) hold(1);
  expect(now().score).toEqual(end.score);
  expect(now().players.map(({ lives }) => lives)).toEqual([0, 0]);
});

it('goes on with a co-op game after its tab was hidden', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const setHidden = stageTab();
  const { states, notices, hold, tap, now } = startGame();
  tap('KeyC');
  hold(60);
  tap('KeyP');
  const { length } = states;
  const { time } = now();
  setHidden(true);
  vi.advanceTimersByTime(30_000);
  setHidden(false);
  tap('KeyP');
  hold(60, 'ArrowUp');
  expect(notices).toEqual([]);
  expect(states.slice(length).every(({ players }) => players.length === 2)).toBe(true);
  expect(now().time - time).toBeGreaterThan(800);
  expect(now().time - time).toBeLessThan(1400);
  expect(now().players[1]!.at.y).toBeGreaterThan(3);
});
