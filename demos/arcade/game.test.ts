import { NEVER, Subject, switchMap, take, type Observable } from 'rxjs';
import { createBus, createLoop, type ControlEvent, type Loop } from 'tickstream';
import { checkFrameRates, inputScript, marbles } from 'tickstream/testing';
import { expect, it } from 'vitest';
import { createArcade } from './game';
import type { Events } from './rules/arena';
import type { Spawn } from './rules/entities';
import { waves } from './rules/waves';

it('starts with Enter, and pauses with P or the pad’s Start', () =>
  marbles(
    `
    frames        f-f--------f-f
    key Enter     --x-x---x-----
    key KeyP      -x----x-------
    key PadStart  ----------x-x-
    output state  m-P---z-P-z-P-
    `,
    ({ loop, input$, output }) => {
      const { state } = createArcade(loop, input$, { seed: 1 });
      output('state', state, { m: 'menu', P: 'playing', z: 'paused' });
    },
  ));

it('stays paused after the loop itself has been, as by a lost focus', () =>
  marbles(
    `
    key Enter     -x-------x-
    pause loop    ----===----
    output state  mP--z----P-
    `,
    ({ loop, input$, output }) => {
      const { state } = createArcade(loop, input$, { seed: 1 });
      output('state', state, { m: 'menu', P: 'playing', z: 'paused' });
    },
  ));

it('plays the same at any frame rate: through a loss, a restart, a pause and a fight', () => {
  const input = inputScript()
    .tap('Enter', 105)
    .tap('Enter', 11_003)
    .press('Space', 11_500)
    .hold('KeyD', { from: 12_010, to: 12_777 })
    .tap('KeyP', 14_001)
    .tap('KeyP', 14_608)
    .set('PadLeftX', { value: -0.6, at: 15_040 })
    .hold('ArrowUp', { from: 16_333, to: 17_100 })
    .tap('KeyX', 18_250);

  // Everything that the rules report, in each tick.
  const states = new Set<string>();
  const everything = (loop: Loop, input$: Observable<ControlEvent>) => {
    const { state, showing$ } = createArcade(loop, input$, { seed: 1 });
    state.change$.subscribe(({ from, to }) => states.add(`${from} → ${to}`));
    return showing$.pipe(switchMap(({ state$ }) => state$));
  };

  const { last } = checkFrameRates(everything, { input, duration: 24_000, fps: [10, 60, 144] });
  expect(last.score.points).toBeGreaterThan(0);
  expect([...states]).toEqual([
    'menu → playing',
    'playing → over',
    'over → playing',
    'playing → paused',
    'paused → playing',
  ]);
}, 180_000);

it('leaves nothing of a lost level behind', async () => {
  const loop = createLoop({ clock: NEVER });
  const input$ = new Subject<ControlEvent>();
  const { state, showing$ } = createArcade(loop, input$, { seed: 1 });
  const parts: WeakRef<object>[] = [];
  showing$.subscribe(({ world, state$, event$ }) => {
    parts.push(...[world, state$, event$].map((part) => new WeakRef(part)));
    state$.pipe(take(1)).subscribe((first) => parts.push(new WeakRef(first)));
  });

  for (let game = 0; game < 3; game++) {
    for (const value of [1, 0]) input$.next({ control: 'Enter', value });
    loop.advance(1);
    expect(loop.children).toHaveLength(1);
    loop.advance(20 * 60);
    expect([state.value, loop.children]).toEqual(['over', []]);
  }
  // A weak reference holds its target until the current task ends.
  await new Promise((resolve) => setTimeout(resolve));
  globalThis.gc!();
  expect(parts.map((part) => part.deref() === undefined)).toEqual(Array(12).fill(true));
  loop.dispose();
});

it('makes its waves from the seed, and presses harder as they go', () => {
  const halfMinutes = (seed: number) => {
    const loop = createLoop({ clock: NEVER, hz: 10 });
    const spawns: Spawn[][] = [[], [], [], []];
    waves({ world: loop, bus: createBus<Events>() }, () => seed).subscribe((spawn) =>
      spawns[Math.floor(loop.time / 30_000)]!.push(spawn),
    );
    loop.advance(1199);
    loop.dispose();
    return spawns;
  };

  expect(halfMinutes(1)).toEqual(halfMinutes(1));
  expect(halfMinutes(1)).not.toEqual(halfMinutes(2));
  const counts = halfMinutes(1).map(({ length }) => length);
  counts.slice(1).forEach((count, i) => expect(count).toBeGreaterThan(counts[i]!));
});
