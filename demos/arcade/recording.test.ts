import { NEVER, Subject } from 'rxjs';
import { type ControlEvent, createLoop, type Loop } from 'tickstream';
import { createRecorder } from 'tickstream/devtools';
import { manualClock, playRecording } from 'tickstream/testing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createArcade, createGame } from './game';
import type { State } from './rules/report';

interface Player {
  readonly loop: Loop;
  readonly overlay: { visible: boolean };
  /** Holds keys down for some milliseconds. */
  readonly hold: (duration: number, ...keys: string[]) => void;
  readonly tap: (key: string) => void;
}

/** Records a game as main.ts does, and expects the same states from its recording. */
function expectToPlayBack(fps: number, play: (player: Player) => void, stored?: string) {
  const setItem = (_: string, text: string): void => void (stored = text);
  vi.stubGlobal('localStorage', { getItem: () => stored ?? null, setItem });
  const clock = manualClock();
  const loop = createLoop({ clock, hz: 60 });
  onTestFinished(() => loop.dispose());
  const recorder = createRecorder(loop);
  const key$ = new Subject<ControlEvent>();
  const overlay = { visible: false };
  const options = { seed: 77, isInspected: () => overlay.visible };
  const arcade = createArcade(loop, key$.pipe(recorder.input), options);
  const [states, screens, notices]: [State[], string[], string[]] = [[], [], []];
  arcade.report$.subscribe((state) => states.push(state));
  arcade.state.subscribe((screen) => screens.push(screen));
  arcade.notice$.subscribe((notice) => notices.push(notice));
  loop.start();

  const hold = (duration: number, ...keys: string[]): void => {
    for (const control of keys) key$.next({ control, value: 1 });
    clock.run({ fps, duration });
    for (const control of keys) key$.next({ control, value: 0 });
  };
  const tap = (key: string): void => {
    hold(70, key);
    hold(70);
  };
  play({ loop, overlay, hold, tap });

  // Playing needs no storage, and leaves it alone.
  vi.stubGlobal('localStorage', undefined);
  const recording = recorder.save();
  expect(playRecording(recording, createGame)).toEqual(states);
  return { recording, states, screens, notices, stored };
}

it.each([30, 60, 144])('plays back a solo game, its rewind and its replay, at %i fps', (fps) => {
  const { states, screens } = expectToPlayBack(fps, ({ hold, tap }) => {
    tap('Enter');
    hold(4000, 'Space', 'KeyD');
    hold(300, 'KeyR');
    hold(500, 'KeyW', 'KeyX');
    for (const key of ['KeyP', 'KeyQ', 'KeyV']) tap(key);
    hold(5000);
  });
  expect(screens).toEqual(['menu', 'playing', 'paused', 'over', 'playing', 'over']);
  expect(states.at(-1)).toMatchObject({ seed: 77 });
});

it('plays back a co-op game, with its rollbacks', () => {
  const { states } = expectToPlayBack(60, ({ hold, tap }) => {
    tap('KeyC');
    hold(1000);
    hold(1000, 'KeyA', 'ArrowUp', 'KeyN');
    hold(1000, 'Space', 'ArrowRight', 'KeyM');
  });
  expect(states.at(-1)!.players).toHaveLength(2);
});

it('plays back a save, and the load of a game that was stored before the recording began', () => {
  const { stored, notices } = expectToPlayBack(60, ({ hold, tap }) => {
    for (const key of ['KeyL', 'Enter']) tap(key);
    hold(1000, 'Space', 'KeyD');
    tap('KeyK');
    hold(500, 'KeyW');
    tap('KeyL');
  });
  expect(notices).toEqual(['There is no saved game yet.', 'Saved.', 'Loaded.']);

  const { states } = expectToPlayBack(60, ({ tap }) => tap('KeyL'), stored);
  expect(states[0]!.players[0]!.at.x).toBeGreaterThan(3);
});

it('plays back a pause from outside, which opens the menu unless the overlay is open', () => {
  const { screens } = expectToPlayBack(60, ({ loop, overlay, hold, tap }) => {
    tap('Enter');
    for (overlay.visible of [true, false]) {
      hold(500, 'KeyA');
      loop.pause('outside');
      hold(200);
      loop.resume('outside');
    }
    hold(200);
    tap('Enter');
  });
  expect(screens).toEqual(['menu', 'playing', 'paused', 'playing']);
});

it('is not disturbed by a pause of the page that plays a recording', () => {
  const { recording, states } = expectToPlayBack(60, ({ hold, tap }) => {
    tap('Enter');
    hold(1000, 'KeyA');
  });
  const clock = manualClock();
  const loop = createLoop({ clock, hz: 60 });
  onTestFinished(() => loop.dispose());
  const recorder = createRecorder(loop, { play: recording });
  const played: State[] = [];
  createGame(loop, NEVER.pipe(recorder.input)).subscribe((state) => played.push(state));
  loop.start();
  clock.run({ fps: 60, duration: 500 });
  loop.pause('outside');
  loop.resume('outside');
  clock.run({ fps: 60, duration: 1000 });
  expect(played.slice(0, states.length)).toEqual(states);
});
